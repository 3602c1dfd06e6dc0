// How a formation narrows between walls and follows the bends of its path.
//
// The corridor is a row of ribs across the path, each as wide as the formation, or as the walls let it be. The
// ranks flow through it like a liquid: a place keeps its share of the width, and the volume between it and the
// centre. Where a rank is squeezed, its members fall in behind each other.
#pragma once

#include "kernels/systems/units/muster.hpp"
#include "kernels/systems/units/path.hpp"

namespace throng {

/// Where a place is, and which way it faces.
struct Station {
  Vec2 at;
  Vec2 onward;
  Spot anchor;  ///< a spot of the path beside it
  float height;
};

class Corridor {
 public:
  THRONG_HD explicit Corridor(const UnitView& unit)
      : unit_(unit),
        formation_(unit.formation()),
        ribs_(unit.ribs()),
        count_(static_cast<uint32_t>(bounded(Path(unit).length() / kClosestRibs + 2, 2, Rib::kMost))),
        gap_(Path(unit).length() / static_cast<float>(count_ - 1)) {}

  /// Finds how far the walls are to each side. Several threads share the work, and `shape` completes it.
  THRONG_HD void survey(const SimParams& sim, uint32_t lane, uint32_t lanes) const {
    const Path path(unit_);
    const float smoothing = greater(gap_, 1.5F);
    for (uint32_t rib = lane; rib < count_; rib += lanes) {
      const float along = gap_ * static_cast<float>(rib);
      const Spot spot = path.spot_at(along);
      const Vec2 onward = path.direction_between(along - smoothing, along + smoothing);
      const float body = sim.crowds[unit_.crowd].radius.max;
      ribs_[rib] = {spot,
                    onward,
                    -room_beside(spot, -left_of(onward), body),
                    room_beside(spot, left_of(onward), body),
                    0,
                    sim.footing_at(spot.laid(), onward, kWalkingSpeed).factor,
                    0,
                    storey_height(sim, unit_.army, spot)};
    }
  }

  /// Tapers the ribs towards each narrow, and measures their volume.
  THRONG_HD void shape(float body) const {
    const Unit& state = unit_.state;
    const float needed = needed_beside();
    const uint32_t last_in_use = rib_at(state.is_open_ended ? state.end : state.end + formation_.front);
    bool fits_at_end = true;
    for (uint32_t rib = rib_at(state.end - formation_.rear); rib <= last_in_use; ++rib) {
      fits_at_end = fits_at_end && lesser(ribs_[rib].left, -ribs_[rib].right) >= needed;
    }
    for (uint32_t rib = 0; rib < count_; ++rib) {
      Rib& own = ribs_[rib];
      if (rib > last_in_use && (fits_at_end || state.is_open_ended)) {
        own.left = formation_.width;
        own.right = -formation_.width;
      }
      own.room = lesser(own.left, -own.right) - needed;
      // On the inside of a bend, ribs must not cross.
      const float turn = cross(own.onward, ribs_[glm::min(rib + 1, count_ - 1)].onward);
      const float inside = 0.7F * gap_ / greater(std::fabs(turn), 1e-6F);
      own.left = turn > 0 ? lesser(own.left, inside) : own.left;
      own.right = turn < 0 ? greater(own.right, -inside) : own.right;
    }
    for (uint32_t rib = 1; rib < count_; ++rib) {
      taper(ribs_[rib], ribs_[rib - 1]);
    }
    for (uint32_t rib = count_ - 1; rib-- > 0;) {
      taper(ribs_[rib], ribs_[rib + 1]);
    }
    measure(body);
    // No rib follows the last, so its pace is free to say this.
    ribs_[count_ - 1].pace = fits_at_end ? 1 : 0;
  }

  /// Whether the formation has its whole room where its march ends.
  [[nodiscard]] THRONG_HD bool fits_at_end() const { return ribs_[count_ - 1].pace > 0; }

  /// Whether walls shape the corridor anywhere between these two points of the path.
  [[nodiscard]] THRONG_HD bool is_confined(float from, float to) const {
    bool confined = false;
    for (uint32_t rib = rib_at(from); rib <= rib_at(to); ++rib) {
      confined = confined || ribs_[rib].room < 0;
    }
    return confined;
  }

