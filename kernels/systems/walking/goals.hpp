// Which goal a walker makes for, and whether it is getting there.
#pragma once

#include "kernels/step/sim_params.hpp"

namespace throng {

THRONG_HD uint32_t field_of(const SimParams& sim, const Leg& leg, Choice choice) {
  // In a snapshot of the first release, the family may be any number until the next route update.
  return sim.choices[leg.first_choice + glm::min<uint32_t>(choice.family, leg.choice_count - 1U)] +
         choice.offset;
}

THRONG_HD Preference preference_of(const SimParams& sim, uint32_t index) {
  return sim.now.person != nullptr ? sim.now.person[index].preference : Preference{};
}

/// For a body of this size, or of the class that the agenda has given it.
THRONG_HD Choice shortest_way(const Leg& leg, Tag tag, Preference preference) {
  const float bodies = leg.bodies;
  const auto body = static_cast<uint32_t>(
      bounded(preference.body > 0 ? static_cast<float>(preference.body - 1) : tag.size() * bodies, 0,
              positive(bodies - 1)));
  const uint32_t family = preference.option * leg.bodies + body;
  return {preference.option == 0 || family < leg.choice_count ? family : body, 0};
}

/// The shortest way, or without one the way to a door that is still shut.
THRONG_HD Choice first_way(const SimParams& sim, const Leg& leg, Tag tag, Preference preference, Vec2 point) {
  const Choice shortest = shortest_way(leg, tag, preference);
  const bool is_shut_in = sim.navigation.has_shut_doors && leg.choice_count > 0 &&
                          sim.navigation.way(field_of(sim, leg, shortest), point).remaining >= kFar;
  return is_shut_in ? shortest.with_offset(Choice::kThroughShutDoors) : shortest;
}

THRONG_HD bool leads_to_shut_door(const SimParams& sim, Choice choice) {
  return sim.navigation.has_shut_doors && choice.offset == Choice::kThroughShutDoors;
}

/// Less than this, in m, is no progress. A crowd that presses along a direction into a wall churns that much.
THRONG_HD float least_progress(const Leg& leg) { return leg.choice_count == 0 ? 1.5F : 0.25F; }

/// Whether a walker has got nowhere for the stall time, though walking freely it would have.
THRONG_HD bool is_stuck(const SimParams& sim, const CrowdRow& crowd, Walker walker, Vec2 point) {
  if (walker.idle < sim.stuck_updates || !crowd.has_way_for(walker)) {
    return false;
  }
  const Leg& leg = sim.legs[crowd.first_leg + glm::min(walker.leg(), crowd.last_leg_of(walker))];
  // The way to a zone is already longer on slow ground.
  const float speed =
      walker.speed() *
      (leg.choice_count == 0 ? sim.footing_at(point, leg.direction, crowd.walk.speed.mean).factor : 1);
  const float seconds = static_cast<float>(walker.idle - 1) * sim.route_update_seconds - crowd.walk.relaxation;
  return walker.best == kLost || speed == 0 || speed * seconds >= 2 * least_progress(leg);
}

/// Whether a particle keeps a run going, and whether it counts as stuck. Someone who has only just lost their
/// way is both.
struct WalkerStatus {
  bool is_busy = false;
  bool is_stuck = false;
};

THRONG_HD WalkerStatus status_of(const SimParams& sim, uint32_t index, Position position, Walker walker) {
  const CrowdRow& crowd = sim.crowds[position.tag.crowd()];
  if (position.tag.has(Tag::kDead)) {
    return {};
  }
  if (sim.now.steering != nullptr && sim.now.steering[index].is_set()) {
    return {.is_busy = true};
  }
  if (!crowd.walk.enabled || !crowd.has_way_for(walker)) {
    return {};
  }
  const bool stuck = is_stuck(sim, crowd, walker, vector_of<2>(position));
  return {!stuck, stuck || walker.best == kLost};
}

}  // namespace throng
