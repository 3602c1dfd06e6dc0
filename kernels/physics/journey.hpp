// Where a walker is going: a first wait, then legs, each to a goal or along a direction.
#pragma once

#include "kernels/core/particle.hpp"
#include "kernels/core/random.hpp"
#include "kernels/physics/leaving.hpp"
#include "kernels/physics/signal.hpp"

namespace throng {

struct Leg {
  static constexpr uint32_t kMost = 127;
  static constexpr uint32_t kMostChoices = 255;
  uint32_t first_choice;  ///< in SimParams::choices, which holds field indices
  uint32_t choice_count;  ///< 0 for a leg along `direction`
  Vec2 direction;
  Distribution wait;  ///< s, on arrival
};

/// All zero for someone who has just appeared.
struct alignas(16) Walker {
  static constexpr float kUnits = 4096;
  uint16_t speed_units;
  std::int16_t swerve_units;
  uint8_t stage;  ///< 2k: waiting before leg k; 2k + 1: on leg k
  uint8_t choice;
  uint16_t idle;    ///< reviews since it last got anywhere
  uint32_t waited;  ///< steps
  float best;       ///< m; the least remaining way so far, or 0 if not yet known

  /// m/s, with nobody ahead.
  [[nodiscard]] THRONG_HD float speed() const { return static_cast<float>(speed_units) / kUnits; }
  /// The tangent of the angle by which it keeps left of the shortest way.
  [[nodiscard]] THRONG_HD float swerve() const { return static_cast<float>(swerve_units) / kUnits; }
  THRONG_HD void set_speed(float value) { speed_units = static_cast<uint16_t>(std::lround(value * kUnits)); }
  THRONG_HD void set_swerve(float value) { swerve_units = static_cast<std::int16_t>(value * kUnits); }
  [[nodiscard]] THRONG_HD bool waiting() const { return stage % 2 == 0; }
  [[nodiscard]] THRONG_HD uint32_t leg() const { return stage / 2U; }

