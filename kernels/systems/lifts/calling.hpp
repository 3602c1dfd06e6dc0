// Which lift a person waits for.
//
// A field leads to one lift, but people take any of a *bank*: the lifts in sight that go to the same floor and
// leave them about as near to their goal. They wait at the nearest door, and cross to a car that has opened.
#pragma once

#include "kernels/ground/line_of_sight.hpp"
#include "kernels/systems/lifts/rides.hpp"
#include "kernels/systems/walking/leaving.hpp"

namespace throng {

/// From a point on the level to the middle part of the door.
THRONG_HD Vec2 aim_at(const LiftStop& stop, Vec2 point) { return -middle_of(stop.door).offset_to(point); }

/// m² that a person needs in a car, or 0 if a place will do.
THRONG_HD float lift_area_of(const SimParams& sim, uint32_t index) {
  constexpr float kWidestInAPlace = 0.25F;  // m
  const Tag tag = sim.now.position[index].tag;
  const float radius = radius_of(sim.crowds[tag.crowd()], tag);
  const bool has_profile = sim.agenda != nullptr && !sim.agenda->rows[tag.crowd()].profiles.empty();
  return greater(
      radius > kWidestInAPlace ? 5 * square(radius) : 0,
      has_profile ? sim.agenda->rows[tag.crowd()].profiles[sim.now.person[index].profile].lift_area : 0);
}

THRONG_HD LiftCue cue_to_board(const LiftStop& stop, Vec2 point) {
  return LiftCue::of(LiftCue::Kind::pass, aim_at(stop, point) + 0.3F * stop.inward());
}
THRONG_HD LiftCue cue_to_alight(const LiftStop& stop, Vec2 point) {
  return LiftCue::of(LiftCue::Kind::pass, aim_at(stop, point - stop.shift) - 0.3F * stop.inward());
}

/// For someone who is `offset` from the middle of a door that others need.
THRONG_HD LiftCue cue_to_stand_clear(Vec2 offset, bool is_jammed) {
  const float clear = is_jammed ? 2 : 1;  // m
  return length_squared(offset) < square(clear) ? LiftCue::of(LiftCue::Kind::ride, offset)
                                                : LiftCue::of(LiftCue::Kind::hold, -offset);
}

/// At a jammed door all stand clear, and RunLifts lets the nearest go.
THRONG_HD LiftCue cue_to_take_turns(const SimParams& sim, uint32_t index, const LiftStop& stop, Vec2 offset) {
  atomic_max(sim.lifts->calls[sim.lifts->rows[stop.lift].first_stop].next_through,
             uint64_t{~bits_of(glm::length(offset))} << 32U | index);
  return cue_to_stand_clear(offset, true);
}

/// Someone on a level who follows a field.
class Caller {
 public:
  THRONG_HD Caller(const SimParams& sim, uint32_t index, uint32_t field, uint32_t deck, Vec2 point)
      : sim_(sim),
        lifts_(*sim.lifts),
        at_level_{lifts_.by_level + lifts_.starts[deck], lifts_.starts[deck + 1] - lifts_.starts[deck]},
        index_(index),
        field_(field),
        point_(point) {}

  /// Adds its calls, and returns its cue.
  [[nodiscard]] THRONG_HD LiftCue call() const {
    using Kind = LiftCue::Kind;
    const uint32_t planned = planned_stop();
    if (planned == kNone) {
      return cue_to_get_clear();
    }
    Door best;
    for_each_in_bank(planned, [&](Door door) { best = door.rank() < best.rank() ? door : best; });
    if (best.stop == kNone || (best.distance > kCall && !best.is_open)) {
      return LiftCue::of(Kind::queue, Vec2(0.0F));
    }
    for_each_in_bank(planned, [&](Door door) {
      Calls& calls = lifts_.calls[door.stop];
      const LiftRow& lift = lifts_.rows[lifts_.stops[door.stop].lift];
      const auto way = static_cast<int>(door.goes_down);
      atomic_max((door.stop == best.stop ? calls.fits_below : calls.nearby_fits_below)[way],
                 glm::max(lift.full_load() + 1, door.load) - door.load);
      atomic_add(calls.nearby_load[way], door.stop == best.stop ? 0 : door.load);
    });
    return cue_at(best, planned);
  }

 private:
  static constexpr float kQueue = 12;    // m within which people heed a lift
  static constexpr float kCall = 4;      // m within which they call it
  static constexpr float kBerth = 1.2F;  // m that those who wait leave free before the door
  static constexpr float kDetour = 15;   // m that another lift may add to the way on

  /// One lift of a bank.
  struct Door {
    uint32_t stop = kNone;
    float distance = kFar;  ///< m
    uint32_t goes_down = 0;
    uint32_t load = 0;     ///< that this person would add
    bool is_open = false;  ///< or opening, with room for a ride that way

    [[nodiscard]] THRONG_HD float rank() const { return distance + (is_open ? 0 : kQueue); }
  };

