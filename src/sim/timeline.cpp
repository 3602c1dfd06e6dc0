#include "sim/timeline.hpp"

#include <fmt/format.h>

#include <numeric>

#include "base/stopwatch.hpp"
#include "kernels/backend/cpu/host_limits.hpp"
#include "scenario/events.hpp"
#include "scenario/renaming.hpp"

namespace throng {
namespace {

bool has_event_for_duration(const Settings& settings) {
  return std::ranges::count(settings.events, "duration", &Event::set) > 0;
}

/// A run does not end early while events are due within its duration, so that much of it does reach the steps.
bool duration_matters(const Settings& before, const Settings& after) {
  return before.duration != after.duration &&
         (has_event_for_duration(before) || std::ranges::any_of(before.events, [&](const Event& event) {
            return (event.at <= before.duration) != (event.at <= after.duration);
          }));
}

}  // namespace

bool Timeline::is_outside_time(const Edit& edit) {
  return edit.path == "duration" || edit.path == "name" || edit.path == "description" ||
         (edit.path.starts_with("view") && edit.path != "view.side_by_side");
}

size_t Timeline::usual_budget() { return std::min(size_t{1} << 30U, usable_memory() / 4); }

Timeline::Timeline(const Scenario& scenario, BackendChoice backend, size_t budget)
    : backend_(std::move(backend)),
      start_(scenario),
      simulation_(std::make_unique<Simulation>(scenario, backend_.make())),
      budget_(budget) {
  keep_checkpoint();
}

Timeline::Timeline(const Snapshot& snapshot, BackendChoice backend)
    : backend_(std::move(backend)),
      start_(snapshot.scenario),
      origin_(std::make_shared<const Snapshot>(snapshot)),
      simulation_(std::make_unique<Simulation>(snapshot, backend_.make())),
      horizon_(snapshot.clock.step) {
  keep_checkpoint();
}

void Timeline::advance(uint64_t steps) {
  const uint64_t end = simulation_->step() + steps;
  while (simulation_->step() < end && !simulation_->halted()) {
    const Stopwatch clock;
    simulation_->advance(std::min(end, applied_ < log_.size() ? log_[applied_].step : end) -
                         simulation_->step());
    work_ += clock.seconds();
    replay_due();
  }
  // Often enough to scrub smoothly, and never costing more than a twentieth of the time.
  if (work_ > std::max(0.1, 20 * checkpoint_cost_) &&
      simulation_->step() > checkpoints_.back().snapshot.clock.step) {
    keep_checkpoint();
  }
  horizon_ = std::max(horizon_, simulation_->step());
}

/// Makes the logged edits of the present step, so that a run that was rewound repeats itself.
void Timeline::replay_due() {
  for (; applied_ < log_.size() && log_[applied_].step == simulation_->step(); ++applied_) {
    simulation_->apply({log_[applied_].edit});
  }
}

/// Adds the present state, and thins out the earlier ones until they fit the budget. The first always stays.
void Timeline::keep_checkpoint() {
  const Stopwatch clock;
  Snapshot snapshot = simulation_->snapshot();
  const size_t bytes = snapshot.bytes();
  checkpoints_.push_back({std::move(snapshot), applied_, bytes});
  checkpoint_cost_ = clock.seconds();
  work_ = 0;
  constexpr size_t kMostCheckpoints = 256;
  while (checkpoints_.size() > 1 && (checkpoints_.size() > kMostCheckpoints ||
                                     checkpoint_bytes() - checkpoints_.front().bytes > budget_)) {
    // The one whose loss leaves the smallest gap goes.
    const auto gap = [&](size_t index) {
      return checkpoints_[index + 1].snapshot.clock.step - checkpoints_[index - 1].snapshot.clock.step;
    };
    size_t spare = 1;
    for (size_t index = 2; index + 1 < checkpoints_.size(); ++index) {
      spare = gap(index) < gap(spare) ? index : spare;
    }
    checkpoints_.erase(checkpoints_.begin() + static_cast<std::ptrdiff_t>(spare));
  }
}

size_t Timeline::checkpoint_bytes() const {
  return std::transform_reduce(checkpoints_.begin(), checkpoints_.end(), size_t{0}, std::plus(),
                               [](const Checkpoint& checkpoint) { return checkpoint.bytes; });
}

void Timeline::rewind_towards(uint64_t step) {
  const auto later =
      std::ranges::upper_bound(checkpoints_, std::max(step, first_step()), {},
                               [](const Checkpoint& checkpoint) { return checkpoint.snapshot.clock.step; });
  const Checkpoint& checkpoint = *std::prev(later);
  if (step < simulation_->step() || checkpoint.snapshot.clock.step > simulation_->step()) {
    restore(checkpoint.snapshot);
    applied_ = checkpoint.applied;
    replay_due();
  }
}

bool Timeline::starts_again(const Edit& edit) const {
  const Scenario& now = simulation_->scenario();
  return !is_outside_time(edit) && (edit.path.starts_with("events") || !is_live(edit) ||
                                    renames_key(now, edit) || renames_in_events(now, edit));
}

/// The logged edits keep their times, as events after the scenario's own.
Scenario Timeline::script_with(Edit edit) const {
  const Scenario whole = script();
  if (!edit.path.starts_with("events")) {
    return without_spoilt_events(edited_with_references(whole, edit));
  }
  const size_t count = whole.settings().events.size();
  if (edit.path == fmt::format("events.{}", start_.settings().events.size())) {
    edit.path = fmt::format("events.{}", count);
  } else if (edit.path == "events") {
    std::ranges::for_each(log_, [&](const Entry& entry) { edit.value.push_back(event_of(entry)); });
  }
  // A bad event is refused, unless others were spoilt before it.
  const Scenario changed = whole.edited({edit});
  return without_spoilt_events(whole).settings().events.size() < count ? without_spoilt_events(changed)
                                                                       : changed;
}

std::optional<uint64_t> Timeline::edit(const Edit& edit) {
  if (is_outside_time(edit)) {
    Branch changed = branch();
    changed.start = start_.edited({edit});
    changed.start_number =
        duration_matters(start_.settings(), changed.start.settings()) ? ++starts_ : start_number_;
    return switch_to(changed);
  }
  if (starts_again(edit)) {
    start_from(script_with(edit));
  } else if (simulation_->step() == 0) {
    start_from(without_spoilt_events(edited_with_references(with_edits_so_far(), edit)));
  } else {
    simulation_->apply({edit});
    log_.resize(applied_);
    ++applied_;
    log_.push_back({simulation_->step(), edit});
    horizon_ = simulation_->step();
    std::erase_if(checkpoints_,
                  [&](const Checkpoint& checkpoint) { return checkpoint.snapshot.clock.step > horizon_; });
  }
  return std::nullopt;
}

std::optional<uint64_t> Timeline::switch_to(const Branch& branch) {
  if (branch.start_number != start_number_) {
    begin_again(branch.start, branch.origin);
    start_number_ = branch.start_number;
  } else {
    start_ = branch.start.with_latest_behaviours();
    if (branch.log == log_) {
      return std::nullopt;
    }
  }
  const auto [own, theirs] = std::ranges::mismatch(log_, branch.log);
  const auto shared = static_cast<size_t>(own - log_.begin());
  const uint64_t parting = std::min({own != log_.end() ? own->step : horizon_,
                                     theirs != branch.log.end() ? theirs->step : horizon_, branch.step});
  while (checkpoints_.back().applied > shared ||
         checkpoints_.back().snapshot.clock.step > std::max(parting, first_step())) {
    checkpoints_.pop_back();
  }
  log_ = branch.log;
  horizon_ = branch.step;
  restore(checkpoints_.back().snapshot);
  applied_ = checkpoints_.back().applied;
  replay_due();
  return branch.step;
}

void Timeline::restart() { start_from(without_spoilt_events(with_edits_so_far())); }

/// An edit of something that only an event brings about becomes an event itself.
Scenario Timeline::with_edits_so_far() const {
  Scenario scenario = start_;
  for (size_t index = 0; index < applied_; ++index) {
    const Entry& entry = log_[index];
    if (index + 1 < applied_ && log_[index + 1].edit.path == entry.edit.path && !entry.edit.value.is_null() &&
        !log_[index + 1].edit.value.is_null()) {
      continue;  // one of many in a drag
    }
    try {
      scenario = edited_with_references(scenario, entry.edit);
    } catch (const InputError&) {
      scenario =
          scenario.edited({{fmt::format("events.{}", scenario.settings().events.size()), event_of(entry)}});
    }
  }
  return scenario;
}

Json Timeline::event_of(const Entry& entry) const {
  const double at = static_cast<double>(entry.step) * start_.settings().time_step;
  return {{"at", tidy(at, 13)}, {"set", entry.edit.path}, {"to", entry.edit.value}};
}

/// Begins a new run at step 0. Its new start number tells branches that their checkpoints are gone.
void Timeline::start_from(const Scenario& scenario) {
  scenario.check_events();
  begin_again(scenario, nullptr);
  start_number_ = ++starts_;
}

/// Drops the log and the checkpoints, and goes to `origin`, or to step 0 if that is null.
void Timeline::begin_again(const Scenario& scenario, std::shared_ptr<const Snapshot> origin) {
  if (origin) {
    Snapshot first = *origin;
    first.scenario = scenario;
    restore(first);
  } else {
    simulation_->restart(scenario.with_latest_behaviours());
  }
  start_ = scenario.with_latest_behaviours();
  origin_ = std::move(origin);
  log_.clear();
  checkpoints_.clear();
  applied_ = 0;
  horizon_ = simulation_->step();
  keep_checkpoint();
}

/// An edit of the duration changes only the start, so that has the last word unless an event sets it.
uint64_t Timeline::last_step() const {
  const Settings& settings = start_.settings();
  return has_event_for_duration(settings) ? simulation_->last_step() : settings.step_at(settings.duration);
}

Snapshot Timeline::snapshot() const {
  Snapshot snapshot = simulation_->snapshot();
  if (!has_event_for_duration(start_.settings())) {
    snapshot.scenario = snapshot.scenario.edited({{"duration", start_.settings().duration}});
  }
  return snapshot;
}

void Timeline::reload_behaviours() {
  if (start_.has_latest_behaviours() && simulation_->scenario().has_latest_behaviours()) {
    return;
  }
  if (simulation_->step() == 0 && log_.empty() && !origin_) {
    start_from(start_);
    return;
  }
  const Scenario start = start_.with_latest_behaviours();
  simulation_->reload_behaviours();
  start_ = start;
  horizon_ = simulation_->step();
  while (checkpoints_.size() > 1 && checkpoints_.back().snapshot.clock.step >= horizon_) {
    checkpoints_.pop_back();
  }
  keep_checkpoint();
}

void Timeline::restore(const Snapshot& snapshot) {
  if (snapshot.scenario.has_latest_behaviours()) {
    simulation_->restore(snapshot);
  } else {
    simulation_->restore(snapshot.with_latest_behaviours());
  }
}

void Timeline::move_to_cpu() {
  backend_.kind = "cpu";
  simulation_ =
      std::make_unique<Simulation>(checkpoints_.back().snapshot.with_latest_behaviours(), backend_.make());
  applied_ = checkpoints_.back().applied;
  replay_due();
}

Scenario Timeline::script() const {
  if (log_.empty()) {
    return start_;
  }
  Json events = start_.document().value("events", Json::array());
  std::ranges::for_each(log_, [&](const Entry& entry) { events.push_back(event_of(entry)); });
  return start_.edited({{"events", events}});
}

}  // namespace throng
