// Where a walker is going: a first wait, then legs, each to a goal or along a direction.
#pragma once

#include "kernels/systems/walking/goals.hpp"
#include "kernels/systems/walking/leaving.hpp"

namespace throng {

/// Where the journey leads until the next decision, before other people and walls have their say.
struct Course {
  Vec2 direction{0.0F};
  float pace = 1;          ///< share of the free speed
  float gain = 1;          ///< on the free speed itself
  float ease = 0;          ///< 1/m²; the density ahead at which it stops on purpose, or 0
  bool near_goal = false;  ///< then a wall ahead does not put it off
  bool blind = false;      ///< it follows a direction, which may lead nowhere
  bool queues = false;     ///< for a shut door, so it does not try to get past others
  bool boards = false;     ///< it goes on despite those ahead, as into or out of a lift
  bool at_exit = false;
  bool leaves = false;    ///< at once, without walking on
  uint32_t exit = kNone;  ///< the zone by which it leaves now
};

/// m within which a walker aims at a goal that is in sight, where the field's nodes lie `spacing` apart.
template <class Real>
THRONG_HD Real goal_range(Real spacing, Real radius) {
  return greater(1.5F * spacing, greater(kGoalSight, radius + 0.05F));
}

/// Lets a waiting walker's time pass, and starts its next leg when that is up.
template <class Self>
THRONG_HD Course wait(const Self& self, Walker& walker) {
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
    // Someone who weighs queues has made up their mind while they waited.
    const Choice planned = walker.choice();
    ++walker.stage;
    walker.best = 0;
    walker.set_swerve(0);
    walker.set_choice(planned.offset > 0 ? planned : first_way(sim, legs[next], self.tag, {}, self.position));
    return {};
  }
  walker.waited += sim.clock->substep + sim.decisions.substeps >= sim.substeps ? sim.decisions.steps : 0;
  if (next == 0) {
    return {};
  }
  // Stroll further in, to leave room for those who follow.
  const uint32_t field = field_of(sim, legs[next - 1], walker.choice());
  const uint32_t zone = sim.navigation.sight(field, self.position, 1, sim.marks, self.walls).zone;
  if (zone == kNone) {
    return {};
  }
  const Vec2 inward = sim.marks.zones[zone].centre - self.position;
  return {.direction = direction_of(inward), .pace = 0.4F * saturate(glm::length(inward) - 0.5F)};
}

/// Aims at a zone of the goal that is within `range`. Returns the one that the walker has reached, or kNone.
template <class Self>
THRONG_HD uint32_t close_in(const Self& self, uint32_t field, float range, Course& course) {
  const GoalSighting goal = self.sim.navigation.sight(field, self.position, range, self.sim.marks, self.walls);
  if (goal.zone == kNone) {
    return kNone;
  }
  // No centre gets into a thin zone along a wall, so there it is enough to touch both.
  const float touch = self.radius + 0.05F;
  bool wall_ahead = false;
  self.for_each_wall(touch,
                     [&](float, Vec2 away) { wall_ahead |= glm::dot(away, direction_of(goal.way)) < -0.7F; });
  // Since its last decision, it may have walked right through a thin zone.
  const Vec2 before = self.position - self.sim.decisions.seconds * self.velocity;
  if (length_squared(goal.way) <= (wall_ahead ? square(touch) : 0.0F) ||
      self.sim.marks.zones[goal.zone].region.is_crossed_between(self.sim.marks.edges, before, self.position)) {
    return goal.zone;
  }
  course.direction = direction_of(goal.way);
  course.near_goal = true;
  return kNone;
}

/// The last few metres to an exit. Advance sees to those who cross a threshold.
template <class Self>
THRONG_HD void approach_exit(const Self& self, Walker& walker, uint32_t field, Way way, float range,
                             Course& course) {
  const Nearness threshold = face_threshold(self, field, course.direction);
  // Someone who was swept over the threshold before they started may stand in the rest of the zone.
  const bool at_threshold =
      threshold == Nearness::on_apron || (threshold == Nearness::near && way.remaining > 0.01F);
  // Someone who walks freely into the zone has no queue to wait for, and has left then.
  if (way.remaining < 0.8F * kExitRange && glm::dot(self.velocity, course.direction) > 0.8F * walker.speed()) {
    course.exit = exit_drawn_at(self.sim, field, self.position);
  }
  if (at_threshold) {
    // The field ends here, so only speed shows progress: 0.25 m in the two seconds that would make one wedged.
    walker.idle = way.remaining < 0.5F && glm::dot(self.velocity, course.direction) > 0.125F ? 0 : walker.idle;
    return;
  }
  if (way.remaining > 2 * range) {
    return;
  }
  if (const uint32_t zone = close_in(self, field, range, course); zone != kNone) {
    course.exit = zone;
    course.direction = unpack_pair(self.stored_velocity.z);
    course.leaves = length_squared(course.direction) == 0;
    walker.pass_exit();
  }
}

/// Whether the point lies straight before or behind an opening, beyond which the way goes on.
THRONG_HD bool is_abreast_of(const Approach& approach, Vec2 point) {
  const float along = approach.line.along(point);
  return approach.onward_count > 0 && along >= 0 && along <= 1;
}

