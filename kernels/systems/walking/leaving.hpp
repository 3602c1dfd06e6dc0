// Leaving by an exit.
//
// People set their speed by those ahead, so a door behind which everyone vanished would pass far too many.
// Someone who has left is counted at once, but walks straight on for a few metres, unseen, and holds up those
// who follow. Where an exit has thresholds, people queue for them as for any door, and leave by crossing one.
#pragma once

#include "kernels/systems/walking/walking.hpp"

namespace throng {

/// The part of a threshold that people aim for.
THRONG_HD Segment middle_of(Segment threshold) {
  const Vec2 along = threshold.b - threshold.a;
  const Vec2 berth = lesser(kJambBerth, 0.4F * glm::length(along)) * direction_of(along);
  return {threshold.a + berth, threshold.b - berth};
}

/// The unit vector across a threshold, for someone who comes from `point`.
THRONG_HD Vec2 way_across(Segment threshold, Vec2 point) {
  const Vec2 left = direction_of(left_of(threshold.b - threshold.a));
  return cross(threshold.b - threshold.a, point - threshold.a) < 0 ? left : -left;
}

/// Calls `visit(zone)` for those of a field's exits that are near.
template <class Sim, class Visit>
THRONG_HD void for_each_exit(const Sim& sim, uint32_t field, Vec2 point, Visit&& visit) {
  THRONG_NO_UNROLL
  for (const uint32_t zone : sim.marks.exits.near(point)) {
    bool is_goal = false;
    for (const uint32_t own : sim.navigation.zones_of(field)) {
      is_goal |= own == zone;
    }
    if (is_goal) {
      visit(zone);
    }
  }
}

/// Calls `visit(zone, threshold)` for each of theirs.
template <class Sim, class Visit>
THRONG_HD void for_each_threshold(const Sim& sim, uint32_t field, Vec2 point, Visit&& visit) {
  for_each_exit(sim, field, point, [&](uint32_t zone) {
    const Zone& exit = sim.marks.zones[zone];
    THRONG_NO_UNROLL
    for (const Segment& threshold : sim.marks.edges.part(exit.first_threshold, exit.threshold_count)) {
      visit(zone, threshold);
    }
  });
}

enum class Nearness : uint8_t { far, near, on_apron };

/// How near a threshold is. For someone on its apron, it turns `direction` across it.
template <class Self>
THRONG_HD Nearness face_threshold(const Self& self, uint32_t field, Vec2& direction) {
  constexpr float kNear = 2 * kApron;
  constexpr float kAimBeyond = 0.2F;  // m
  constexpr float kOnApron = kApron + 0.05F;
  float nearest = kOnApron;
  bool is_near = false;
  for_each_threshold(self.sim, field, self.position, [&](uint32_t, Segment threshold) {
    const Vec2 offset = threshold.offset_to(self.position);
    const float distance = glm::length(offset);
    const float along = threshold.along(self.position);
    is_near = is_near || distance < kNear;
    if (distance < nearest && along > 0 && along < 1 && !self.walls.hide(-offset)) {
      nearest = distance;
      direction = direction_of(kAimBeyond * way_across(threshold, self.position) -
                               middle_of(threshold).offset_to(self.position));
    }
  });
  return nearest < kOnApron ? Nearness::on_apron : (is_near ? Nearness::near : Nearness::far);
}

/// The exit without a flow limit in whose drawn zone the point lies, or kNone.
template <class Sim>
THRONG_HD uint32_t exit_drawn_at(const Sim& sim, uint32_t field, Vec2 point) {
  const Marks& marks = sim.marks;
  uint32_t found = kNone;
  for_each_exit(sim, field, point, [&](uint32_t zone) {
    const Zone& exit = marks.zones[zone];
    found = !exit.has_flow_limit && marks.zones[exit.drawn].region.contains(marks.edges, point) ? zone : found;
  });
  return found;
}

/// Whether a wall stands squarely in the way. Someone who has left ignores all walls from then on.
template <class Self>
THRONG_HD bool faces_wall(const Self& self, Vec2 heading) {
  constexpr float kAhead = 0.6F;  // m
  bool squarely = false;
  if (self.walls.hide(kAhead * heading)) {
    self.walls.for_each_face(kAhead, [&](float, Vec2 away) { squarely |= glm::dot(away, heading) < -0.7F; });
  }
  return squarely;
}

}  // namespace throng
