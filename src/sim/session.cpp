#include "sim/session.hpp"

#include <fmt/format.h>

#include <utility>

namespace throng {
namespace {

constexpr const char* kLaterEditsDropped =
    "The edits made later in the run were dropped. Undo brings them back.";

}  // namespace

Session::Session(BackendChoice backend, std::function<void()> wake)
    : backend_(std::move(backend)), wake_(std::move(wake)), thread_([this] { work(); }) {}

Session::~Session() {
  cancel_open();
  loaders_.clear();
  {
    const std::scoped_lock lock(mutex_);
    quitting_ = true;
  }
  changed_.notify_one();
  thread_.join();
}

void Session::open(std::function<Timeline(const BackendChoice&)> make) {
  std::erase_if(loaders_, [](const std::future<void>& loader) {
    return loader.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });
  cancel_open();
  const std::scoped_lock lock(mutex_);
  opening_ = std::make_shared<Progress>();
  loaders_.push_back(
      std::async(std::launch::async, [this, make = std::move(make), backend = backend_, progress = opening_] {
        std::optional<Timeline> timeline;
        try {
          timeline.emplace(progress->watch([&] { return make(backend); }));
        } catch (const Cancelled&) {
          return;
        } catch (const std::exception& error) {
          notify({error.what(), true});
        }
        const std::scoped_lock inner(mutex_);
        if (progress == opening_) {
          loaded_ = std::move(timeline);
          opening_.reset();
          changed_.notify_one();
        }
      }));
}

void Session::cancel_open() {
  const std::scoped_lock lock(mutex_);
  if (opening_) {
    std::exchange(opening_, nullptr)->cancel();
  }
}

std::shared_ptr<Progress> Session::opening() const {
  const std::scoped_lock lock(mutex_);
  return opening_;
}

void Session::queue(Job job) {
  const std::scoped_lock lock(mutex_);
  if (!jobs_.empty() && !job.key.empty() && jobs_.back().key == job.key) {
    jobs_.pop_back();
  }
  job.scene_number = received_scene_;
  jobs_.push_back(std::move(job));
  changed_.notify_one();
}

void Session::edit(const Edit& edit, uint64_t gesture) {
  const auto task = [this, edit, gesture](Timeline& timeline) {
    std::optional<Timeline::Branch> before;
    if (gesture != gesture_) {
      before = timeline.branch();
    }
    const bool is_cue = timeline.is_cue(edit);
    const bool restarts = timeline.starts_again(edit);
    const size_t scripted = restarts ? timeline.log().size() : 0;
    const size_t events = timeline.start().settings().events.size() + scripted;
    const bool drops = timeline.has_edits_ahead() && !Timeline::is_outside_time(edit) && !restarts && !is_cue;
    const bool leaves_snapshot = restarts && timeline.first_step() > 0;
    const std::optional<uint64_t> ahead = timeline.edit(edit);
    if (drops) {
      notify({kLaterEditsDropped, false});
    }
    if (scripted > 0) {
      notify(
          {"The run starts again. Your edits during it keep their times, as events on the cue track.", false});
    }
    if (leaves_snapshot) {
      notify({"The run starts afresh, with the snapshot's values. Undo goes back to the snapshot.", false});
    }
    const bool keeps_time = Timeline::is_outside_time(edit) || (is_cue && !restarts);
    sought_ = keeps_time && (sought_ || !ahead) ? sought_ : ahead;
    film_clock_ = timeline.simulation().step() == 0 || ahead ? std::nullopt : film_clock_;
    ++revision_;
    if (before) {
      remember(std::move(*before));
      gesture_ = gesture;
    }
    if (timeline.start().settings().events.size() < events && !edit.path.starts_with("events")) {
      notify({"Events that could no longer apply were removed. Undo brings them back.", false});
    }
  };
  queue({edit.value.is_null() ? "" : fmt::format("edit {} {}", gesture, edit.path), task, ++changes_asked_});
}

void Session::remember(Timeline::Branch before) {
  constexpr size_t kMostUndone = 200;
  Takes::Take& take = takes_.present();
  take.undo.push_back(std::move(before));
  if (take.undo.size() > kMostUndone) {
    take.undo.pop_front();
  }
  take.redo.clear();
  gesture_.reset();
}

void Session::change_takes(bool is_edit,
                           std::function<std::optional<uint64_t>(Timeline&, uint64_t step)> change) {
  const auto task = [this, is_edit, change = std::move(change)](Timeline& timeline) {
    if (const std::optional<uint64_t> ahead =
            change(timeline, sought_.value_or(timeline.simulation().step()))) {
      sought_ = ahead;
      film_clock_.reset();
    }
    gesture_.reset();
    revision_ += is_edit ? 1 : 0;
  };
  queue({"", task, ++changes_asked_});
}

void Session::add_take(const fs::path& file) {
  change_takes(true, [this, file](Timeline& timeline, uint64_t /*step*/) {
    return takes_.add(timeline, file.empty() ? timeline.branch() : timeline.branch_for(Scenario::load(file)),
                      file.stem().string());
  });
}

void Session::switch_take(size_t index) {
  change_takes(false, [this, index](Timeline& timeline, uint64_t step) {
    return takes_.switch_to(timeline, index, step);
  });
}

void Session::rename_take(const std::string& name) {
  change_takes(true, [this, name](Timeline& /*timeline*/, uint64_t /*step*/) {
    takes_.rename(name);
    return std::nullopt;
  });
}

void Session::remove_take() {
  change_takes(true, [this](Timeline& timeline, uint64_t step) { return takes_.remove(timeline, step); });
}

void Session::step_history(History from_member, History to_member) {
  const auto task = [this, from_member, to_member](Timeline& timeline) {
    Takes::History& from = takes_.present().*from_member;
    Takes::History& to = takes_.present().*to_member;
    if (from.empty()) {
      return;
    }
    Timeline::Branch present = timeline.branch();
    present.step = sought_.value_or(present.step);
    if (const std::optional<uint64_t> ahead = timeline.switch_to(from.back())) {
      sought_ = ahead;
      film_clock_.reset();
      control([](Controls& controls) { controls.playing = false; });
    }
    from.pop_back();
    to.push_back(std::move(present));
    gesture_.reset();
    ++revision_;
  };
  queue({"", task, ++changes_asked_});
}

void Session::post(Task task) { queue({"", std::move(task)}); }

void Session::seek(uint64_t step) {
  queue({"seek", [this, step](Timeline& timeline) {
           timeline.rewind_towards(step);
           sought_ = step;
           film_clock_.reset();
         }});
}

void Session::cancel_seek() {
  post([this](const Timeline&) { sought_.reset(); });
}

void Session::restart() {
  const auto task = [this](Timeline& timeline) {
    Timeline::Branch before = timeline.branch();
    const bool drops = timeline.has_edits_ahead();
    timeline.restart();
    if (drops) {
      notify({kLaterEditsDropped, false});
    }
    sought_.reset();
    film_clock_.reset();
    if (!before.log.empty() || before.origin) {
      remember(std::move(before));
      ++revision_;
    }
  };
  queue({"", task, ++changes_asked_});
}

bool Session::caught_up() const {
  const std::scoped_lock lock(mutex_);
  return jobs_.empty() && !stale_ && !fresh_ && !loaded_ && !opening_;
}

Controls Session::controls() const {
  const std::scoped_lock lock(mutex_);
  return controls_;
}

void Session::control(const std::function<void(Controls&)>& change) {
  const std::scoped_lock lock(mutex_);
  change(controls_);
  stale_ = nudged_ = true;
  changed_.notify_one();
}

bool Session::receive(const std::function<void(const Frame&, Report)>& take) {
  std::unique_lock lock(mutex_);
  if (!fresh_) {
    return false;
  }
  received_scene_ = report_.scene_number;
  lock.unlock();
  take(frame_, std::move(report_));
  lock.lock();
  fresh_ = false;
  nudged_ = true;
  changed_.notify_one();
  return true;
}

void Session::notify(Notice notice) {
  const std::scoped_lock lock(mutex_);
  notices_.push_back(std::move(notice));
  wake_();
}

std::vector<Notice> Session::take_notices() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(notices_, {});
}

