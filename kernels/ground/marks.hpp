// What is drawn on the ground: zones, measuring lines and areas, and doors with a flow limit.
#pragma once

#include "kernels/core/atomics.hpp"
#include "kernels/ground/geometry.hpp"

namespace throng {

/// Weidmann's mean free speed on the level, in m/s.
inline constexpr float kUsualSpeed = 1.34F;

/// How fast people take stairs in one direction.
struct StairSpeed {
  float speed;    ///< m/s
  bool is_given;  ///< then it is that of the crowd's mean walker; else that of one of kUsualSpeed

  [[nodiscard]] THRONG_HD float factor(float crowd_speed) const {
    return speed / (is_given ? greater(crowd_speed, 0.01F) : kUsualSpeed);
  }
};

/// What the ground at one point does to a walker.
struct Footing {
  float factor = 1;  ///< the share of its free speed that it keeps
  float steps = 1;   ///< the part of that factor that is due to steps
  Vec2 belt{0.0F};   ///< m/s at which the ground itself moves
};

/// A zone of the scenario, or an exit: the part of such a zone that people make for in order to leave.
struct Zone {
  Region region;
  Vec2 centre;
  Vec2 up;             ///< the direction in which its stairs rise, or zero
  float speed_factor;  ///< of a walker's own speed
  StairSpeed upwards;
  StairSpeed downwards;
  uint32_t tally;  ///< counts arrivals
  uint32_t drawn;  ///< the scenario's zone: this one, or the one that this exit belongs to

  uint32_t first_threshold = 0;  ///< among the edges: lines from jamb to jamb, which people leave by crossing
  uint32_t threshold_count = 0;
  bool has_marks = false;  ///< a measuring line or a flow limit lies at this exit
  bool has_flow_limit = false;
};

/// One indexed thing on the ground. Lines, turnstiles and the edges of steps use `line`, and the other kinds
/// `region`.
struct Mark {
  enum class Kind : uint8_t { line, area, turnstile, slow_zone, zone, steps };
  Kind kind;
  uint32_t
      slot;  ///< a line's bit in Crossings; a turnstile's or zone's index; the kind of the steps on its left
  uint32_t tally;  ///< a line's count; an area's head count, followed by its sum of speeds; 1 + the stop of a
                   ///< lift's door
  Segment line;
  Region region;
  bool is_one_way = false;  ///< a turnstile that is passed only from its right to its left
};

/// Lets people through while it has credit, which grows at its flow limit.
struct Turnstile {
  float flow_limit;  ///< 1/s
  float credit;
  uint32_t passed;  ///< in this substep
};

/// Which measuring lines a particle has crossed; each counts it once.
struct alignas(16) Crossings {
  static constexpr uint32_t kMostLines = 128;
  uint64_t low;
  uint64_t high;

  /// Returns whether the bit was clear.
  THRONG_HD bool set(uint32_t bit) {
    const uint64_t mask = uint64_t{1} << (bit % 64);
    const bool first = ((bit < 64 ? low : high) & mask) == 0;
    low |= bit < 64 ? mask : 0;
    high |= bit < 64 ? 0 : mask;
    return first;
  }
};

/// This far round an exit's zone, in m, lines and flow limits still apply to those who have left.
inline constexpr float kExitRim = 0.5F;

/// Speeds are summed as integers, in these units to the m/s.
inline constexpr float kSpeedUnits = 65536;

/// The ground's tables as passes read them, indexed so that a particle tests only the marks near it.
struct Marks {
  Span<const Mark> all;
  PlaneIndex index;
  Span<const Zone> zones;
  Span<const Segment> edges;  ///< of all regions
  Span<Turnstile> turnstiles;
  const uint32_t* open_stops =
      nullptr;  ///< for each turnstile of a lift, 1 + the stop at which it is open, or 0
  Span<int64_t> tallies;
  /// The exits among the zones, or kNone for an open edge, as far round each as anyone can meet those who have
  /// left.
  PlaneIndex exits;

  /// Whether lines and flow limits here apply to those who have left.
  [[nodiscard]] THRONG_HD bool apply_to_leavers(Vec2 point) const {
    bool apply = false;
    THRONG_NO_UNROLL
    for (const uint32_t zone : exits.near(point)) {
      apply = apply || (zone != kNone && zones[zone].has_marks &&
                        zones[zones[zone].drawn].region.is_within(edges, point, kExitRim));
    }
    return apply;
  }

  /// Ends a substep: each turnstile pays for those who have passed, and earns at its flow limit.
  THRONG_HD void settle_turnstiles(float substep) const {
    for (Turnstile& turnstile : turnstiles) {
      const float earned = turnstile.flow_limit * substep;
      turnstile.credit = lesser(turnstile.credit + earned - static_cast<float>(turnstile.passed), 1);
      turnstile.passed = 0;
    }
  }

  /// Whether a turnstile stops the move. If none does, those on the way count it.
  [[nodiscard]] THRONG_HD bool stop(Vec2 from, Vec2 to) const {
    THRONG_NO_UNROLL
    for (const uint32_t item : index.near(from)) {  // NOLINT(readability-use-anyofallof): not device code
      const Mark& mark = all[item];
      if (mark.kind == Mark::Kind::turnstile && mark.line.crossed_between(from, to)) {
        if (turnstiles[mark.slot].credit <= 0 || (mark.tally != 0 && mark.tally != open_stops[mark.slot]) ||
            (mark.is_one_way && cross(mark.line.b - mark.line.a, to - from) < 0)) {
          return true;
        }
        atomic_add(turnstiles[mark.slot].passed, 1);
      }
    }
    return false;
  }

  THRONG_HD void count_crossings(Vec2 from, Vec2 to, Crossings& crossed) const {
    THRONG_NO_UNROLL
    for (const uint32_t item : index.near(from)) {
      const Mark& mark = all[item];
      if (mark.kind == Mark::Kind::line && mark.line.crossed_between(from, to) && crossed.set(mark.slot)) {
        atomic_add(tallies[mark.tally], 1);
      }
    }
  }

  /// Of the zones alone, for a walker from a crowd of `mean_speed`.
  [[nodiscard]] THRONG_HD Footing footing_at(Vec2 point, Vec2 heading, float mean_speed) const {
    Footing footing;
    THRONG_NO_UNROLL
    for (const uint32_t item : index.near(point)) {
      const Mark& mark = all[item];
      if (mark.kind == Mark::Kind::slow_zone && mark.region.contains(edges, point)) {
        const Zone& zone = zones[mark.slot];
        footing.factor *= zone.speed_factor;
        if (length_squared(zone.up) > 0) {
          const float steps =
              (glm::dot(heading, zone.up) >= 0 ? zone.upwards : zone.downwards).factor(mean_speed);
          footing.factor *= steps;
          footing.steps *= steps;
        }
      }
    }
    return footing;
  }
};

}  // namespace throng