  /// Someone who has left and is past the exit is at stage 0, with the metres walked since in `best`.
  THRONG_HD void pass_exit() { *this = {speed_units, 0, 0, 0, 0, 0, 0}; }
  [[nodiscard]] THRONG_HD bool is_past_exit() const { return stage == 0; }
};

template <class Sim>
THRONG_HD uint32_t field_of(const Sim& sim, const Leg& leg, uint32_t choice) {
  return sim.choices[leg.first_choice + choice];
}

template <class Sim>
THRONG_HD uint8_t nearest_choice(const Sim& sim, const Leg& leg, Vec2 point) {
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

struct Intent {
  Vec2 direction{0.0F};
  float pace = 1;          ///< share of the free speed
  bool near_goal = false;  ///< then a wall ahead does not put it off
  bool blind = false;      ///< it follows a direction, which may lead nowhere
  bool at_exit = false;
  bool leaves = false;    ///< at once, without walking on
  uint32_t exit = kNone;  ///< the zone by which it leaves now
};

/// Lets a waiting walker's time pass, and starts its next leg when that is up.
template <class Body>
THRONG_HD Intent wait(const Body& self, Walker& walker) {
  const auto& sim = self.sim;
  const Leg* legs = &sim.legs[self.crowd.first_leg];
  const uint32_t next = walker.leg();
  if (next == 0 && is_asleep(self)) {
    return {};
  }
  const Distribution& duration = next == 0 ? self.crowd.walk.delay : legs[next - 1].wait;
  if (static_cast<float>(walker.waited) * static_cast<float>(sim.time_step) >=
      self.draw(duration, Purpose::wait, next)) {
    if (next == self.crowd.leg_count) {
      return {.leaves = true};
    }
    ++walker.stage;
    walker.waited = 0;
    walker.best = 0;
    walker.set_swerve(0);
    walker.choice = nearest_choice(sim, legs[next], self.position);
    return {};
  }
  walker.waited += sim.clock->substep + 1 == sim.substeps ? 1 : 0;
  if (next == 0) {
    return {};
  }
  // Stroll further in, to leave room for those who follow.
  const uint32_t field = field_of(sim, legs[next - 1], walker.choice);
  const uint32_t zone = sim.navigation.sight(field, self.position, 1, sim.marks, self.walls).zone;
  if (zone == kNone) {
    return {};
  }
  const Vec2 inward = sim.marks.zones[zone].centre - self.position;
  return {.direction = direction_of(inward), .pace = 0.4F * saturate(glm::length(inward) - 0.5F)};
}

/// Aims at a zone of the goal that is within `range`. Returns the one that the walker has reached, or kNone.
template <class Body>
THRONG_HD uint32_t close_in(const Body& self, uint32_t field, float range, Intent& intent) {
  const GoalSighting goal = self.sim.navigation.sight(field, self.position, range, self.sim.marks, self.walls);
  if (goal.zone == kNone) {
    return kNone;
  }
  // No centre gets into a thin zone along a wall, so there it is enough to touch both.
  const float touch = self.radius + 0.05F;
  bool wall_ahead = false;
  self.for_each_wall(touch,
                     [&](float, Vec2 away) { wall_ahead |= glm::dot(away, direction_of(goal.way)) < -0.7F; });
  if (length_squared(goal.way) <= (wall_ahead ? square(touch) : 0.0F)) {
    return goal.zone;
  }
  intent.direction = direction_of(goal.way);
  intent.near_goal = true;
  return kNone;
}

/// The last few metres to an exit. Advance sees to those who cross a threshold.
template <class Body>
THRONG_HD void approach_exit(const Body& self, Walker& walker, uint32_t field, Way way, float range,
                             Intent& intent) {
  const bool at_threshold = face_threshold(self, field, intent.direction);
  // Someone who walks freely into the zone has no queue to wait for, and has left then.
  if (way.remaining < 0.8F * kExitRange && glm::dot(self.velocity, intent.direction) > 0.8F * walker.speed()) {
    intent.exit = exit_drawn_at(self.sim, field, self.position);
  }
  if (at_threshold) {
    // The field ends here, so only speed shows progress: 0.25 m in the two seconds that would make one wedged.
    walker.idle = way.remaining < 0.5F && glm::dot(self.velocity, intent.direction) > 0.125F ? 0 : walker.idle;
    return;
  }
  if (way.remaining > 2 * range) {
    return;
  }
  if (const uint32_t zone = close_in(self, field, range, intent); zone != kNone) {
    intent.exit = zone;
    intent.direction = unpack_pair(self.stored_velocity.z);
    intent.leaves = length_squared(intent.direction) == 0;
    walker.pass_exit();
  }
}

/// One substep of someone who is past the exit.
template <class Body>
THRONG_HD Intent walk_on(const Body& self, Walker& walker) {
  const auto& sim = self.sim;
  const Vec2 heading = unpack_pair(self.stored_velocity.z);
  walker.best += glm::dot(self.velocity, heading) * sim.substep;
  ++walker.waited;
  // Nobody stands in the way for long, unless a flow limit may be the cause.
  const float most_seconds =
      !sim.marks.turnstiles.empty() && sim.marks.apply_to_leavers(self.position) ? 600 : 20;
  return {.direction = heading,
          .blind = true,
          .at_exit = self.is_at_exit() && !faces_wall(self, heading),
          .leaves = walker.best > kWalkOn || static_cast<float>(walker.waited) * sim.substep > most_seconds};
}

/// Moves the journey on by one substep and says where the walker wants to go.
template <class Body>
THRONG_HD Intent travel(const Body& self, Walker& walker) {
  const auto& sim = self.sim;
  if (self.has_left() && walker.is_past_exit()) {
    return walk_on(self, walker);
  }
  if (self.crowd.leg_count == 0) {
    return {};
  }
  if (walker.waiting()) {
    const Intent intent = wait(self, walker);
    if (walker.waiting()) {
      return intent;
    }
  }
  const Leg& leg = sim.legs[self.crowd.first_leg + walker.leg()];
  if (leg.choice_count == 0) {
    return {.direction = leg.direction, .blind = true};
  }
  const Navigation& navigation = sim.navigation;
  const uint32_t field = field_of(sim, leg, walker.choice);
  const Way way = navigation.way(field, self.position);
  const float range =
      greater(1.5F * navigation.spacing(navigation.tile(navigation.tile_at(self.position))), kGoalSight);
  Intent intent{.direction = way.direction};
  if (way.remaining > 2 * range) {
    intent.direction = direction_of(way.direction + walker.swerve() * left_of(way.direction));
  }
  const auto is_last = [&] { return walker.leg() + 1 == self.crowd.leg_count && leg.wait.max == 0; };
  if (Body::may(feature::kExits) && is_last()) {
    // The field stops just short of the world's edge, where a threshold may lie.
    const bool is_off_field = self.is_at_exit() && way.remaining >= kFar;
    intent.at_exit = is_off_field ? face_threshold(self, field, intent.direction)
                                  : way.remaining <= greater(2 * range, kExitRange);
    if (self.is_at_exit() && intent.at_exit && !is_off_field) {
      approach_exit(self, walker, field, way, range, intent);
    }
    return intent;
  }
  if (way.remaining > 2 * range) {
    return intent;
  }
  if (const uint32_t zone = close_in(self, field, range, intent); zone != kNone && !is_last()) {
    atomic_add(sim.marks.tallies[sim.marks.zones[zone].tally], 1);
    ++walker.stage;
    walker.idle = 0;
  }
  return intent;
}

}  // namespace throng