void Session::attempt(const std::function<void()>& action) {
  try {
    try {
      action();
    } catch (const DeviceError& error) {
      control([](Controls& controls) { controls.playing = false; });
      timeline_->move_to_cpu();
      film_clock_.reset();
      const std::scoped_lock lock(mutex_);
      backend_.kind = "cpu";
      throw std::runtime_error(fmt::format("{}\nThe run can go on from {:g} s on the CPU, with all edits kept.",
                                           error.what(), timeline_->simulation().time()));
    }
  } catch (const std::exception& error) {
    notify({error.what(), true});
  }
}

void Session::work() {
  backend_.limit_host_threads();
  double rest = 0;
  while (true) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, std::chrono::duration<double>(rest),
                      [&] { return quitting_ || nudged_ || loaded_ || !jobs_.empty(); });
    nudged_ = false;
    std::deque<Job> jobs = std::exchange(jobs_, {});
    std::optional<Timeline> loaded = std::exchange(loaded_, std::nullopt);
    stale_ = stale_ || loaded || !jobs.empty();
    Controls controls = controls_;
    const bool quitting = quitting_;
    lock.unlock();

    do_jobs(jobs);  // a save asked for on the way out still happens
    if (quitting) {
      return;
    }
    if (loaded) {
      adopt(std::move(*loaded));
    }
    // What the window has set since is for jobs still in the queue, but what these jobs have stopped stays so.
    controls.playing = controls.playing && this->controls().playing;
    controls.film_interval = loaded ? 0 : controls.film_interval;
    rest = 1;
    if (timeline_) {
      attempt([&] { rest = play(controls); });
    }
  }
}

