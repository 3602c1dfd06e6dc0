// Feeds the zones that particles have entered in this substep to the route patterns.
#pragma once

#include "kernels/neighbours/sort.hpp"
#include "kernels/step/particle_view.hpp"
#include "kernels/systems/walking/goals.hpp"

namespace throng {

/// Runs after Advance, with the move in `now` and `next`. To appear in a zone is to enter it.
struct FollowRoutes {
  static constexpr const char* kLabel = "route patterns";
  static constexpr uint32_t kGrain = 1024;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index >= sim.active()) {
      return;
    }
    PatternProgress& followed = sim.next.pattern_progress[index];
    copy_record(sim.now.pattern_progress[index], followed);
    const bool is_new = followed.used == 0;
    for (; followed.used < sim.patterns.slots; ++followed.used) {
      followed.progress[followed.used] = 0;
    }
    const Marks& marks = sim.marks;
    const Position position = sim.now.position[index];
    if (position.tag.has_left()) {
      return;
    }
    const Vec2 from = vector_of<2>(position);
    const Vec2 to = vector_of<2>(sim.next.position[index]);
    // Someone jostled on a zone's border has not left it.
    if (followed.last_zone > marks.zones.size ||
        (followed.last_zone > 0 &&
         is_clear_of(marks, followed.last_zone - 1, from,
                     2 * radius_of(sim.crowds[position.tag.crowd()], position.tag)))) {
      followed.last_zone = 0;
    }
    const auto enter = [&](uint32_t zone) {
      if (zone + 1 != followed.last_zone) {
        followed.last_zone = zone + 1;
        sim.patterns.enter(zone, followed, marks.tallies);
      }
    };
    const auto enter_those = [&](Vec2 point, Vec2 but_not) {
      for (const uint32_t item : marks.index.near(point)) {
        const Mark& mark = marks.all[item];
        if (mark.kind == Mark::Kind::zone && mark.region.contains(marks.edges, point) &&
            !mark.region.contains(marks.edges, but_not)) {
          enter(mark.slot);
        }
      }
    };
    if (is_new) {
      enter_those(from, Vec2(kFar));
    }
    if (const uint32_t zone = zone_reached_from_outside(sim, index, from); zone != kNone) {
      enter(zone);
    }
    enter_those(to, from);
  }

 private:
  THRONG_HD static bool is_clear_of(const Marks& marks, uint32_t zone, Vec2 point, float distance) {
    const Region& region = marks.zones[zone].region;
    return !region.contains(marks.edges, point) &&
           glm::length(region.way_to_outline(marks.edges, point)) > distance;
  }

  /// A walker arrives at a thin zone along a wall by touching it, and at an exit by crossing its threshold.
  THRONG_HD static uint32_t zone_reached_from_outside(const SimParams& sim, uint32_t index, Vec2 point) {
    if (sim.now.walker == nullptr) {
      return kNone;
    }
    const Walker before = sim.now.walker[index];
    const Walker after = sim.next.walker[index];
    const CrowdRow& crowd = sim.crowds[sim.now.position[index].tag.crowd()];
    if (!after.waiting() || after.stage == before.stage ||
        (before.leg() >= crowd.leg_count && !crowd.has_sent(before))) {
      return kNone;
    }
    const Leg& leg = sim.legs[crowd.first_leg + before.leg()];
    if (leg.choice_count == 0) {
      return kNone;
    }
    const uint32_t field = field_of(sim, leg, Choice{});
    const uint32_t seen = sim.navigation.sight(field, point, 0.5F, sim.marks, NearWalls(sim.walls, point)).zone;
    const uint32_t zone = seen == kNone ? kNone : sim.marks.zones[seen].drawn;
    return zone == kNone || sim.marks.zones[zone].region.contains(sim.marks.edges, point) ? kNone : zone;
  }
};

}  // namespace throng
