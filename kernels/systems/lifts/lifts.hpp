// The lift system. passes.hpp has the control.
//
// A lift has a deck at each of its stops, all as high as the car. One of them holds the riders, who move to
// another's when the car gets there. Its doors are one turnstile, which is open at one stop at most.
#pragma once

#include "kernels/core/system.hpp"
#include "kernels/ground/atlas.hpp"

namespace throng {

/// Where a lift meets a level.
struct LiftStop {
  Segment door;  ///< on the level, with the car on its left
  Vec2 shift;    ///< from there to the car's deck
  float height;  ///< m
  uint32_t lift;
  uint32_t level;  ///< its deck
  uint32_t deck;   ///< the car's

  [[nodiscard]] THRONG_HD Vec2 inward() const { return direction_of(left_of(door.b - door.a)); }
  [[nodiscard]] THRONG_HD Vec2 middle() const { return 0.5F * (door.a + door.b); }
  /// Where the fields are read.
  [[nodiscard]] THRONG_HD Vec2 before() const { return middle() - 0.3F * inward(); }
};

/// A lift's values, as passes read them.
struct LiftRow {
  static constexpr uint32_t kPlace = 256;  ///< the load of someone who takes one place
  uint32_t first_stop;                     ///< they follow each other from the lowest up
  uint32_t stop_count;
  uint32_t only_to;   ///< the stop that an evacuation leads to, counted in the lift's own; else kNone
  uint32_t capacity;  ///< 0 if it is out of service
  uint32_t turnstile;
  float depth;          ///< m, of the car
  float area;           ///< m²
  float speed;          ///< m/s
  float acceleration;   ///< m/s²
  float door_time;      ///< s
  float transfer_time;  ///< s

  [[nodiscard]] THRONG_HD uint32_t full_load() const { return capacity * kPlace; }
  /// Of someone who needs so many m² of the floor.
  [[nodiscard]] THRONG_HD uint32_t load_of(float floor) const {
    return glm::max(static_cast<uint32_t>(saturate(floor / area) * static_cast<float>(full_load())), kPlace);
  }
  /// s from rest to rest.
  [[nodiscard]] THRONG_HD float time_for(float distance) const {
    return distance * acceleration > square(speed) ? distance / speed + speed / acceleration
                                                   : 2 * std::sqrt(distance / acceleration);
  }
  /// m, so long after the start of such a trip.
  [[nodiscard]] THRONG_HD float gone_after(float seconds, float distance) const {
    const float whole = time_for(distance);
    const float speeding = lesser(speed / acceleration, whole / 2);
    const float time = lesser(seconds, whole);
    return acceleration * (0.5F * square(lesser(time, speeding)) + speeding * positive(time - speeding) -
                           0.5F * square(positive(time - (whole - speeding))));
  }
  /// The way on foot, in m, that takes as long as a ride over this height.
  [[nodiscard]] THRONG_HD float worth_of(float height) const { return kUsualSpeed * std::fabs(height) / speed; }
};

// NOLINTNEXTLINE(performance-enum-size): it leaves no padding in a Car
enum class CarPhase : uint32_t { shut, opening, alighting, boarding, closing, moving };

/// Where a lift is and what it does. Its stops are counted in the lift's own.
struct Car {
  CarPhase phase;
  uint32_t stop;  ///< while it moves, the one that it has left
  uint32_t target;
  uint32_t goes_down;
  uint32_t aboard;
  uint32_t load;
  uint32_t trips;        ///< with anyone aboard
  uint32_t takes_turns;  ///< 1 while one person is let through its jammed door
  uint32_t failures;     ///< how often its doors have closed on people since anyone last passed them
  float time;            ///< s in this phase, or since the last person passed the door
  float height;          ///< m

  [[nodiscard]] THRONG_HD bool is_open() const {
    return phase == CarPhase::alighting || phase == CarPhase::boarding;
  }
  /// Whether those at its door seem to be in each other's way. They then let the nearest go first.
  [[nodiscard]] THRONG_HD bool is_jammed(const LiftRow& lift) const {
    return is_open() && time > 2 + lift.transfer_time;
  }
};

/// What people ask of a stop. It is zero between two rounds.
struct Calls {
  // These are for going up, and down.
  glm::uvec2 fits_below;  ///< the car has room for someone who waits for it while its load is less than this
  glm::uvec2 nearby_fits_below;  ///< the same, of those who wait at another lift and would take this one
  glm::uvec2 nearby_load;        ///< their sum
  uint32_t riders;               ///< who want to get out there
  uint32_t leavers;              ///< who have got out, and are still in the way of those who would get in
  // Of the whole lift, at its first stop.
  uint32_t aboard;
  uint32_t load;
  uint64_t last_in;       ///< the rider nearest to the door: how near, and in the low half its index
  uint64_t next_through;  ///< the same among those who would pass a door that is jammed
};

/// What a lift asks of a walker until the next decision.
struct alignas(4) LiftCue {
  // NOLINTNEXTLINE(performance-enum-size): no padding
  enum class Kind : uint16_t { none, queue, hold, pass, ride, cross };
  Kind kind;
  PackedDirection<std::int8_t> direction;

  THRONG_HD static LiftCue of(Kind kind, Vec2 way) {
    return {kind, PackedDirection<std::int8_t>::of(direction_of(way))};
  }
};

/// The lifts' tables and state, as passes read them.
struct LiftTables {
  Span<const LiftRow> rows;
  Span<const LiftStop> stops;
  const uint32_t* by_level = nullptr;  ///< the stops, in the order of their levels
  const uint32_t* starts = nullptr;    ///< in that list, for each deck and one more
  Car* cars = nullptr;
  Calls* calls = nullptr;  ///< for each stop
};

/// The cars are state. The calls are made anew in each round.
struct LiftsSystem : SystemParts<LiftsSystem> {
  /// It exists only in a scene with lifts.
  struct Columns {
    LiftCue* lift_cue = nullptr;

    template <class Visit>
    THRONG_HD static void declare(Visit&& visit) {
      visit("lift_cue", feature::kLifts, &Columns::lift_cue);
    }
  };

  /// Behind a pointer, since constant memory is scarce.
  struct Arrays {
    const LiftTables* lifts = nullptr;
  };
};

}  // namespace throng
