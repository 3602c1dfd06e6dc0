// throng run and throng check.
#include <fmt/format.h>

#include "app/commands.hpp"
#include "app/resume.hpp"
#include "app/signals.hpp"
#include "app/step_watch.hpp"
#include "app/studio.hpp"
#include "app/terminal.hpp"
#include "base/problems.hpp"
#include "output/csv.hpp"
#include "output/point_cache.hpp"
#include "output/recorder.hpp"
#include "output/trajectories.hpp"
#include "scenario/shipped.hpp"
#include "sim/description.hpp"
#include "study/results.hpp"
#include "usd/stage.hpp"

namespace throng {
namespace {

/// Sets `overrides` to all that the run has had, in this part and in earlier ones.
std::unique_ptr<Simulation> start(const Options& options, std::vector<std::string>& overrides) {
  std::vector<Edit> edits = options.edits();
  std::ranges::transform(edits, std::back_inserter(overrides), override_text);
  if (options.resume.empty()) {
    if (options.scenario.empty()) {
      throw InputError("", "", "a SCENARIO is needed; see --help");
    }
    if (fs::is_regular_file(options.scenario) && Snapshot::is_one(options.scenario)) {
      throw InputError(options.scenario, "", "is a snapshot: continue it with --resume");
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
  const std::vector<fs::path> outputs = {options.state,
                                         options.video,
                                         options.trajectories,
                                         options.report,
                                         options.usd,
                                         options.points,
                                         is_same_file(options.save, options.resume) ? "" : options.save};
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

void announce_points(const Options& options, PointCachePlan::Estimate size) {
  fmt::print(stderr, "{}: {} frames, in up to {}\n", options.points, size.frames, size_text(size.bytes));
}

class Run {
 public:
  Run(const Options& options, Simulation& simulation, std::vector<std::string> overrides)
      : overrides_(std::move(overrides)),
        options_(options),
        simulation_(simulation),
        first_step_(simulation.step()),
        on_gpu_(simulation.backend()->on_gpu()),
        device_(simulation.backend()->device()) {
    const Settings& settings = simulation.scenario().settings();
    const double seconds =
        static_cast<double>(std::max(last_step(), first_step_) - first_step_) * settings.time_step;
    follow_view();
    if (!options.trajectories.empty()) {
      trajectories_ = open_trajectories(options.trajectories, options.fps, simulation.scenario(), first_step_);
      samples_.emplace(RunLeg::of(simulation, 1 / options.fps), trajectories_->kept());
    }
    if (!options.report.empty()) {
      run_recorder_.emplace(simulation);
      single_ = study::Study::of(simulation.scenario(), options.edits(),
                                 options.resume.empty() ? options.scenario : std::string(options.resume));
    }
    if (!options.points.empty()) {
      points_.emplace(options.point_plan(simulation.scenario()), simulation, seconds);
      announce_points(options, points_->estimate());
    }
    if (!options.usd.empty()) {
      stage_.emplace(options.usd, simulation, options.fps, parse_size(options.size, "--size"));
    }
    if (!options.frames.empty() || !options.video.empty()) {
      const glm::ivec2 size = parse_size(options.size, "--size");
      studio_.emplace(size, on_gpu_ && !options.no_interop);
      recorder_.emplace(RecordingPlan{options.frames, options.video, size, options.fps},
                        RunLeg::of_film(simulation, settings.view.speed / options.fps), seconds);
    }
  }

  Json complete() {
    try {
      take_steps();
    } catch (const std::exception&) {
      stage_.reset();   // an older one is worth more than a part of this
      finish_frames();  // the state is lost, but what led up to it is not
      throw;
    }
    save_snapshot([&] { return simulation_.snapshot(); });
    finish_frames();
    return conclude(simulation_);
  }

 private:
  [[nodiscard]] uint64_t last_step() const {
    return options_.steps ? first_step_ + *options_.steps : simulation_.last_step();
  }

  /// A snapshot holds the gaits too, so that a film can start from it. An event may change the view.
  void follow_view() {
    if (!(options_.frames + options_.video + options_.points + options_.usd + options_.save).empty()) {
      View view = simulation_.scenario().settings().view;
      view.style = options_.usd.empty() ? view.style : Style::lit;
      simulation_.watch(view);
    }
  }

  void take_steps() {
    ProgressBar progress;
    StepWatch watch([this](const Snapshot& checkpoint) { give_up_step(checkpoint); });
    write_frames();
    while (simulation_.step() < last_step() && !simulation_.halted() && !is_interrupted() && !failure_) {
      const uint64_t until = std::min(
          {last_step(), run_recorder_ ? run_recorder_->next_step() : UINT64_MAX,
           samples_ ? samples_->step() : UINT64_MAX, points_ ? points_->next_step() : UINT64_MAX,
           stage_ ? stage_->next_step() : UINT64_MAX, recorder_ ? recorder_->schedule().step() : UINT64_MAX});
      watch.advance(simulation_, until - simulation_.step());
      stepping_seconds_ = watch.seconds();
      follow_view();
      write_frames();
      progress.show(static_cast<double>(simulation_.step() - first_step_) /
                        static_cast<double>(last_step() - first_step_),
                    fmt::format("{:.4g} s", simulation_.time()));
    }
  }

  /// Ends the run as it stood before the step that `simulation_` is still in, and with it the program.
  [[noreturn]] void give_up_step(const Snapshot& checkpoint) {
    try {
      save_snapshot([&] { return checkpoint; });
      finish_frames();
      // On the CPU, since a GPU would first finish the work that it has been given.
      const Simulation end(checkpoint, BackendChoice{"cpu", options_.backend.threads}.make());
      Json result = conclude(end);
      result["backend"] = on_gpu_ ? "cuda" : "cpu";
      result["device"] = device_;
      print_run(result, options_.json);
    } catch (const std::exception& error) {
      static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
    }
    static_cast<void>(std::fflush(stdout));
    std::_Exit(1);
  }

  /// An output that fails ends the run, but the others are still completed. Returns whether it went well.
  bool attempt(const std::function<void()>& write) {
    try {
      write();
      return true;
    } catch (const std::exception&) {
      failure_ = failure_ ? failure_ : std::current_exception();
      return false;
    }
  }

  /// Drops the output if it fails.
  template <class Output>
  void attend(Output& output, const std::function<void()>& write) {
    if (output && !attempt(write)) {
      output.reset();
    }
  }

  void write_frames() {
    attend(trajectories_, [&] {
      for (; samples_->step() == simulation_.step(); samples_->tick()) {
        trajectories_->add(samples_->next().number, simulation_, samples_->lag());
      }
    });
    attend(run_recorder_, [&] { run_recorder_->note(simulation_); });
    attend(points_, [&] { points_->add(simulation_); });
    attend(stage_, [&] { stage_->add(simulation_); });
    attend(recorder_, [&] { write_pictures(); });
  }

  void write_pictures() {
    const FrameSchedule& due = recorder_->schedule();
    // A picture at the very end would make the film one frame longer than the run.
    const auto in_film = [&] { return due.step() < last_step() || due.lag() > 0 || due.next().number == 0; };
    while (due.step() == simulation_.step() && in_film() && !is_interrupted()) {
      recorder_->add(studio_->film(simulation_, due.lag()));
    }
  }

  void save_snapshot(const std::function<Snapshot()>& take) {
    if (!options_.save.empty()) {
      attempt([&] {
        Snapshot snapshot = take();
        snapshot.overrides = overrides_;
        snapshot.save(options_.save);
      });
    }
  }

  /// Completes the outputs that need nothing more of the simulation.
  void finish_frames() {
    attend(trajectories_, [&] { trajectories_->finish(); });
    attend(points_, [&] {
      points_->finish();
      std::ranges::copy(points_->warnings(), std::back_inserter(warnings_));
    });
    attend(stage_, [&] { stage_->finish(); });
    attend(recorder_, [&] { std::ranges::copy(recorder_->finish(), std::back_inserter(warnings_)); });
  }

  /// Writes what tells of the run's last state, and returns its result.
  Json conclude(const Simulation& end) {
    if (!options_.state.empty()) {
      attempt([&] { write_state(options_.state, end); });
    }
    const uint64_t steps = end.step() - first_step_;
    Json result = describe_run(end, steps > 0 ? 1000 * stepping_seconds_ / static_cast<double>(steps) : 0,
                               is_interrupted() ? Effort::quick : Effort::full);
    if (is_interrupted() || failure_) {
      result["status"] = name_of(Status::failed);
      result["warnings"].push_back(
          fmt::format("interrupted at {:g} s; what was written until then is complete", end.time()));
    } else if (samples_ && samples_->next().number == 1 && steps > 0) {
      result["warnings"].push_back(
          fmt::format("the trajectories hold one frame, since --fps counts frames a simulated second: {:.3g} "
                      "gives a hundred",
                      100 / (static_cast<double>(steps) * end.scenario().settings().time_step)));
    }
    attend(run_recorder_, [&] { write_report(end, result); });
    if (failure_) {
      std::rethrow_exception(failure_);
    }
    std::ranges::copy(warnings_, std::back_inserter(result["warnings"]));
    if (recorder_) {
      describe_film(result);
    }
    return result;
  }

  void write_report(const Simulation& end, const Json& result) {
    study::Study& single = single_;
    single.design.compare.figure = !end.scene()->has_goals() && end.exited() == 0
                                       ? "time"
                                       : study::egress_figure(end.scenario().settings());
    std::vector<study::Outcome> outcomes = {{single.cases.front(), single.design.compare.figure, true}};
    study::Record record = run_recorder_->finish(end);
    record.figures["status"] = result["status"];
    record.figures["warnings"] = result["warnings"];
    record.figures["device"] = device_;
    outcomes.front().add(std::move(record));
    const study::StudyReport report = study::study_report(single, outcomes);
    write_file(options_.report, report.html);
    for (const study::Table& table : options_.tables.empty() ? std::vector<study::Table>() : report.tables) {
      fs::create_directories(options_.tables);
      write_file(fs::path(options_.tables) / (table.name + ".csv"), table.csv());
    }
  }

  void describe_film(Json& result) const {
    result["frames"] = recorder_->frames();
    result["drawing"] = studio_->renderer().uses_interop() ? "interop" : (on_gpu_ ? "host copy" : "cpu");
    if (const std::string& failure = studio_->renderer().interop_failure(); !failure.empty()) {
      result["warnings"].push_back("drawn by way of the host: " + failure);
    }
  }

  std::exception_ptr failure_;
  std::vector<std::string> warnings_;  ///< of the outputs
  std::vector<std::string> overrides_;
  const Options& options_;
  Simulation& simulation_;
  uint64_t first_step_;
  bool on_gpu_;
  std::string device_;
  study::Study single_;  ///< for the report
  std::optional<study::RunRecorder> run_recorder_;
  double stepping_seconds_ = 0;
  std::unique_ptr<TrajectoryWriter> trajectories_;
  std::optional<FrameSchedule> samples_;
  std::optional<PointCache> points_;
  std::optional<usd::StageWriter> stage_;
  std::optional<Studio> studio_;
  std::optional<Recorder> recorder_;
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
  if (!options.points.empty()) {
    const double seconds =
        options.steps ? static_cast<double>(*options.steps) * settings.time_step : settings.duration;
    announce_points(options,
                    options.point_plan(simulation->scenario()).estimate(*simulation->scene(), seconds));
  }
  if (!options.state.empty()) {
    write_state(options.state, *simulation);
  }
  print_run(describe_run(*simulation, 0, Effort::quick), options.json);
  return 0;
}

}  // namespace throng
