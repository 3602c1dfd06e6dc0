// throng run and throng check.
#include <fmt/format.h>

#include <csignal>

#include "app/commands.hpp"
#include "app/studio.hpp"
#include "app/terminal.hpp"
#include "output/csv.hpp"
#include "output/recorder.hpp"
#include "output/trajectories.hpp"
#include "params/problems.hpp"
#include "scene/shipped.hpp"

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

std::string text_of(const Edit& edit) { return edit.path + "=" + edit.value.dump(); }

/// Sets `overrides` to all that the run has had, in this part and in earlier ones.
std::unique_ptr<Simulation> start(const Options& options, std::vector<std::string>& overrides) {
  std::vector<Edit> edits = options.edits();
  std::ranges::transform(edits, std::back_inserter(overrides), text_of);
  if (options.resume.empty()) {
    if (options.scenario.empty()) {
      throw InputError("", "", "a SCENARIO is needed; see --help");
    }
    const Scenario scenario = open_scenario(options.scenario, edits);
    return std::make_unique<Simulation>(scenario, options.backend.make());
  }
  const Snapshot snapshot = Snapshot::load(options.resume);
  auto simulation = std::make_unique<Simulation>(snapshot, options.backend.make());
  // The options of the first part of a run may be given again, and must not undo what events have done since.
  const Json values = dump_settings(snapshot.scenario.settings());
  std::erase_if(edits, [&](const Edit& edit) {
    return std::ranges::count(snapshot.overrides, text_of(edit)) > 0 ||
           (!edit.value.is_null() && value_at(scenario_spec(), values, edit.path) == edit.value);
  });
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
  std::vector<fs::path> taken = {options.scenario, scenario.file(), options.resume};
  for (const auto& [name, bytes] : scenario.assets().contents()) {
    taken.push_back(scenario.assets().path_of(name));
  }
  for (const std::string* output : {&options.state, &options.video, &options.trajectories, &options.save}) {
    const auto is_same = [&](const fs::path& path) {
      return !path.empty() &&
             fs::weakly_canonical(fs::absolute(path)) == fs::weakly_canonical(fs::absolute(*output));
    };
    if (output->empty() || fs::is_other(*output) || (output == &options.save && is_same(options.resume))) {
      continue;
    }
    if (std::ranges::any_of(taken, is_same)) {
      throw InputError(*output, "", "is an input or another output of this run, and will not be overwritten");
    }
    taken.emplace_back(*output);
    if (!fs::exists(*output) || fs::is_directory(*output)) {
      const AtomicFile trial(*output);
    }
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
    while (simulation_.step() < last_step() && !simulation_.halted() && interrupted == 0) {
      const uint64_t from = simulation_.step();
      const uint64_t until =
          std::min({last_step(), after_next_event(), from + batch, samples_ ? samples_->step() : UINT64_MAX,
                    pictures_ ? pictures_->step() : UINT64_MAX});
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
    const Settings& settings = simulation_.scenario().settings();
    return options_.steps ? first_step_ + *options_.steps : settings.step_at(settings.duration);
  }

  /// An event may change the duration.
  [[nodiscard]] uint64_t after_next_event() const {
    const Settings& settings = simulation_.scenario().settings();
    uint64_t next = UINT64_MAX;
    for (const Event& event : settings.events) {
      const uint64_t step = settings.step_at(event.at.value_or(0));
      next = step >= simulation_.step() ? std::min(next, step + 1) : next;
    }
    return next;
  }

  void write_frames() {
    for (; samples_ && samples_->step() == simulation_.step(); samples_->tick()) {
      trajectories_->add(samples_->frame(), simulation_, samples_->lag());
    }
    // A picture at the very end would make the film one frame longer than the run.
    const auto in_film = [&] {
      return pictures_->step() < last_step() || pictures_->lag() > 0 || pictures_->frame() == 0;
    };
    for (; pictures_ && pictures_->step() == simulation_.step() && in_film() && interrupted == 0;
         pictures_->tick()) {
      recorder_->add(studio_->draw(simulation_, pictures_->lag()).read());
    }
  }

  Json finish() {
    const uint64_t steps = simulation_.step() - first_step_;
    Json result =
        describe_run(simulation_, steps > 0 ? 1000 * stepping_seconds_ / static_cast<double>(steps) : 0);
    if (!options_.save.empty()) {
      Snapshot snapshot = simulation_.snapshot();
      snapshot.overrides = overrides_;
      snapshot.save(options_.save);
    }
    if (!options_.state.empty()) {
      write_state(options_.state, simulation_);
    }
    if (trajectories_) {
      trajectories_->finish();
    }
    if (recorder_ && studio_) {
      std::ranges::copy(recorder_->finish(), std::back_inserter(result["warnings"]));
      result["frames"] = recorder_->frames();
      result["drawing"] = studio_->particles().shares_buffer()
                              ? "interop"
                              : (simulation_.backend()->on_gpu() ? "host copy" : "cpu");
      if (const std::string& failure = studio_->particles().interop_failure(); !failure.empty()) {
        result["warnings"].push_back("drawn by way of the host: " + failure);
      }
    }
    if (interrupted != 0) {
      result["status"] = name_of(Status::failed);
      result["warnings"].push_back(
          fmt::format("interrupted at {:g} s; what was written until then is whole", simulation_.time()));
    }
    return result;
  }

  std::vector<std::string> overrides_;
  const Options& options_;
  Simulation& simulation_;
  uint64_t first_step_;
  double stepping_seconds_ = 0;
  std::unique_ptr<TrajectoryWriter> trajectories_;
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
  Options without_steps = options;
  without_steps.steps = 0;
  return run_scenario(without_steps);
}

}  // namespace throng
