// A unit's path: a chain of corners that reaches from behind its rear to beyond the end of its march.
#pragma once

#include "kernels/systems/units/army.hpp"

namespace throng {

/// Reads the path. It has at least two corners, and no two in a row are the same.
class Path {
 public:
  THRONG_HD explicit Path(const UnitView& unit)
      : barriers_(unit.army.ways.barriers), corners_(unit.corners()), count_(unit.state.corner_count) {}

  [[nodiscard]] THRONG_HD float length() const { return corners_[count_ - 1].along; }

  /// The corner at which the leg with that point begins.
  [[nodiscard]] THRONG_HD const Corner* leg_at(float along) const {
    uint32_t leg = 0;
    THRONG_NO_UNROLL
    while (leg + 2 < count_ && corners_[leg + 1].along <= along) {
      ++leg;
    }
    return corners_ + leg;
  }

  /// It stops at the path's ends.
  [[nodiscard]] THRONG_HD Vec2 point_at(float along) const {
    const Corner* leg = leg_at(along);
    return glm::mix(leg[0].spot.at, leg[1].spot.at,
                    saturate((along - leg[0].along) / greater(leg[1].along - leg[0].along, 1e-6F)));
  }
  [[nodiscard]] THRONG_HD Spot spot_at(float along) const {
    return barriers_.sweep(leg_at(along)->spot, point_at(along), 0).end;
  }
  [[nodiscard]] THRONG_HD Vec2 direction_between(float from, float to) const {
    const Vec2 chord = direction_of(point_at(to) - point_at(from));
    const Corner* leg = leg_at(from);
    return chord != Vec2(0.0F) ? chord : direction_of(leg[1].spot.at - leg[0].spot.at);
  }

 private:
  const Barriers& barriers_;
  const Corner* corners_;
  uint32_t count_;
};

/// Writes a new path over the old one.
class PathWriter {
 public:
  /// The first and the last corner are kept for `finish`.
  THRONG_HD explicit PathWriter(const UnitView& unit) : unit_(unit), corners_(unit.corners()) {}

  /// Returns false once there is no more room.
  THRONG_HD bool add(Spot spot, uint32_t heads_for) {
    const float leg = count_ > 1 ? glm::distance(last().at, spot.at) : 0;
    if (count_ > 1 && leg < kShortestLeg) {
      corners_[count_ - 1].heads_for = is_full_ ? corners_[count_ - 1].heads_for : heads_for;
    } else if (count_ + 1 < Unit::kMostCorners) {
      corners_[count_] = {spot, length() + leg, heads_for};
      ++count_;
    } else {
      is_full_ = true;
    }
    return !is_full_;
  }

  [[nodiscard]] THRONG_HD float length() const { return count_ > 1 ? corners_[count_ - 1].along : 0; }

  /// Carries both ends straight on, as far as the formation needs and walls let it. The unit's centre lies
  /// `centre` m from the first corner that was added, and its front may be stopped from `from` m on.
  THRONG_HD void finish(float centre, float from, Vec2 heading) {
    const FormationRow& formation = unit_.formation();
    const Barriers& barriers = unit_.army.ways.barriers;
    Unit& state = unit_.state;
    const Spot first = corners_[1].spot;
    const Vec2 back = count_ > 2 ? direction_of(first.at - corners_[2].spot.at) : -heading;
    const Vec2 on = count_ > 2 ? direction_of(last().at - corners_[count_ - 2].spot.at) : heading;
    const Spot tail = extended(first, back, positive(formation.rear - centre) + kMargin);
    const Spot head = extended(last(), on, 3 * formation.front + formation.width + kMargin);
    const float lead_in = glm::distance(tail.at, first.at);
    corners_[0] = {tail, -lead_in, corners_[1].heads_for};
    corners_[count_] = {head, length() + glm::distance(last().at, head.at), corners_[count_ - 1].heads_for};
    state.corner_count = count_ + 1;
    state.end = length() + lead_in;
    state.barred = kFar;
    for (uint32_t corner = 0; corner <= count_; ++corner) {
      corners_[corner].along += lead_in;
    }
    for (uint32_t corner = 1; corner + 1 < count_ && state.barred >= kFar; ++corner) {
      const Corner* leg = corners_ + corner;
      if (const Sweep way = barriers.sweep(leg[0].spot, leg[1].spot.at, Barrier::kAny);
          !way.is_clear() && leg[1].along > from + lead_in) {
        state.barred = glm::mix(leg[0].along, leg[1].along, way.share) - kMargin;
      }
    }
    state.pose.along = centre + lead_in;
    state.ends_early = is_full_;
    state.needs_path = false;
  }