  /// The most volume that may pass, while nobody between these points goes farther than 1 m.
  [[nodiscard]] THRONG_HD float pace_between(float from, float to) const {
    float pace = 1;
    for (uint32_t rib = rib_at(from); rib <= rib_at(to) && rib + 1 < count_; ++rib) {
      pace = lesser(pace, ribs_[rib].pace);
    }
    return pace;
  }

  // Beyond its ends, the corridor goes on at its whole width.
  [[nodiscard]] THRONG_HD float volume_at(float along) const {
    const float inside = bounded(along, 0, gap_ * static_cast<float>(count_ - 1));
    const uint32_t rib = glm::min(rib_at(inside), count_ - 2);
    return glm::mix(ribs_[rib].volume, ribs_[rib + 1].volume, inside / gap_ - static_cast<float>(rib)) +
           (along - inside);
  }
  [[nodiscard]] THRONG_HD float along_at(float volume) const {
    const Between at = find(volume);
    return gap_ * (static_cast<float>(at.rib - ribs_) + at.share) + at.beyond;
  }

  /// `offset` is the place's, from the formation's centre.
  [[nodiscard]] THRONG_HD Station station(Vec2 offset, float volume) const {
    constexpr float kGoldenRatio = 0.618034F;
    Between at = find(volume + offset.x);
    const float squeeze = squeeze_of(glm::mix(width_of(at.rib[0]), width_of(at.rib[1]), at.share));
    if (squeeze > 0) {
      const float phase = kGoldenRatio * std::fabs(offset.y / formation_.spacing) + (offset.y < 0 ? 0.5F : 0);
      at = find(volume + offset.x + squeeze * formation_.spacing * (phase - std::floor(phase) - 0.5F));
    }
    const float across = 0.5F + (offset.y - formation_.middle) / formation_.width;
    const Vec2 onward = direction_of(glm::mix(at.rib[0].onward, at.rib[1].onward, at.share));
    return {glm::mix(point_on(at.rib[0], across), point_on(at.rib[1], across), at.share) + at.beyond * onward,
            onward, at.rib[at.share < 0.5F ? 0 : 1].spot,
            glm::mix(at.rib[0].height, at.rib[1].height, at.share)};
  }

  /// The speed in m/s for which stairs and slow ground are reckoned.
  static constexpr float kWalkingSpeed = 1.4F;

 private:
  static constexpr float kClosestRibs = 0.75F;  // m

  /// A point between a rib and the next, or beyond the corridor's end.
  struct Between {
    const Rib* rib;
    float share;
    float beyond;  ///< m
  };

  [[nodiscard]] THRONG_HD uint32_t rib_at(float along) const {
    return static_cast<uint32_t>(bounded(along / gap_, 0, static_cast<float>(count_ - 1)));
  }

  [[nodiscard]] THRONG_HD Between find(float volume) const {
    uint32_t low = 0;
    THRONG_NO_UNROLL
    for (uint32_t high = count_ - 1; high - low > 1;) {
      const uint32_t middle = (low + high) / 2;
      low = ribs_[middle].volume <= volume ? middle : low;
      high = ribs_[middle].volume <= volume ? high : middle;
    }
    const float inside = bounded(volume, ribs_[low].volume, ribs_[low + 1].volume);
    return {ribs_ + low,
            (inside - ribs_[low].volume) / greater(ribs_[low + 1].volume - ribs_[low].volume, 1e-9F),
            volume - inside};
  }

  /// m from the path to the outermost place.
  [[nodiscard]] THRONG_HD float needed_beside() const {
    return std::fabs(formation_.middle) + 0.5F * (formation_.width - formation_.spacing) - 0.01F;
  }
  THRONG_HD static float width_of(const Rib& rib) { return rib.left - rib.right; }
  THRONG_HD static Vec2 point_on(const Rib& rib, float across) {
    return rib.spot.at + glm::mix(rib.right, rib.left, across) * left_of(rib.onward);
  }
  /// From 0 while all files have room to 1 where they must interleave.
  [[nodiscard]] THRONG_HD float squeeze_of(float width) const {
    return saturate((formation_.width / width - 1.1F) / 0.7F);
  }