/// Takes a walker who follows an approach through its opening, where the field ends, and on to the next
/// approach.
template <class Self>
THRONG_HD Way follow_approach(const Self& self, Walker& walker, uint32_t& field) {
  constexpr float kThrough = 0.1F;  // m
  const auto& sim = self.sim;
  const uint32_t index = sim.navigation.fields[field].approach;
  const Approach& approach = sim.route_choice.approaches[index];
  const Vec2 across = approach.across();
  const float beyond = glm::dot(self.position - approach.line.a, across);
  const bool is_abreast = is_abreast_of(approach, self.position);
  const bool is_through = Self::may(feature::kLevels) && approach.shift != Vec2(0.0F)
                              ? approach.onward_count > 0 &&
                                    length_squared(approach.line.offset_to(self.position - approach.shift)) < 1
                              : is_abreast && beyond > kThrough &&
                                    beyond < 0.4F + glm::length(self.velocity) * sim.decisions.seconds &&
                                    !self.walls.hide(-beyond * across);
  if (is_through) {
    field = sim.route_choice.approaches[sim.route_choice.best_after(index, 0).approach].field;
    walker.follow(walker.choice().with_offset(field - approach.family));
  } else if (is_abreast && std::fabs(beyond) <= kThrough) {
    const Vec2 heading = unpack_pair(self.stored_velocity.z);
    return {glm::dot(heading, across) > 0.5F ? direction_of(heading) : across, approach.at_line};
  }
  const Way way = sim.navigation.way(field, self.position);
  if (way.remaining < kFar) {
    return way;
  }
  field = approach.family;  // until it chooses again, in the room that it has been pushed into
  return sim.navigation.way(field, self.position);
}

/// The course of someone who is past the exit.
template <class Self>
THRONG_HD Course walk_on(const Self& self, Walker& walker) {
  const auto& sim = self.sim;
  const Vec2 heading = unpack_pair(self.stored_velocity.z);
  walker.best += glm::dot(self.velocity, heading) * sim.decisions.seconds;
  walker.waited += sim.decisions.steps * sim.decisions.substeps;
  // Nobody stands in the way for long, unless a flow limit may be the cause.
  const float most_seconds =
      !sim.marks.turnstiles.empty() && sim.marks.apply_to_leavers(self.position) ? 600 : 20;
  return {.direction = heading,
          .blind = true,
          .at_exit = self.is_at_exit() && !faces_wall(self, heading),
          .leaves = walker.best > kWalkOn || static_cast<float>(walker.waited) * sim.substep > most_seconds};
}

/// Moves the journey on by one decision, and says where the walker wants to go.
template <class Self>
THRONG_HD Course travel(const Self& self, Walker& walker) {
  const auto& sim = self.sim;
  if (self.has_left() && walker.is_past_exit()) {
    return walk_on(self, walker);
  }
  if (!self.crowd.has_way_for(walker)) {
    return {};
  }
  if (walker.waiting()) {
    const Course course = wait(self, walker);
    if (walker.waiting()) {
      return course;
    }
  }
  const Leg& leg = sim.legs[self.crowd.first_leg + walker.leg()];
  if (leg.choice_count == 0) {
    const Vec2 direction = walker.swerve_units == 0 ? leg.direction : swerved(leg.direction, walker.swerve());
    return {.direction = direction, .blind = true};
  }
  const Navigation& navigation = sim.navigation;
  uint32_t field = field_of(sim, leg, walker.choice());
  const bool has_approach = leg.weighs_queues && navigation.fields[field].approach != kNone;
  const Way way = has_approach ? follow_approach(self, walker, field) : navigation.way(field, self.position);
  const float range =
      goal_range(navigation.spacing(navigation.tile(navigation.tile_at(self.position))), self.radius);
  Course course{.direction = way.direction};
  if (way.remaining > 2 * range) {
    course.direction = swerved(way.direction, walker.swerve());
  }
  if (Self::may(feature::kPlaces) && leads_to_shut_door(sim, walker.choice())) {
    // Those at the door and those behind them wait calmly, and do not take it for a jam.
    const bool is_at_door = self.walls.hide(0.5F * way.direction);
    return {.direction = way.direction,
            .pace = is_at_door ? 0.0F : 0.7F,
            .near_goal = true,
            .blind = true,
            .queues = true};
  }
  const auto is_last = [&] { return walker.leg() + 1 >= self.crowd.leg_count && leg.wait.max == 0; };
  if (Self::may(feature::kExits) && is_last()) {
    // The field stops just short of the world's edge, where a threshold may lie.
    const bool is_off_field = self.is_at_exit() && way.remaining >= kFar;
    course.at_exit = is_off_field ? face_threshold(self, field, course.direction) != Nearness::far
                                  : way.remaining <= greater(2 * range, kExitRange);
    if (self.is_at_exit() && course.at_exit && !is_off_field) {
      approach_exit(self, walker, field, way, range, course);
    }
    return course;
  }
  if (way.remaining > 2 * range) {
    return course;
  }
  if (const uint32_t zone = close_in(self, field, range, course); zone != kNone && !is_last()) {
    atomic_add(sim.marks.tallies[sim.marks.zones[zone].tally], 1);
    ++walker.stage;
    walker.waited = 0;
    walker.idle = 0;
  }
  return course;
}

}  // namespace throng
