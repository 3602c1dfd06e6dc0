// throng run and throng check.
#include <fmt/format.h>

#include <csignal>

#include "app/commands.hpp"
#include "app/resume.hpp"
#include "app/studio.hpp"
#include "app/terminal.hpp"
#include "output/csv.hpp"
#include "output/point_cache.hpp"
#include "output/recorder.hpp"
#include "output/trajectories.hpp"
#include "params/problems.hpp"
#include "scene/shipped.hpp"
#include "study/results.hpp"

namespace throng {
namespace {

volatile std::sig_atomic_t interrupted = 0;

/// The first Ctrl-C ends the run in good order; a second ends the program.
void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM}) {
    static_cast<void>(std::signal(signal, [](int caught) {
      interrupted = 1;
      static_cast<void>(std::signal(caught, SIG_DFL));
    }));
  }
}

/// Sets `overrides` to all that the run has had, in this part and in earlier ones.
std::unique_ptr<Simulation> start(const Options& options, std::vector<std::string>& overrides) {
  std::vector<Edit> edits = options.edits();
  std::ranges::transform(edits, std::back_inserter(overrides), override_text);
  if (options.resume.empty()) {
    if (options.scenario.empty()) {
      throw InputError("", "", "a SCENARIO is needed; see --help");
    }
    if (fs::is_regular_file(options.scenario) && Snapshot::is_one(options.scenario)) {
      throw InputError(options.scenario, "", "is a snapshot: go on from it with --resume");
    }
    const Scenario scenario = open_scenario(options.scenario, edits);
    return std::make_unique<Simulation>(scenario, options.backend.make());
  }
  const Snapshot snapshot = Snapshot::load(options.resume);
  auto simulation = std::make_unique<Simulation>(snapshot, options.backend.make());
  edits = edits_not_yet_had(edits, snapshot);
  std::ranges::copy_if(snapshot.overrides, std::back_inserter(overrides), [&](const std::string& earlier) {
    return std::ranges::none_of(edits, [&](const Edit& edit) { return earlier.starts_with(edit.path + "="); });
  });
  if (!edits.empty()) {
    simulation->apply(edits);
  }
  return simulation;
}

/// Finds out before a long run what would go wrong at its end.
void check_outputs(const Options& options, const Scenario& scenario) {
  options.check_fps(scenario.settings().time_step);
  // A run may save over the snapshot that it goes on from.
  const std::vector<fs::path> outputs = {
      options.state,  options.video,  options.trajectories,
      options.report, options.points, is_same_file(options.save, options.resume) ? "" : options.save};
  refuse_overwriting(scenario, {options.scenario, options.resume}, outputs);
  for (const fs::path& output : outputs) {
    if (!output.empty() && output != options.points && !fs::is_other(output)) {
      const AtomicFile trial(output);
    }
  }
  if (!options.frames.empty()) {
    scenario.assets().refuse_series(fs::path(options.frames) / "frame", ".png");
  }
}

/// Says how large the point cache would be, if one is asked for.
void announce_points(const Options& options, const Simulation& simulation, double seconds) {
  if (!options.points.empty()) {
    const auto [frames, bytes] =
        options.point_plan(simulation.scenario()).estimate(*simulation.tables(), seconds);
    fmt::print(stderr, "{}: {} frames, in up to {}\n", options.points, frames, size_text(bytes));
  }
}

class Run {
 public:
  Run(const Options& options, Simulation& simulation, std::vector<std::string> overrides)
      : overrides_(std::move(overrides)),
        options_(options),
        simulation_(simulation),
        first_step_(simulation.step()) {
    const Settings& settings = simulation.scenario().settings();
    if (!options.trajectories.empty()) {
      trajectories_ = open_trajectories(options.trajectories, options.fps, simulation.scenario());
      samples_.emplace(first_step_, 1 / options.fps, settings.time_step);
    }
    if (!options.report.empty()) {
      chronicle_.emplace(simulation);
    }
    if (!options.points.empty()) {
      const double seconds =
          static_cast<double>(std::max(last_step(), first_step_) - first_step_) * settings.time_step;
      announce_points(options, simulation, seconds);
      points_.emplace(options.point_plan(simulation.scenario()), simulation, seconds);
    }
    if (!options.frames.empty() || !options.video.empty()) {
      const glm::ivec2 size = parse_size(options.size, "--size");
      studio_.emplace(size, simulation.backend()->on_gpu() && !options.no_interop);
      recorder_.emplace(RecordingPlan{options.frames, options.video, size, options.fps});
      pictures_.emplace(first_step_, settings.view.speed / options.fps, settings.time_step);
    }
  }

  Json complete() {
    ProgressBar progress;
    uint64_t batch = 1;
    write_frames();
    while (simulation_.step() < last_step() && !simulation_.halted() && interrupted == 0 && !failure_) {
      const uint64_t from = simulation_.step();
      const uint64_t until =
          std::min({last_step(), simulation_.after_next_event(), from + batch,
                    chronicle_ ? chronicle_->next_step() : UINT64_MAX, samples_ ? samples_->step() : UINT64_MAX,
                    points_ ? points_->next_step() : UINT64_MAX, pictures_ ? pictures_->step() : UINT64_MAX});
      const Stopwatch clock;
      simulation_.advance(until - from);
      stepping_seconds_ += clock.seconds();
      // Batches of about a tenth of a second keep the GPU busy and Ctrl-C prompt.
      batch = clock.seconds() < 0.05 ? std::min<uint64_t>(2 * batch, 1U << 20U)
                                     : (clock.seconds() > 0.2 ? (batch + 1) / 2 : batch);
      write_frames();
      progress.show(static_cast<double>(simulation_.step() - first_step_) /
                        static_cast<double>(last_step() - first_step_),
                    fmt::format("{:.4g} s", simulation_.time()));
    }
    return finish();
  }

