#include "app/program.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "app/commands.hpp"
#include "app/signals.hpp"
#include "base/problems.hpp"
#include "base/version.hpp"
#include "scenario/own_behaviours.hpp"

namespace throng {
namespace {

using Command = int (*)(const Options&);

void add_backend_options(CLI::App& app, Options& options) {
  app.add_option("--backend", options.backend.kind, "Where to simulate; cuda with no usable GPU is an error")
      ->check(CLI::IsMember({"auto", "cuda", "cpu"}))
      ->capture_default_str();
  app.add_option("--threads", options.backend.threads,
                 "CPU threads; by default one for each core that it may use")
      ->check(CLI::Range(1, 1024));
}

void add_json_option(CLI::App& app, Options& options) {
  app.add_flag("--json", options.json, "Print the result as one JSON object");
}

void add_behaviour_option(CLI::App& app, Options& options) {
  app.add_option("--behaviour", options.behaviours,
                 "Compile and load a behaviour's C++ file, or a shipped one such as flock; may be repeated")
      ->type_name("FILE")
      ->allow_extra_args(false);
}

/// Loads those of --behaviour. Two of one name are refused, since one would hide the other.
void load_behaviours(const Options& options) {
  std::map<std::string, const OwnBehaviour*> given;
  for (const std::string& file : options.behaviours) {
    const OwnBehaviour& behaviour = OwnBehaviour::compile(file);
    if (const OwnBehaviour* first = given.emplace(behaviour.name(), &behaviour).first->second;
        first->hash() != behaviour.hash()) {
      throw InputError(file, behaviour.name(), "is also the name of the behaviour in " + first->file());
    }
    load_behaviour(behaviour);
  }
}

void add_set_option(CLI::App& app, Options& options) {
  add_behaviour_option(app, options);
  app.add_option("--set", options.assignments, "Change any key, such as crowds.red.mass=90; the value is JSON")
      ->type_name("PATH=VALUE")
      ->allow_extra_args(false);
}

void add_scenario_options(CLI::App& app, Options& options) {
  app.add_option("SCENARIO", options.scenario, "A JSON file, or the name of a shipped scene");
  add_backend_options(app, options);
  add_set_option(app, options);
  app.add_option("--seed", options.seed, "Override the file's seed")->type_name("N");
  app.add_option("--duration", options.duration, "End at this simulated time")->type_name("SECONDS");
  app.add_option("--steps", options.steps, "End after this many steps")
      ->type_name("N")
      ->check(CLI::Range(int64_t{0}, int64_t{4'000'000'000}).description(""));
}

void add_pace_options(CLI::App& app, Options& options) {
  app.add_option("--fps", options.fps, "Pictures a second of film; trajectory frames a simulated second")
      ->type_name("N")
      ->check(CLI::Range(1e-18, 1e24).description(""))
      ->capture_default_str();
  app.add_option("--speed", options.speed, "Simulated seconds for each second of film")->type_name("X");
}

void add_picture_options(CLI::App& app, Options& options) {
  app.add_option("--frames", options.frames, "Record numbered PNG files into this folder")->type_name("DIR");
  app.add_option("--video", options.video, "Record an .mp4 or .mkv file, through ffmpeg")->type_name("FILE");
  app.add_option("--size", options.size, "Size of recorded pictures")->type_name("WxH")->capture_default_str();
  add_pace_options(app, options);
  app.add_flag("--no-interop", options.no_interop, "Bring particles to OpenGL through the host");
  app.add_option("--resume", options.resume, "Resume from a snapshot; --steps then counts further steps")
      ->type_name("FILE");
}

void add_point_options(CLI::App& app, Options& options) {
  app.add_option("--usd", options.usd, "Write one animated USD stage, for Blender or Houdini: NAME.usdc")
      ->type_name("FILE");
  auto* points = app.add_option("--points", options.points,
                                "Write a point cache: NAME.ply for a PLY sequence, NAME.pvd for VTP files")
                     ->type_name("FILE");
  app.add_option("--points-range", options.points_range, "Only these frames of it")
      ->type_name("FIRST:LAST")
      ->needs(points);
  app.add_option("--points-crowd", options.points_crowds, "Only this crowd, strand or mesh; may be repeated")
      ->type_name("NAME")
      ->allow_extra_args(false)
      ->needs(points);
  app.add_option("--points-up", options.points_up, "Its up axis")
      ->check(CLI::IsMember({"y", "z"}))
      ->capture_default_str()
      ->needs(points);
}

void add_import_options(CLI::App& app, Options& options) {
  app.add_option("FILE", options.names,
                 "An IFC, OpenStreetMap or GeoJSON file, or a drawing for each storey from the lowest up")
      ->required();
  app.add_option("--out", options.out, "The scenario to write; its plans go beside it")
      ->type_name("FILE")
      ->required();
  app.add_option("--occupants", options.occupants,
                 "People to spread over the rooms; by default one for each 10 m²")
      ->type_name("N")
      ->check(CLI::Range(0, 100'000'000).description(""));
  app.add_option("--role", options.roles, "What a layer or an IFC class stands for; may be repeated")
      ->type_name("LAYER=ROLE")
      ->allow_extra_args(false);
  app.add_option("--scale", options.scale, "Metres to a drawing unit or a pixel, in place of the file's own")
      ->type_name("M")
      ->check(CLI::Range(1e-9, 1e6).description(""));
  app.add_option("--storey-height", options.storey_height,
                 "From floor to floor, for files that give no heights")
      ->type_name("M")
      ->check(CLI::Range(2.0, 100.0).description(""));
  add_json_option(app, options);
}

/// Declares the command line. Parsing sets `command`.
void declare(CLI::App& app, Options& options, Command& command) {
  const auto add = [&](const char* name, const char* help, Command chosen) -> CLI::App& {
    return *app.add_subcommand(name, help)->callback([&command, chosen] { command = chosen; });
  };
  app.set_version_flag("--version", "throng " + build_name());
  app.require_subcommand(0, 1);
  add_scenario_options(app, options);
  add_picture_options(app, options);
  app.add_flag("--paused", options.paused, "Open the window without starting the run");

  app.add_option("--window", options.window_size, "The window's size")->type_name("WxH");
  app.add_option("--ui-scale", options.ui_scale, "The interface's scale, in place of the desktop's")
      ->check(CLI::Range(0.5, 4.0));
  app.add_option("--ui-report", options.ui_report,
                 "Keep a JSON file of the widgets' places and the run's state, for scripts")
      ->type_name("FILE");

  CLI::App& run = add("run", "Run a scenario with no window and no display", run_scenario);
  add_scenario_options(run, options);
  add_picture_options(run, options);
  add_json_option(run, options);
  add_point_options(run, options);
  run.add_option("--state", options.state, "Write the last state as CSV")->type_name("FILE");
  run.add_option("--trajectories", options.trajectories, "Write .txt (PedPy), .sqlite (JuPedSim) or .csv")
      ->type_name("FILE");
  run.add_option("--save", options.save, "Write a snapshot at the end")->type_name("FILE");

  CLI::Option* report = run.add_option("--report", options.report, "Write an HTML report")->type_name("FILE");
  run.add_option("--tables", options.tables, "Write the report's tables into this folder, as CSV files")
      ->type_name("DIR")
      ->needs(report);

  CLI::App& sweep =
      add("sweep", "Run a study over variants and seeds, and write its table and report", run_study);
  sweep
      .add_option("STUDY", options.scenario,
                  "A JSON file, a shipped study such as studies/hall, or - for standard input")
      ->required();
  sweep
      .add_option("--out", options.out,
                  "The folder for results, by default NAME-results. A study resumes from what it holds")
      ->type_name("DIR");
  sweep.add_option("--duration", options.duration, "End each run at this simulated time")->type_name("SECONDS");
  sweep.add_option("--seeds", options.seeds, "Seeds 1 to N, in place of the file's")->type_name("N");
  add_set_option(sweep, options);
  add_backend_options(sweep, options);
  add_json_option(sweep, options);

  CLI::App& check = add("check", "Load, spawn and report, without stepping", check_scenario);
  add_scenario_options(check, options);
  add_json_option(check, options);
  add_point_options(check, options);
  add_pace_options(check, options);
  check.add_option("--state", options.state, "Write the first state as CSV")->type_name("FILE");

  add_import_options(add("import", "Make a scenario of a building's model, map or drawings", import_building),
                     options);

  CLI::App& bench = add("bench", "Time the benchmark workloads", run_benchmarks);
  add_set_option(bench, options);
  bench.add_flag("--profile", options.profile, "Also time each pass");
  bench
      .add_option("--frames", options.frames,
                  "Keep the last picture of each workload that draws, in this folder")
      ->type_name("DIR");

  CLI::App& verify =
      add("verify", "Run the reference cases: expected, obtained, pass or fail", run_verification);
  verify.add_option("--report", options.report, "Write an HTML report")->type_name("FILE");
  verify.add_flag("--quick", options.quick, "Only the cases that take seconds");
  verify.add_option("--data", options.data, "The folder of measured runs, for the experiments")
      ->type_name("DIR")
      ->envname("THRONG_EXPERIMENTS");
  verify.add_option("--crowd", options.crowd, "Keys for every walking crowd, to try other values")
      ->type_name("JSON");
  verify.add_option("--seeds", options.seeds, "Seeds to average over, in place of each case's own number")
      ->check(CLI::Range(1, 1000));

  add_behaviour_option(verify, options);

  for (CLI::App* suite : {&bench, &verify}) {
    suite->add_option("NAME", options.names, "Names, or their beginnings");
    suite->add_flag("--list", options.list, "Print the names");
    add_backend_options(*suite, options);
    add_json_option(*suite, options);
  }

  add_json_option(
      add("doctor", "Say which GPU, driver and OpenGL were found, and what to do about the rest", run_doctor),
      options);

  CLI::App& schema = add("schema", "Print the JSON Schema of scenarios", print_schema);
  schema.add_flag("--markdown", options.markdown, "Print the parameter reference instead");
  add_behaviour_option(schema, options);
}

int run_program(int count, char** arguments) {
  CLI::App app("Throng simulates many crowds at once. With no subcommand it opens the window.", "throng");
  Options options;
  Command command = open_window;
  declare(app, options, command);
  try {
    app.parse(count, arguments);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  survive_file_size_limit();
  load_behaviours(options);
  const int status = command(options);
  if (std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "standard output cannot be written");
  }
  return status;
}

}  // namespace

int run_command_line(int count, char** arguments) {
  const auto fail = [](const char* message, int status) {
    static_cast<void>(std::fprintf(stderr, "%s\n", message));
    return status;
  };
  try {
    return run_program(count, arguments);
  } catch (const InputError& error) {
    return fail(error.what(), 2);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", 1);
  } catch (const std::exception& error) {
    return fail(error.what(), 1);
  }
}

}  // namespace throng