  /// m that a body's centre can go to one side, anywhere up to the ribs before and after.
  [[nodiscard]] THRONG_HD float room_beside(Spot spot, Vec2 side, float body) const {
    const Barriers& barriers = unit_.army.ways.barriers;
    const float half = lesser(0.6F * gap_, 0.5F * barriers.index.reach);
    const float margin = 1.2F * body;
    float room = formation_.width + margin;
    const float stride = 1.7F * barriers.index.reach;
    THRONG_NO_UNROLL
    for (uint32_t piece = 0; stride * static_cast<float>(piece) < room; ++piece) {
      THRONG_NO_UNROLL
      for (const uint32_t item :
           barriers.index.near(spot.laid() + stride * (static_cast<float>(piece) + 0.5F) * side)) {
        // A shut door on the path leaves the corridor as it will be once the door is open.
        if (const Barrier& barrier = barriers.all[item]; barrier.kind == Barrier::kWall) {
          room = lesser(
              room, distance_in_strip(barrier.line.a - spot.laid(), barrier.line.b - spot.laid(), side, half));
        }
      }
    }
    return positive(room - margin);
  }

  /// How far along `side` a line first enters the strip that reaches `half` to each side of that ray.
  THRONG_HD static float distance_in_strip(Vec2 a, Vec2 b, Vec2 side, float half) {
    const Vec2 off(cross(side, a), cross(side, b));
    if (lesser(off.x, off.y) > half || greater(off.x, off.y) < -half) {
      return kFar;
    }
    const auto at_edge = [&](float edge, float fallback) {
      const float share = off.x != off.y ? saturate((edge - off.x) / (off.y - off.x)) : fallback;
      return glm::dot(glm::mix(a, b, share), side);
    };
    const Vec2 ends(at_edge(-half, 0), at_edge(half, 1));
    return greater(ends.x, ends.y) > 0 ? positive(lesser(ends.x, ends.y)) : kFar;
  }

  /// A funnel's sides stand at 45°.
  THRONG_HD void taper(Rib& rib, const Rib& neighbour) const {
    rib.left = lesser(rib.left, neighbour.left + gap_);
    rib.right = greater(rib.right, neighbour.right - gap_);
    rib.room = lesser(rib.room, neighbour.room + gap_);
  }

  THRONG_HD void measure(float body) const {
    // In a narrow, people close up to this share of their usual ground.
    const float closest = square(lesser(2.9F * body / formation_.spacing, 1));
    for (uint32_t rib = 0; rib < count_; ++rib) {
      Rib& own = ribs_[rib];
      // The formation's width includes half a spacing beyond its outer files, which a squeezed one does not
      // have.
      const float free = width_of(own);
      const float spare = 0.5F * formation_.spacing * (1 - squeeze_of(free + formation_.spacing));
      const float width = bounded(free + 2 * spare, lesser(2.2F * body, formation_.width), formation_.width);
      const float middle =
          width < formation_.width
              ? 0.5F * (own.left + own.right)
              : bounded(formation_.middle, own.right - spare + 0.5F * width, own.left + spare - 0.5F * width);
      own.left = middle + 0.5F * width;
      own.right = middle - 0.5F * width;
      if (rib > 0) {
        Rib& before = ribs_[rib - 1];
        const float mean = 0.5F * (width + width_of(before));
        const float length =
            greater(glm::dot(point_on(own, 0.5F) - point_on(before, 0.5F), before.onward), 0.2F * gap_);
        const float density = mean / formation_.width / glm::mix(1.0F, closest, squeeze_of(mean));
        own.volume = before.volume + length * density;
        before.pace *= density;
      }
    }
  }

  const UnitView& unit_;
  const FormationRow& formation_;
  Rib* ribs_;
  uint32_t count_;
  float gap_;  ///< m from one rib to the next
};

/// Of the place at `offset` from the formation's centre.
THRONG_HD Station station_of(const SimParams& sim, const UnitView& unit, const Pose& pose, Vec2 offset) {
  if (unit.state.is_in_corridor) {
    return Corridor(unit).station(offset, pose.volume);
  }
  return {pose.centre.at + offset.x * pose.heading + offset.y * left_of(pose.heading), pose.heading,
          pose.centre, storey_height(sim, unit.army, pose.centre)};
}

/// Where on its path a unit's ranks begin and end.
THRONG_HD Vec2 extent_on_path(const UnitView& unit) {
  const FormationRow& formation = unit.formation();
  const Pose& pose = unit.state.pose;
  if (!unit.state.is_in_corridor) {
    return {pose.along - formation.rear, pose.along + formation.front};
  }
  const Corridor corridor(unit);
  return {corridor.along_at(pose.volume - formation.rear), corridor.along_at(pose.volume + formation.front)};
}

}  // namespace throng