  /// Someone who has got out pushes on through those who wait, and nobody gets in meanwhile.
  [[nodiscard]] THRONG_HD LiftCue cue_to_get_clear() const {
    for (const uint32_t index : at_level_) {
      const LiftStop& stop = lifts_.stops[index];
      const Car& car = lifts_.cars[stop.lift];
      const float distance = glm::length(aim_at(stop, point_));
      if (car.phase != CarPhase::alighting || lifts_.rows[stop.lift].first_stop + car.stop != index ||
          distance > kBerth) {
        continue;
      }
      // Those who only pass by are not on the sill, and do not make away from it.
      constexpr float kSill = 0.25F;  // m
      const Vec2 onward = sim_.navigation.way(field_, point_).direction;
      if (distance < kSill || glm::dot(onward, stop.inward()) < -0.5F) {
        atomic_add(lifts_.calls[index].leavers, 1);
        return LiftCue::of(LiftCue::Kind::pass, onward);
      }
    }
    return {};
  }

  [[nodiscard]] THRONG_HD LiftCue cue_at(Door door, uint32_t planned) const {
    using Kind = LiftCue::Kind;
    const LiftStop& stop = lifts_.stops[door.stop];
    const LiftRow& lift = lifts_.rows[stop.lift];
    const Car& car = lifts_.cars[stop.lift];
    const Vec2 way = aim_at(stop, point_);
    const bool is_open_here = car.is_open() && lift.first_stop + car.stop == door.stop;
    if (door.distance > kBerth && !(is_open_here && car.takes_turns != 0)) {
      return door.stop == planned ? LiftCue::of(Kind::queue, Vec2(0.0F))
                                  : LiftCue::of(Kind::cross, way - 0.5F * stop.inward());
    }
    if (!is_open_here) {
      return LiftCue::of(Kind::hold, way + 0.3F * stop.inward());
    }
    if (!door.is_open || car.phase != CarPhase::boarding || door.distance > kBerth) {
      return cue_to_stand_clear(point_ - stop.middle() - 0.1F * stop.inward(), car.takes_turns != 0);
    }
    return car.is_jammed(lift) ? cue_to_take_turns(sim_, index_, stop, point_ - stop.middle())
                               : cue_to_board(stop, point_);
  }

  [[nodiscard]] THRONG_HD float remaining_at(Vec2 point) const {
    return sim_.navigation.way(field_, point).remaining;
  }

  /// The stop within kQueue that the field leads into: it falls through the door, and all the way from here.
  [[nodiscard]] THRONG_HD uint32_t planned_stop() const {
    for (const uint32_t index : at_level_) {
      const LiftStop& stop = lifts_.stops[index];
      if (const float distance = glm::length(aim_at(stop, point_)); distance <= kQueue) {
        const float inside = remaining_at(stop.middle() + stop.shift + 0.3F * stop.inward());
        const float own = remaining_at(point_);
        if (own < kFar && inside <= remaining_at(stop.before()) - 0.2F && own >= inside + 0.95F * distance &&
            own <= inside + 1.5F * distance + 1.5F) {
          return index;
        }
      }
    }
    return kNone;
  }

  /// Calls `visit(Door)` for the planned stop, and for each other that will do as well.
  template <class Visit>
  THRONG_HD void for_each_in_bank(uint32_t planned, Visit&& visit) const {
    const auto end_of = [&](const LiftStop& from, Ride ride) {
      return ride.to == kNone ? kNone : lifts_.stops[lifts_.rows[from.lift].first_stop + ride.to].level;
    };
    const Ride usual = best_ride(sim_, field_, lifts_.stops[planned], true);
    for (const uint32_t index : at_level_) {
      const LiftStop& stop = lifts_.stops[index];
      const float distance = glm::length(aim_at(stop, point_));
      if (index != planned &&
          (distance > kQueue || is_hidden(sim_.walls, sim_.edges, point_, stop.before() - point_))) {
        continue;
      }
      const Ride ride = index == planned ? usual : best_ride(sim_, field_, stop, true);
      // The last test is the one by which a rider stays aboard.
      if (index != planned &&
          (end_of(stop, ride) != end_of(lifts_.stops[planned], usual) ||
           ride.remaining > usual.remaining + kDetour || ride.remaining >= remaining_at(stop.before()))) {
        continue;
      }
      const LiftRow& lift = lifts_.rows[stop.lift];
      const Car& car = lifts_.cars[stop.lift];
      const uint32_t here = index - lift.first_stop;
      const uint32_t goes_down = ride.to < here ? 1 : 0;
      const uint32_t load = lift.load_of(lift_area_of(sim_, index_));
      // Until it boards, a car that will be empty may still turn.
      const bool is_open = car.stop == here && car.load + load <= lift.full_load() &&
                           (car.phase == CarPhase::boarding
                                ? car.goes_down == goes_down
                                : (car.phase == CarPhase::opening || car.phase == CarPhase::alighting) &&
                                      (car.goes_down == goes_down || car.aboard == 0));
      visit(Door{index, distance, goes_down, load, is_open});
    }
  }

  const SimParams& sim_;
  const LiftTables& lifts_;
  Span<const uint32_t> at_level_;  ///< the stops
  uint32_t index_;
  uint32_t field_;
  Vec2 point_;
};

}  // namespace throng
