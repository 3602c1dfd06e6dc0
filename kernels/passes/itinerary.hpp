// Feeds the zones that particles have entered in this substep to the route patterns.
#pragma once

#include "kernels/passes/body.hpp"
#include "kernels/passes/sort.hpp"

namespace throng {

/// Runs after Advance, with the move in `now` and `next`. To appear in a zone is to enter it.
struct FollowRoutes {
  static constexpr const char* kLabel = "route patterns";
  static constexpr uint32_t kGrain = 1024;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index >= sim.active()) {
      return;
    }
    Itinerary& itinerary = sim.next.itinerary[index];
    copy_record(sim.now.itinerary[index], itinerary);
    const bool is_new = itinerary.used == 0;
    for (; itinerary.used < sim.patterns.slots; ++itinerary.used) {
      itinerary.progress[itinerary.used] = 0;
    }
    const Marks& marks = sim.marks;
    const Position position = sim.now.position[index];
    if (position.tag.has_left()) {
      return;
    }
    const Vec2 from = vector_of<2>(position);
    const Vec2 to = vector_of<2>(sim.next.position[index]);
    // Someone jostled on a zone's border has not left it.
    if (itinerary.last_zone > marks.zones.size ||
        (itinerary.last_zone > 0 &&
         is_clear_of(marks, itinerary.last_zone - 1, from,
                     2 * radius_of(sim.crowds[position.tag.crowd()], position.tag)))) {
      itinerary.last_zone = 0;
    }
    const auto enter = [&](uint32_t zone) {
      if (zone + 1 != itinerary.last_zone) {
        itinerary.last_zone = zone + 1;
        sim.patterns.enter(zone, itinerary, marks.tallies);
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
    if (!after.waiting() || after.stage == before.stage || before.leg() >= crowd.leg_count) {
      return kNone;
    }
    const Leg& leg = sim.legs[crowd.first_leg + before.leg()];
    if (leg.choice_count == 0) {
      return kNone;
    }
    const uint32_t field = field_of(sim, leg, before.waiting() ? after.choice : before.choice);
    const uint32_t seen = sim.navigation.sight(field, point, 0.5F, sim.marks, NearWalls(sim.walls, point)).zone;
    const uint32_t zone = seen == kNone ? kNone : sim.marks.zones[seen].drawn;
    return zone == kNone || sim.marks.zones[zone].region.contains(sim.marks.edges, point) ? kNone : zone;
  }
};

}  // namespace throng
