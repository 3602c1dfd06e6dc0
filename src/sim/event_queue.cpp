#include "sim/event_queue.hpp"

#include "scenario/events.hpp"

namespace throng {

EventQueue::EventQueue(Settings settings, uint64_t first_step) : settings_(std::move(settings)) {
  for (size_t index = 0; index < settings_.events.size(); ++index) {
    const Event& event = settings_.events[index];
    if (const uint64_t step = next_step_of(event, settings_, first_step); step != UINT64_MAX) {
      due_.emplace(step, index);
    }
    if (event.at <= settings_.duration) {
      const uint64_t end = settings_.step_at(event.at.value_or(0) + event.over) + 1;
      end_ = std::max(end_, end);
      end_of_adding_ = std::max(end_of_adding_, may_add_particles(event) ? end : 0);
    }
  }
}

bool EventQueue::holds_for(const Settings& settings) const {
  return settings.events.same_as(settings_.events) && settings.duration == settings_.duration;
}

std::vector<Event> EventQueue::take(uint64_t step) {
  std::vector<Event> taken;
  while (next_step() <= step) {
    const size_t index = due_.top().second;
    due_.pop();
    const Event& event = taken.emplace_back(settings_.events[index]);
    if (const uint64_t next = next_step_of(event, settings_, step + 1); next != UINT64_MAX) {
      due_.emplace(next, index);
    }
  }
  return taken;
}

}  // namespace throng