 private:
  [[nodiscard]] uint64_t last_step() const {
    return options_.steps ? first_step_ + *options_.steps : simulation_.last_step();
  }

  /// An output that fails ends the run, and is dropped so that the others are still completed.
  template <class Output>
  void attend(Output& output, const std::function<void()>& write) {
    try {
      output ? write() : void();
    } catch (const std::exception&) {
      failure_ = failure_ ? failure_ : std::current_exception();
      output.reset();
    }
  }

  void write_frames() {
    attend(trajectories_, [&] {
      for (; samples_->step() == simulation_.step(); samples_->tick()) {
        trajectories_->add(samples_->frame(), simulation_, samples_->lag());
      }
    });
    attend(chronicle_, [&] { chronicle_->note(simulation_); });
    attend(points_, [&] { points_->add(simulation_); });
    attend(recorder_, [&] { write_pictures(); });
  }

  void write_pictures() {
    // A picture at the very end would make the film one frame longer than the run.
    const auto in_film = [&] {
      return pictures_->step() < last_step() || pictures_->lag() > 0 || pictures_->frame() == 0;
    };
    for (; pictures_->step() == simulation_.step() && in_film() && interrupted == 0; pictures_->tick()) {
      recorder_->add(studio_->draw(simulation_, pictures_->lag()).read());
    }
  }

  Json finish() {
    const uint64_t steps = simulation_.step() - first_step_;
    Json result =
        describe_run(simulation_, steps > 0 ? 1000 * stepping_seconds_ / static_cast<double>(steps) : 0);
    if (interrupted != 0 || failure_) {
      result["status"] = name_of(Status::failed);
      result["warnings"].push_back(
          fmt::format("interrupted at {:g} s; what was written until then is whole", simulation_.time()));
    }
    if (samples_ && samples_->frame() == 1 && steps > 0 && interrupted == 0 && !failure_) {
      result["warnings"].push_back(
          fmt::format("the trajectories hold one frame, since --fps counts frames a simulated second: {:.3g} "
                      "gives a hundred",
                      100 / (static_cast<double>(steps) * simulation_.scenario().settings().time_step)));
    }
    const auto named = [](const std::string& file) {
      return file.empty() ? std::nullopt : std::optional(file);
    };
    auto snapshot_file = named(options_.save);
    auto state_file = named(options_.state);
    attend(snapshot_file, [&] {
      Snapshot snapshot = simulation_.snapshot();
      snapshot.overrides = overrides_;
      snapshot.save(options_.save);
    });
    attend(state_file, [&] { write_state(options_.state, simulation_); });
    attend(trajectories_, [&] { trajectories_->finish(); });
    attend(points_, [&] { points_->finish(); });
    attend(chronicle_, [&] { write_report(result); });
    attend(recorder_, [&] { finish_film(result); });
    if (failure_) {
      std::rethrow_exception(failure_);
    }
    return result;
  }

  void write_report(const Json& result) {
    // A run that nobody is to leave is judged by nothing but its getting to the end.
    study::Study single = study::Study::of(start_, options_.edits());
    single.design.compare.figure =
        simulation_.tables()->routes.goals.empty() && simulation_.exited() == 0 ? "time" : "egress_time";
    std::vector<study::Outcome> outcomes = {{single.cases.front(), single.design.compare.figure, true}};
    study::Record record = chronicle_->finish(simulation_);
    record.figures["status"] = result["status"];
    record.figures["warnings"] = result["warnings"];
    outcomes.front().add(std::move(record));
    write_file(options_.report, study::study_report(single, outcomes));
  }

  void finish_film(Json& result) {
    std::ranges::copy(recorder_->finish(), std::back_inserter(result["warnings"]));
    result["frames"] = recorder_->frames();
    result["drawing"] = studio_->renderer().uses_interop()
                            ? "interop"
                            : (simulation_.backend()->on_gpu() ? "host copy" : "cpu");
    if (const std::string& failure = studio_->renderer().interop_failure(); !failure.empty()) {
      result["warnings"].push_back("drawn by way of the host: " + failure);
    }
  }

  std::exception_ptr failure_;
  std::vector<std::string> overrides_;
  const Options& options_;
  Simulation& simulation_;
  uint64_t first_step_;
  Scenario start_ = simulation_.scenario();
  std::optional<study::Chronicle> chronicle_;
  double stepping_seconds_ = 0;
  std::unique_ptr<TrajectoryWriter> trajectories_;
  std::optional<PointCache> points_;
  std::optional<Studio> studio_;
  std::optional<Recorder> recorder_;
  std::optional<FrameClock> samples_;
  std::optional<FrameClock> pictures_;
};

}  // namespace

int run_scenario(const Options& options) {
  std::vector<std::string> overrides;
  const std::unique_ptr<Simulation> simulation = start(options, overrides);
  check_outputs(options, simulation->scenario());
  catch_interrupts();
  const Json result = Run(options, *simulation, overrides).complete();
  print_run(result, options.json);
  return result["status"] == name_of(Status::failed) ? 1 : 0;
}

int check_scenario(const Options& options) {
  std::vector<std::string> overrides;
  const std::unique_ptr<Simulation> simulation = start(options, overrides);
  const Settings& settings = simulation->scenario().settings();
  check_outputs(options, simulation->scenario());
  announce_points(options, *simulation,
                  options.steps ? static_cast<double>(*options.steps) * settings.time_step : settings.duration);
  if (!options.state.empty()) {
    write_state(options.state, *simulation);
  }
  print_run(describe_run(*simulation, 0), options.json);
  return 0;
}

}  // namespace throng
