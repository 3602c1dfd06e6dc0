// throng bench. Each workload is an ordinary scenario in configs/bench, run as any other is.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/commands.hpp"
#include "app/studio.hpp"
#include "app/terminal.hpp"
#include "output/png.hpp"
#include "scenario/shipped.hpp"
#include "sim/frame.hpp"
#include "sim/timeline.hpp"

namespace throng {
namespace {

constexpr const char* kSlider = "slider";
constexpr const char* kPlain = R"({ "style": "plain" })";
/// From one corner along the diagonal, so that nearly all are in the picture. The nearest are 3 m away.
constexpr const char* kRaised = R"({ "eye": [1, 1, 3.6], "target": [13, 13, 1], "focal_length": 24 })";
constexpr const char* kCue = "cue-400k";

/// A scenario and the steps of it that are timed.
struct Workload {
  std::string name;
  uint64_t warm_up;  ///< steps
  uint64_t timed;
  bool on_cpu = false;          ///< small enough to be among a CPU's defaults
  const char* drawn = nullptr;  ///< the scenario, if each step is also drawn
  const char* view = "{}";      ///< how it is then shown
  bool by_substep = false;      ///< each substep counts as a step, as each spring substep always does
  bool in_gallery = false;      ///< it is that scene, and a whole step counts as one
};

const std::vector<Workload>& workloads() {
  static const std::vector<Workload> all = {
      {"tray-65k", 1500, 300, true},
      {"tray-1m", 1500, 300},
      {"tray-16m", 1500, 300},
      {"walk-80k", 250, 500, true},
      {"walk-1m", 250, 500},
      {"walk-10m", 250, 500},
      {"walk-100m", 250, 500},
      {"venue-1m", 250, 500},
      {"tower-100k", 250, 500},
      {"battle-1m", 100, 500},
      {"army-1m", 500, 500},
      {"dam-1m", 100, 500},
      {"charges-16k", 21, 20, true},
      {"charges-256k", 21, 20},
      {"tree-1m", 20, 20},
      {"tree-10m", 20, 20},
      {.name = "hopper-1m", .warm_up = 300, .timed = 100, .by_substep = true},
      {"cloth-1m", 26, 25},
      {.name = "grain-pile", .warm_up = 1, .timed = 1599, .in_gallery = true},
      {.name = "net", .warm_up = 1, .timed = 1399, .in_gallery = true},
      {.name = "barrier", .warm_up = 1, .timed = 3499, .in_gallery = true},
      {"frame-1m", 50, 200, false, "walk-1m", kPlain},
      {"frame-10m", 50, 200, false, "walk-10m", kPlain},
      {"figures-100k", 50, 200, false, "walk-100k", kRaised},
      {"figures-1m", 50, 200, false, "walk-1m", kRaised},
      {"water-1m", 9000, 200, false, "dam-1m", R"({ "color_by": "crowd", "zoom": 1.05 })"},
      {kSlider, 50, 200},
      {kCue, 3000, 1},
  };
  return all;
}

/// What one change of a slider adds to a step of the festival, the next launch's preparation included.
Json time_slider(const Workload& workload, const Options& options) {
  const Stopwatch loading;
  Timeline timeline(open_scenario("festival", options.edits()), options.backend);
  const double load_seconds = loading.seconds();
  const std::string path =
      fmt::format("crowds.{}.walk.speed", timeline.start().settings().crowd_basics()[0].name);
  timeline.advance(workload.warm_up);
  double added = 0;  // s
  for (uint64_t change = 0; change < workload.timed; ++change) {
    const Stopwatch with_edit;
    timeline.edit({path, 1.2 + 0.001 * static_cast<double>(change)});
    timeline.advance(1);
    added += with_edit.seconds();
    const Stopwatch without;
    timeline.advance(1);
    added -= without.seconds();
  }
  return {{"name", workload.name},
          {"particles", timeline.simulation().count()},
          {"ms_per_step", 1000 * added / static_cast<double>(workload.timed)},
          {"load_seconds", load_seconds}};
}

/// In a part of `army-1m`, an order of 20 s ago is moved by 2 s. The time runs until the present is published
/// again.
Json time_cue(const Workload& workload, const Options& options) {
  constexpr size_t kUnits = 200;
  const Stopwatch loading;
  Json document = shipped_document("bench/army-1m");
  document["crowds"].erase(document["crowds"].begin() + kUnits, document["crowds"].end());
  document["crowds"][0]["orders"].push_back({{"at", 40}, {"rout", true}});
  const std::string path =
      fmt::format("crowds.{}.orders.{}.at", document["crowds"][0]["name"].get<std::string>(),
                  document["crowds"][0]["orders"].size() - 1);
  Timeline timeline(Scenario(document).edited(options.edits()), options.backend);
  const double load_seconds = loading.seconds();
  timeline.watch(timeline.start().settings().view);
  const auto run_to = [&](uint64_t step) {
    constexpr uint64_t kSlice = 50;  // steps, about as the window takes them
    while (timeline.simulation().step() < step) {
      timeline.advance(std::min(kSlice, step - timeline.simulation().step()));
    }
  };
  run_to(workload.warm_up);
  const Stopwatch clock;
  run_to(timeline.edit({path, 42}).value_or(0));
  Frame().capture(timeline.simulation(), {}, false);
  return {{"name", workload.name},
          {"particles", timeline.simulation().count()},
          {"ms_per_step", 1000 * clock.seconds()},
          {"load_seconds", load_seconds}};
}

Json time_workload(const Workload& workload, const Options& options) {
  if (workload.name == kCue) {
    return time_cue(workload, options);
  }
  if (workload.name == kSlider) {
    return time_slider(workload, options);
  }
  const Stopwatch loading;
  std::vector<Edit> edits;
  const Json view = Json::parse(workload.view);
  for (const auto& [key, value] : view.items()) {
    edits.push_back({"view." + key, value});
  }
  std::ranges::copy(options.edits(), std::back_inserter(edits));
  Simulation simulation(open_scenario((workload.in_gallery ? "" : "bench/") +
                                          (workload.drawn != nullptr ? workload.drawn : workload.name),
                                      edits),
                        options.backend.make());
  simulation.backend()->finish();
  Json result = {{"name", workload.name},
                 {"particles", simulation.count() + simulation.scene()->soft_bodies()->vertex_count()},
                 {"ms_per_step", 0},
                 {"load_seconds", loading.seconds()}};
  std::optional<Studio> studio;
  if (workload.drawn != nullptr) {
    studio.emplace(glm::ivec2(1920, 1080), simulation.backend()->on_gpu());
    simulation.watch(simulation.scenario().settings().view);
  }
  const auto advance = [&](uint64_t steps) {
    for (uint64_t done = 0; done < steps && studio; ++done) {
      simulation.advance(1);
      studio->draw(simulation);
    }
    simulation.advance(studio ? 0 : steps);
  };
  constexpr uint64_t kDrawnToWarmUp = 50;
  const uint64_t unseen = studio ? workload.warm_up - kDrawnToWarmUp : 0;
  simulation.advance(unseen);
  advance(workload.warm_up - unseen);
  const uint32_t turns = workload.in_gallery
                             ? 1
                             : std::max(simulation.scene()->substeps() *
                                            (workload.by_substep ? 1 : simulation.scene()->spring_substeps()),
                                        1U);
  const Stopwatch clock;
  advance(workload.timed);
  result["ms_per_step"] = 1000 * clock.seconds() / static_cast<double>(workload.timed * turns);
  if (studio && !options.frames.empty()) {
    fs::create_directories(options.frames);
    write_file(fs::path(options.frames) / (workload.name + ".png"),
               encode_png(studio->read(), {1920, 1080}, workload.name));
  }
  if (workload.in_gallery) {  // its sources have filled it by now
    result["particles"] = simulation.count() + simulation.scene()->soft_bodies()->vertex_count();
  }
  const Summary summary = simulation.summary();
  if (summary.field_error) {
    result["field_error"] = *summary.field_error;
  } else if (simulation.scene()->uses(feature::kFields)) {
    result["interactions_per_second"] =
        1000 * std::pow(simulation.count(), 2) / result["ms_per_step"].get<double>();
  }
  result["substeps"] = simulation.scene()->substeps();
  result["bytes_per_particle"] = Simulation::bytes_needed(*simulation.scene()) /
                                 std::max<uint64_t>(result["particles"].get<uint64_t>(), 1);
  result["crowds"] = to_json(summary)["crowds"];
  if (simulation.most_arrows() > 0) {
    result["arrows_in_the_air"] = std::ranges::count(simulation.arrows(), false, &ArrowState::has_landed);
  }
  if (options.profile) {
    constexpr int kSteps = 50;
    PassTimes times;
    simulation.backend()->time_passes(&times);
    simulation.advance(kSteps);
    for (const auto& [label, milliseconds] : times) {
      result["passes"][label] = milliseconds / (kSteps * turns);
    }
    simulation.backend()->time_passes(nullptr);
  }
  return result;
}

}  // namespace

int run_benchmarks(const Options& options) {
  const bool everything = !options.names.empty() || options.list || options.backend.reason_for_cpu().empty();
  std::vector<std::string> known;
  for (const Workload& workload : workloads()) {
    if (everything || workload.on_cpu) {
      known.push_back(workload.name);
    }
  }
  const std::vector<std::string> names = select_names(known, options.names);
  if (options.list) {
    fmt::print("{}\n", fmt::join(names, "\n"));
    return 0;
  }
  Json report = {{"device", options.backend.make()->device()}, {"cases", Json::array()}};
  std::FILE* table = options.json ? stderr : stdout;
  fmt::print(table, "{}\n{:<14}{:>12}{:>12}{:>10}\n", report["device"].get<std::string>(), "workload",
             "particles", "ms a step", "load, s");
  for (const std::string& name : names) {
    const Json result = time_workload(*std::ranges::find(workloads(), name, &Workload::name), options);
    fmt::print(table, "{:<14}{:>12}{:>12.4g}{:>10.2f}\n", name, result["particles"].dump(),
               result["ms_per_step"].get<double>(), result["load_seconds"].get<double>());
    const Json passes = result.value("passes", Json::object());
    for (const auto& [label, milliseconds] : passes.items()) {
      fmt::print(table, "  {:<24}{:>12.4g}\n", label, milliseconds.get<double>());
    }
    report["cases"].push_back(result);
  }
  if (options.json) {
    print_json(report);
  }
  return 0;
}

}  // namespace throng