void Session::adopt(Timeline timeline) {
  timeline_ = std::move(timeline);
  timeline_->watch(timeline_->start().settings().view);
  ++scene_number_;
  revision_ = 0;
  takes_ = {};
  gesture_.reset();
  sought_.reset();
  step_seconds_ = 1;
  control([](Controls& controls) { controls.film_interval = 0; });
}

void Session::do_jobs(std::deque<Job>& jobs) {
  for (const Job& job : jobs) {
    if (timeline_ && job.scene_number == scene_number_) {
      attempt([&] { job.task(*timeline_); });
    }
    changes_done_ = std::max(changes_done_, job.change);
  }
}

double Session::play(const Controls& controls) {
  const Simulation& simulation = timeline_->simulation();
  const double elapsed = std::exchange(since_play_, {}).seconds();
  if (const std::optional<uint64_t> ahead = timeline_->watch(timeline_->start().settings().view)) {
    sought_ = sought_.value_or(*ahead);
  }
  const double steps_a_second = controls.view.speed / Tempo(controls.view).slowness_at(simulation.time()) /
                                simulation.scenario().settings().time_step;
  double rest = 1;
  if (controls.film_interval == 0) {
    film_clock_.reset();
  }
  if (sought_ && (*sought_ <= simulation.step() || simulation.halted())) {
    sought_.reset();
  }
  if (sought_) {
    take_steps(*sought_ - simulation.step(), controls);
    rest = 0;
  } else if (controls.playing && (simulation.halted() || simulation.step() >= timeline_->last_step())) {
    control([](Controls& later) {
      later.playing = false;
      later.film_interval = 0;
    });
  } else if (controls.playing && controls.film_interval > 0) {
    film(controls);
    return 1;
  } else if (controls.playing) {
    // A back end that cannot keep up runs flat out, and builds up no debt.
    owed_steps_ = std::min(owed_steps_ + elapsed * steps_a_second, 1 + 0.1 * steps_a_second);
    const uint64_t before = simulation.step();
    take_steps(std::min(static_cast<uint64_t>(owed_steps_), timeline_->last_step() - before), controls);
    owed_steps_ -= static_cast<double>(simulation.step() - before);
    rest = std::clamp((1 - owed_steps_) / steps_a_second, 0.0, 1.0);
  }
  publish(controls, false, 0);
  return rest;
}

void Session::film(const Controls& controls) {
  const Simulation& simulation = timeline_->simulation();
  if (!film_clock_ || film_clock_->step() < simulation.step()) {
    film_clock_.emplace(simulation.step(), controls.film_interval, simulation.scenario().settings().time_step,
                        Tempo(controls.view));
    exposure_ = 0;
  }
  const uint64_t next = std::min(film_clock_->step(), timeline_->last_step());
  take_steps(next - simulation.step(), controls);
  if (simulation.step() == film_clock_->step() && simulation.step() < timeline_->last_step()) {
    publish(controls, true, film_clock_->lag());
  } else {
    const std::scoped_lock lock(mutex_);
    nudged_ = true;
  }
}

