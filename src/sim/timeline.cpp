#include "sim/timeline.hpp"

#include <fmt/format.h>

#include <numeric>

#include "sim/stopwatch.hpp"

namespace throng {

bool Timeline::is_outside_time(const Edit& edit) {
  return edit.path == "duration" || edit.path == "name" || edit.path == "description" ||
         (edit.path.starts_with("view") && edit.path != "view.side_by_side");
}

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

void Timeline::replay_due() {
  for (; applied_ < log_.size() && log_[applied_].step == simulation_->step(); ++applied_) {
    simulation_->apply({log_[applied_].edit});
  }
}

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
    simulation_->restore(checkpoint.snapshot);
    applied_ = checkpoint.applied;
    replay_due();
  }
}

void Timeline::edit(const Edit& edit) {
  if (is_outside_time(edit)) {
    start_ = start_.edited({edit});
  } else if (simulation_->step() == 0 || !is_live(edit) || edit.path.starts_with("events")) {
    start_from(with_edits_so_far().edited({edit}));
  } else {
    simulation_->apply({edit});
    log_.resize(applied_++);
    log_.push_back({simulation_->step(), edit});
    horizon_ = simulation_->step();
    std::erase_if(checkpoints_,
                  [&](const Checkpoint& checkpoint) { return checkpoint.snapshot.clock.step > horizon_; });
  }
}

bool Timeline::switch_to(const Branch& branch) {
  if (branch.start != starts_) {
    return false;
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
  simulation_->restore(checkpoints_.back().snapshot);
  applied_ = checkpoints_.back().applied;
  replay_due();
  return true;
}

void Timeline::restart() { start_from(with_edits_so_far()); }

Scenario Timeline::with_edits_so_far() const {
  std::vector<Edit> edits;
  for (const Entry& entry : std::span(log_).first(applied_)) {
    edits.push_back(entry.edit);
  }
  return start_.edited(edits);
}

void Timeline::start_from(const Scenario& scenario) {
  if (first_step() == 0) {  // a snapshot's scenario has had its events already
    scenario.check_events();
  }
  simulation_->restart(scenario);
  start_ = scenario;
  ++starts_;
  log_.clear();
  checkpoints_.clear();
  applied_ = 0;
  horizon_ = 0;
  keep_checkpoint();
}

void Timeline::move_to_cpu() {
  backend_.kind = "cpu";
  simulation_ = std::make_unique<Simulation>(checkpoints_.back().snapshot, backend_.make());
  applied_ = checkpoints_.back().applied;
  replay_due();
}

Scenario Timeline::script() const {
  if (log_.empty()) {
    return start_;
  }
  Json events = start_.document().value("events", Json::array());
  for (const Entry& entry : log_) {
    const double at = static_cast<double>(entry.step) * start_.settings().time_step;
    events.push_back(
        {{"at", Json::parse(fmt::format("{:.13g}", at))}, {"set", entry.edit.path}, {"to", entry.edit.value}});
  }
  return start_.edited({{"events", events}});
}

}  // namespace throng
