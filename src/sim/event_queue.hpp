// The events that a run has yet to apply, by their next step.
#pragma once

#include <queue>

#include "scenario/settings.hpp"

namespace throng {

class EventQueue {
 public:
  EventQueue() = default;
  /// Those that act at `first_step` or later.
  EventQueue(Settings settings, uint64_t first_step);

  /// Whether it still holds after an edit that has led to these settings.
  [[nodiscard]] bool holds_for(const Settings& settings) const;

  /// UINT64_MAX if none is left.
  [[nodiscard]] uint64_t next_step() const { return due_.empty() ? UINT64_MAX : due_.top().first; }
  /// Takes out those that act at `step`, in the file's order. A ramp stays in for its next change.
  std::vector<Event> take(uint64_t step);

  /// Whether any that begins within the scenario's duration acts at `step` or later.
  [[nodiscard]] bool any_from(uint64_t step) const { return step < end_; }
  /// The same, of those that may add particles.
  [[nodiscard]] bool may_add_particles_from(uint64_t step) const { return step < end_of_adding_; }

 private:
  using Due = std::pair<uint64_t, size_t>;  ///< a step, and an index among the events

  Settings settings_;
  std::priority_queue<Due, std::vector<Due>, std::greater<>> due_;
  uint64_t end_ = 0;
  uint64_t end_of_adding_ = 0;
};

}  // namespace throng
