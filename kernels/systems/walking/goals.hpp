// Which goal a walker makes for, and whether it is getting there.
#pragma once

#include "kernels/step/sim_params.hpp"

namespace throng {

/// The navigation field that leads to one of a leg's choices.
THRONG_HD uint32_t field_of(const SimParams& sim, const Leg& leg, uint32_t choice) {
  return sim.choices[leg.first_choice + choice];
}

/// The choice with the shortest way from `point`.
THRONG_HD uint8_t nearest_choice(const SimParams& sim, const Leg& leg, Vec2 point) {
  uint32_t nearest = 0;
  float least = kFar;
  THRONG_NO_UNROLL
  for (uint32_t choice = 0; leg.choice_count > 1 && choice < leg.choice_count; ++choice) {
    const float remaining = sim.navigation.way(field_of(sim, leg, choice), point).remaining;
    if (remaining < least) {
      least = remaining;
      nearest = choice;
    }
  }
  return static_cast<uint8_t>(nearest);
}

/// Less than this, in m, is no progress. A crowd that presses along a direction into a wall churns that much.
THRONG_HD float least_progress(const Leg& leg) { return leg.choice_count == 0 ? 1.5F : 0.25F; }

/// Whether a walker has got nowhere for the stall time, though walking freely it would have.
THRONG_HD bool is_stuck(const SimParams& sim, const CrowdRow& crowd, Walker walker, Vec2 point) {
  if (walker.idle < sim.stuck_updates || crowd.leg_count == 0) {
    return false;
  }
  const Leg& leg = sim.legs[crowd.first_leg + glm::min(walker.leg(), crowd.leg_count - 1)];
  // The way to a zone is already longer on slow ground.
  const float speed =
      walker.speed() *
      (leg.choice_count == 0 ? sim.marks.speed_factor(point, leg.direction, crowd.walk.speed.mean) : 1);
  const float seconds = static_cast<float>(walker.idle - 1) * sim.route_update_seconds - crowd.walk.relaxation;
  return walker.best == kLost || speed == 0 || speed * seconds >= 2 * least_progress(leg);
}

}  // namespace throng
