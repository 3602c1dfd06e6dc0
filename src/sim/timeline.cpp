#include "sim/timeline.hpp"

#include <fmt/format.h>

#include <numeric>

#include "base/stopwatch.hpp"
#include "kernels/backend/cpu/host_limits.hpp"
#include "scenario/cues.hpp"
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

Json event_of(const Timeline::Entry& entry, const Settings& settings) {
  return {{"at", tidy(static_cast<double>(entry.step) * settings.time_step, 13)},
          {"set", entry.edit.path},
          {"to", entry.edit.value}};
}

}  // namespace

bool Timeline::is_outside_time(const Edit& edit) {
  return edit.path == "duration" || edit.path == "name" || edit.path == "description" || edit.path == "hint" ||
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

std::optional<uint64_t> Timeline::watch(const View& view) {
  const double before = simulation_->watching().trails;
  simulation_->watch(view);
  const uint64_t step = simulation_->step();
  if (view.trails == before || view.trails == 0 || step == first_step()) {
    return std::nullopt;
  }
  rewind_towards(step - 1);
  return step;
}

/// Makes the logged edits of the present step, so that a run that was rewound repeats itself.
void Timeline::replay_due() {
  for (; applied_ < log_.size() && log_[applied_].step == simulation_->step(); ++applied_) {
    simulation_->apply({log_[applied_].edit});
  }
}

/// It thins out the earlier ones until they fit the budget. The first always stays.
void Timeline::keep_checkpoint() {
  if (!checkpoints_.empty() && checkpoints_.back().snapshot.clock.step > simulation_->step()) {
    return;
  }
  const Stopwatch clock;
  Snapshot snapshot = simulation_->snapshot();
  const size_t bytes = snapshot.bytes();
  checkpoints_.push_back({std::move(snapshot), applied_, bytes, simulation_->watching().trails});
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
  const auto last_by = [&](uint64_t until) {
    return std::prev(
        std::ranges::upper_bound(checkpoints_, std::max(until, first_step()), {},
                                 [](const Checkpoint& checkpoint) { return checkpoint.snapshot.clock.step; }));
  };
  // One that lacks the trails will do only if there is time to draw them.
  const double trails = simulation_->watching().trails;
  const uint64_t lead = last_by(step)->trails != trails ? start_.settings().step_at(2 * trails) : 0;
  const Checkpoint& checkpoint = *last_by(step - std::min(step, lead));
  if (step < simulation_->step() || checkpoint.snapshot.clock.step > simulation_->step()) {
    restore(checkpoint.snapshot);
    applied_ = checkpoint.applied;
    replay_due();
  }
}

bool Timeline::starts_again(const Edit& edit) const {
  const Scenario& now = simulation_->scenario();
  if (is_cue(edit)) {
    // What lies before a snapshot cannot be redone from it.
    const std::optional<Branch> changed = origin_ ? with_cue(edit) : std::nullopt;
    return changed && step_where_it_parts(*changed).value_or(0) < first_step();
  }
  const auto is_unit = [&](const std::string& name) {
    return edit.path == "crowds." + name + ".name" && now.settings().is_unit(now.settings().crowd_index(name));
  };
  return !is_outside_time(edit) &&
         (!is_live(edit) || renames_key(now, edit) || renames_in_events(now, edit) ||
          (edit.path.ends_with(".name") && std::ranges::any_of(now.settings().crowd_names(), is_unit)));
}

bool Timeline::is_cue(const Edit& edit) const {
  return edit.path.starts_with("events") || orders_holding(simulation_->scenario().settings(), edit.path);
}

/// Orders change wherever their present list comes from: the start, or an event or a live edit that has set the
/// whole crowd. Nothing if it comes from none of those.
std::optional<Timeline::Branch> Timeline::with_cue(const Edit& edit) const {
  Branch changed = branch();
  if (edit.path.starts_with("events")) {
    // A bad event is refused, unless others were spoilt before it.
    const bool is_spoilt =
        without_spoilt_events(script()).settings().events.size() < script().settings().events.size();
    changed.start = start_.edited({edit});
    if (!is_spoilt) {
      changed.script().check_events();
    }
    return changed;
  }
  const Scenario& now = simulation_->scenario();
  const std::string path = *orders_holding(now.settings(), edit.path);
  const Json from = value_at(scenario_spec(), now.parts(), path);
  Json to = value_at(scenario_spec(), now.edited({edit}).parts(), path);
  to = to.empty() ? Json() : to;
  std::vector<Edit> edits;
  if (orders_holding(start_.settings(), path) && value_at(scenario_spec(), start_.parts(), path) == from) {
    edits.push_back({path, to});
  }
  for (size_t index = 0; index < start_.settings().events.size(); ++index) {
    if (Edit held{start_.settings().events[index].set, start_.settings().events[index].to};
        replace_orders_in(held, path, from, to)) {
      edits.push_back({fmt::format("events.{}.to", index), held.value});
    }
  }
  bool is_logged = false;
  for (Entry& entry : changed.log) {
    is_logged = replace_orders_in(entry.edit, path, from, to) || is_logged;
  }
  try {
    changed.start = start_.edited(edits);
  } catch (const InputError&) {
    return std::nullopt;  // it names a crowd that only comes later
  }
  return is_logged || !edits.empty() ? std::optional(changed) : std::nullopt;
}

/// Of a branch with another start. Nothing if no checkpoint holds for it.
std::optional<uint64_t> Timeline::step_where_it_parts(const Branch& branch) const {
  if (branch.origin != origin_ || duration_matters(start_.settings(), branch.start.settings())) {
    return std::nullopt;
  }
  std::optional<uint64_t> step = step_where_cues_part(start_, branch.start);
  for (const Entry& entry : log_) {
    const std::string& path = entry.edit.path;
    const bool sets_orders =
        path.starts_with("crowds") && (std::ranges::count(path, '.') < 2 || path.ends_with(".name") ||
                                       path.find(".orders") != std::string::npos);
    step = step && sets_orders ? std::min(*step, entry.step) : step;
  }
  return step;
}

/// Keeps the checkpoints before that step, and gives them the cues of another start.
void Timeline::keep_past(const Scenario& start, uint64_t until) {
  size_t kept = 1;
  while (kept < checkpoints_.size() && checkpoints_[kept].snapshot.clock.step < until &&
         checkpoints_[kept].snapshot.clock.halt == Halt::none) {
    ++kept;
  }
  // Checkpoints between which nothing was edited share their scenario.
  std::vector<Scenario> scenarios;
  for (size_t index = 0; index < kept; ++index) {
    const Scenario& own = checkpoints_[index].snapshot.scenario;
    const bool is_same = index > 0 && own.parts().same_as(checkpoints_[index - 1].snapshot.scenario.parts());
    scenarios.push_back(is_same ? scenarios.back() : with_cues_of(own, start_, start));
  }
  checkpoints_.erase(checkpoints_.begin() + static_cast<std::ptrdiff_t>(kept), checkpoints_.end());
  for (size_t index = 0; index < kept; ++index) {
    checkpoints_[index].snapshot.scenario = std::move(scenarios[index]);
  }
}

std::optional<uint64_t> Timeline::edit(const Edit& edit) {
  if (is_outside_time(edit)) {
    Branch changed = branch();
    changed.start = start_.edited({edit});
    changed.start_number =
        duration_matters(start_.settings(), changed.start.settings()) ? ++starts_ : start_number_;
    return switch_to(changed);
  }
  if (std::optional<Branch> changed = is_cue(edit) ? with_cue(edit) : std::nullopt) {
    if (starts_again(edit)) {
      start_from(changed->script());
      return std::nullopt;
    }
    if (!origin_) {
      simulation_->check_start(changed->start);
    }
    changed->start_number = ++starts_;
    return switch_to(*changed);
  }
  if (starts_again(edit)) {
    // The logged edits keep their times, as events after the scenario's own.
    start_from(without_spoilt_events(edited_with_references(script(), edit)));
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
    if (const std::optional<uint64_t> step = step_where_it_parts(branch); step >= first_step()) {
      keep_past(branch.start, *step);
      start_ = branch.start.with_latest_behaviours();
    } else {
      begin_again(branch.start, branch.origin);
    }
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
      scenario = scenario.edited({{fmt::format("events.{}", scenario.settings().events.size()),
                                   event_of(entry, scenario.settings())}});
    }
  }
  return scenario;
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

Scenario Timeline::Branch::script() const {
  if (log.empty()) {
    return start;
  }
  Json events = start.document().value("events", Json::array());
  std::ranges::for_each(log, [&](const Entry& entry) { events.push_back(event_of(entry, start.settings())); });
  return start.edited({{"events", events}});
}

}  // namespace throng