 private:
  static constexpr float kShortestLeg = 0.02F;  // m
  static constexpr float kMargin = 1;           // m before a wall

  [[nodiscard]] THRONG_HD Spot last() const { return corners_[count_ - 1].spot; }

  [[nodiscard]] THRONG_HD Spot extended(Spot from, Vec2 direction, float length) const {
    const Spot end = unit_.army.ways.barriers.reach_towards(from, from.at + length * direction, kMargin);
    return glm::distance(from.at, end.at) >= kShortestLeg
               ? end
               : Spot{from.at + kShortestLeg * direction, from.shift};
  }

  const UnitView& unit_;
  Corner* corners_;
  uint32_t count_ = 1;
  bool is_full_ = false;
};

/// The path of a unit that stands: straight through its centre.
THRONG_HD void lay_standing_path(const UnitView& unit) {
  PathWriter writer(unit);
  writer.add(unit.state.pose.centre, unit.state.heads_for);
  writer.finish(0, 0, unit.state.pose.heading);
  unit.state.is_open_ended = false;
}

/// The corners that a unit in its corridor stands on, so that its rear follows where its front has gone.
class Trail {
 public:
  /// From one point of the path to another, which may lie before it.
  THRONG_HD Trail(const UnitView& unit, float from, float to) {
    const Path path(unit);
    const uint32_t count = unit.state.corner_count;
    // From `to` backwards, so that the oldest corners are those left out.
    spots_[size_++] = path.spot_at(to);
    for (uint32_t step = 0; step < count && size_ < kMost; ++step) {
      const Corner& corner = unit.corners()[from < to ? count - 1 - step : step];
      if ((corner.along - from) * (corner.along - to) < 0) {
        spots_[size_++] = corner.spot;
      }
    }
    if (size_ < kMost) {
      spots_[size_++] = path.spot_at(from);
    }
  }

  THRONG_HD void write(PathWriter& writer, uint32_t heads_for) const {
    for (uint32_t spot = size_; spot-- > 0;) {
      writer.add(spots_[spot], heads_for);
    }
  }

 private:
  static constexpr uint32_t kMost = Unit::kMostCorners / 2;
  Spot spots_[kMost];  // NOLINT(modernize-avoid-c-arrays): std::array is not device code
  uint32_t size_ = 0;
};

/// Lays the path of the unit's errand. `rear` and `front` are where its ranks end on the old one.
THRONG_HD void lay_path(const UnitView& unit, float rear, float front) {
  const Errand& errand = unit.errand();
  Unit& state = unit.state;
  const auto find = [&](auto&& turn) {
    unit.army.ways.find(unit.row.roads, unit.row.detour, errand.start, errand.goal, unit.signposts(), turn);
  };
  PathWriter writer(unit);
  float behind_branch = 0;  // m that the centre is
  if (state.is_in_corridor) {
    Vec2 first_leg(0.0F);
    find([&](Spot turn) { first_leg = length_squared(first_leg) > 1 ? first_leg : turn.at - errand.start.at; });
    first_leg = length_squared(first_leg) > 1 ? first_leg : errand.goal.at - errand.start.at;
    behind_branch = errand.branch - state.pose.along;
    const bool turns_about =
        behind_branch <= 0 && glm::dot(direction_of(first_leg), state.pose.heading) < -0.5F;
    Trail(unit, turns_about ? front : rear, errand.branch).write(writer, state.heads_for);
    state.is_reversed = state.is_reversed != turns_about;
    state.pose.heading *= turns_about ? -1 : 1;
  } else {
    writer.add(errand.start, state.heads_for);
  }
  const float branch = writer.length();
  find([&](Spot turn) { writer.add(turn, state.heads_for); });
  state.is_open_ended = state.duty == Duty::charge;
  if (state.is_open_ended) {
    writer.add(errand.goal, 0);
  }
  for (uint32_t corner = 0; !state.is_open_ended && corner < unit.order().corner_count; ++corner) {
    const Corner& given = unit.army.marches[unit.order().first_corner + corner];
    if (given.heads_for > state.heads_for && !writer.add(given.spot, given.heads_for)) {
      break;
    }
  }
  writer.finish(positive(branch - behind_branch), branch, state.pose.heading);
}

}  // namespace throng
