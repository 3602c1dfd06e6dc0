// The choice between goals that weighs queues. A person expects to be through when both the walk and
// the people ahead are, at the best flow that the goal has shown so far.
//
// A goal costs max(t, n / Q) + t / 2 in s, where t (s) is the walk at free speed, n the number of people who
// are nearer to that goal and heading for it, and Q (1/s) its best flow.
#pragma once

#include "kernels/systems/walking/goals.hpp"

namespace throng {

/// Bins widen with distance: 0.5 m at 1 m, 5 m at 100 m.
THRONG_HD float queue_bin(float remaining) {
  return lesser(4 * std::sqrt(remaining), ExitLoad::kBins - 1.001F);
}

/// Runs over particles, and counts each walker under its goal, by the distance that it has left.
struct CountExitLoads {
  static constexpr const char* kLabel = "exit choice";
  static constexpr uint32_t kGrain = 1024;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index >= sim.active()) {
      return;
    }
    const Position position = sim.now.position[index];
    const CrowdRow& crowd = sim.crowds[position.tag.crowd()];
    const Walker walker = sim.now.walker[index];
    if (crowd.leg_count == 0 || walker.waiting() || position.tag.has(Tag::kDead)) {
      return;
    }
    if (const Leg& leg = sim.legs[crowd.first_leg + walker.leg()]; leg.choice_count > 0) {
      const uint32_t field = field_of(sim, leg, walker.choice);
      const float remaining = sim.navigation.way(field, vector_of<2>(position)).remaining;
      atomic_add(sim.exit_loads[field].heading_there[static_cast<int>(queue_bin(remaining))], 1);
    }
  }
};

/// Runs over fields: sums the people ahead at each distance, and updates the flow that the goal has shown.
struct SumExitLoads {
  static constexpr const char* kLabel = "exit choice";
  float seconds;

  THRONG_HD void operator()(const SimParams& sim, uint32_t field) const {
    if (sim.clock->halt != Halt::none) {
      return;
    }
    ExitLoad& queue = sim.exit_loads[field];
    uint32_t sum = 0;
    for (uint32_t bin = 0; bin < ExitLoad::kBins; ++bin) {
      queue.within[bin] = sum;
      sum += queue.heading_there[bin];
      queue.heading_there[bin] = 0;
    }
    const int64_t arrivals = sim.marks.tallies[sim.marks.zones[sim.navigation.zones_of(field)[0]].tally];
    constexpr float kMemory = 10;  // s
    const float flow = queue.best_flow > 0 ? static_cast<float>(arrivals - queue.arrivals) / seconds : 0;
    queue.arrivals = arrivals;
    queue.recent_flow += (flow - queue.recent_flow) * saturate(seconds / kMemory);
    constexpr float kOneDoor = 1.3F;  // 1/s; assumed until a goal has shown more
    queue.best_flow = greater(greater(queue.best_flow, queue.recent_flow), kOneDoor);
  }
};

/// Runs over particles. About every 10 s, a walker turns to another goal if that saves a fifth of the cost.
struct ChooseExit {
  static constexpr const char* kLabel = "exit choice";
  static constexpr uint32_t kGrain = 1024;
  float seconds;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index >= sim.active()) {
      return;
    }
    const Position position = sim.now.position[index];
    const CrowdRow& crowd = sim.crowds[position.tag.crowd()];
    Walker& walker = sim.now.walker[index];
    // People think again at different times, or all would turn to the same goal at once.
    constexpr float kSecondThoughts = 10;  // s
    if (crowd.leg_count == 0 || walker.waiting() || position.tag.has(Tag::kDead) ||
        random_unit(sim.seed, sim.now.velocity[index].id, Purpose::choice, sim.clock->step) >
            seconds / kSecondThoughts) {
      return;
    }
    const Leg& leg = sim.legs[crowd.first_leg + walker.leg()];
    if (leg.choice_count < 2) {
      return;
    }
    const auto expected_time = [&](uint32_t choice) {
      const uint32_t field = field_of(sim, leg, choice);
      const float remaining = sim.navigation.way(field, vector_of<2>(position)).remaining;
      const ExitLoad& queue = sim.exit_loads[field];
      const float bin = queue_bin(remaining);
      const int whole = static_cast<int>(bin);
      const float ahead =
          glm::mix(static_cast<float>(queue.within[whole]), static_cast<float>(queue.within[whole + 1]),
                   bin - static_cast<float>(whole));
      const float walk = remaining / greater(walker.speed(), 0.1F);
      return greater(walk, ahead / queue.best_flow) + 0.5F * walk;  // queueing is less tiring than a detour
    };
    float least = 0.8F * expected_time(walker.choice);  // a small gain is not worth a change
    for (uint32_t choice = 0; choice < leg.choice_count; ++choice) {
      if (const float time = expected_time(choice); time < least) {
        least = time;
        walker.choice = static_cast<uint8_t>(choice);
        walker.best = 0;
      }
    }
  }
};

}  // namespace throng