void Session::take_steps(uint64_t most, const Controls& controls) {
  constexpr double kSlice = 0.008;  // s; edits wait no longer than this, or one step
  const Simulation& simulation = timeline_->simulation();
  const uint64_t steps = std::min({most, static_cast<uint64_t>(kSlice / step_seconds_) + 1,
                                   simulation.after_next_event() - simulation.step()});
  if (steps == 0) {
    return;
  }
  const Stopwatch clock;
  if (controls.profiling && since_profile_.seconds() > 0.5) {
    PassTimes times;
    const std::unique_ptr<Backend, void (*)(Backend*)> timed(
        simulation.backend().get(), [](Backend* backend) { backend->time_passes(nullptr); });
    timed->time_passes(&times);
    timeline_->advance(steps);
    for (auto& [label, milliseconds] : passes_) {
      milliseconds *= 0.8;
    }
    for (const auto& [label, milliseconds] : times) {
      passes_[label] += 0.2 * milliseconds / static_cast<double>(steps);
    }
    since_profile_ = {};
  } else {
    timeline_->advance(steps);
    const double each = std::max(clock.seconds() / static_cast<double>(steps), 1e-7);
    step_seconds_ = step_seconds_ == 1 ? each : glm::mix(step_seconds_, each, 0.1);
  }
  const std::scoped_lock lock(mutex_);
  stale_ = true;
}

void Session::publish(const Controls& controls, bool for_film, double lag) {
  if (const std::scoped_lock lock(mutex_); fresh_ || !(stale_ || for_film)) {
    return;
  }
  const Simulation& simulation = timeline_->simulation();
  const std::vector<double> exposures =
      for_film ? exposures_of(controls.view, simulation.time() - lag) : std::vector{0.0};
  const size_t exposure = std::min(exposure_, exposures.size() - 1);
  // A scene just opened is shown as its own `view` says, before the window has taken that over.
  frame_.capture(simulation,
                 published_scene_ == scene_number_ ? controls.view : simulation.scenario().settings().view,
                 controls.via_host, static_cast<float>(lag), static_cast<float>(exposures[exposure]));
  published_scene_ = scene_number_;
  report_ = {.scene = simulation.scene(),
             .start = timeline_->start(),
             .summary = simulation.summary(Effort::quick),
             .time = frame_.time,
             .scene_number = scene_number_,
             .revision = revision_,
             .first_step = timeline_->first_step(),
             .horizon = timeline_->horizon(),
             .edit_steps = {},
             .count = simulation.count(),
             .on_gpu = simulation.backend()->on_gpu(),
             .for_film = for_film,
             .ends_frame = exposure + 1 == exposures.size(),
             .ms_per_step = step_seconds_ == 1 ? 0 : 1000 * step_seconds_,
             .checkpoint_bytes = timeline_->checkpoint_bytes(),
             .passes = passes_,
             .device = simulation.backend()->device(),
             .hash = {},
             .watched = controls.watched ? simulation.inspect(*controls.watched) : std::nullopt,
             .sought = sought_ > simulation.step() ? sought_ : std::nullopt,
             .last_step = timeline_->last_step(),
             .changes_done = changes_done_,
             .can_undo = !takes_.present().undo.empty(),
             .can_redo = !takes_.present().redo.empty(),
             .takes = takes_.names(),
             .take = takes_.index()};
  if (report_.watched) {
    report_.watched->position -= static_cast<float>(lag) * report_.watched->velocity;
  }
  if (simulation.halted() || simulation.step() == timeline_->last_step()) {
    report_.hash = simulation.hash();
  }
  std::ranges::transform(timeline_->log(), std::back_inserter(report_.edit_steps), &Timeline::Entry::step);
  if (for_film) {
    exposure_ = report_.ends_frame ? 0 : exposure + 1;
    film_clock_->tick(report_.ends_frame ? 1 : 0);
  }
  const std::scoped_lock lock(mutex_);
  fresh_ = true;
  stale_ = nudged_ || sought_.has_value();
  wake_();
}

}  // namespace throng
