// The walls as units see them, and straight ways among them, through portals too.
#pragma once

#include "kernels/ground/geometry.hpp"

namespace throng {

/// A point on some deck. In a scene without levels, the shift is zero.
struct Spot {
  Vec2 at;     ///< m from the world's centre
  Vec2 shift;  ///< from there into the atlas

  [[nodiscard]] THRONG_HD Vec2 laid() const { return at + shift; }
  [[nodiscard]] THRONG_HD bool shares_deck(const Spot& other) const {
    return length_squared(shift - other.shift) < 1;
  }
};

/// A line in the atlas. Posts that stand free are left out, since ranks simply part round them.
struct alignas(16) Barrier {
  static constexpr uint32_t kWall = 1;
  static constexpr uint32_t kShutDoor = 2;
  static constexpr uint32_t kPortal = 4;
  static constexpr uint32_t kAny = kWall | kShutDoor;
  Segment line;
  Vec2 shift;  ///< of a portal, to the deck on its left
  uint32_t kind;
};

/// How far a straight way gets.
struct Sweep {
  Spot end;
  float share;  ///< of the way

  [[nodiscard]] THRONG_HD bool is_clear() const { return share >= 1; }
};

struct Barriers {
  Span<const Barrier> all;
  PlaneIndex index;
  bool has_walls = false;  ///< beside the world's edges
  bool has_portals = false;

  /// Follows the way until it crosses a barrier of these `kinds`, or passes the end of one within `clearance`.
  /// That must be less than the index's reach.
  [[nodiscard]] THRONG_HD Sweep sweep(Spot from, Vec2 to, uint32_t kinds, float clearance = 0) const {
    constexpr int kMostPieces = 100'000;
    const Vec2 way = to - from.at;
    const float length = glm::length(way);
    const float stride = 2 * (index.reach - clearance) / greater(length, 1e-6F);
    const float slack = 1e-3F / greater(length, 1e-3F);
    float done = length > 0 && (kinds != 0 || has_portals) ? 0 : 1;
    THRONG_NO_UNROLL
    for (int piece = 0; piece < kMostPieces && done < 1; ++piece) {
      float until = lesser(done + stride, 1);
      const Barrier* met = nullptr;
      THRONG_NO_UNROLL
      for (const uint32_t item : index.near(from.laid() + 0.5F * (done + until) * way)) {
        const Barrier& barrier = all[item];
        const float share = (barrier.kind & (kinds | Barrier::kPortal)) != 0
                                ? share_until(barrier, from.laid(), way, clearance)
                                : kFar;
        if (share >= done - slack && share <= until) {
          until = share;
          met = &barrier;
        }
      }
      if (met != nullptr && met->kind != Barrier::kPortal) {
        return {{from.at + until * way, from.shift}, lesser(until, 0.99999F)};
      }
      from.shift += met != nullptr ? met->shift : Vec2(0.0F);
      done = until;
    }
    return {{to, from.shift}, 1};
  }

  /// Whether a body gets from one to the other in a straight line.
  [[nodiscard]] THRONG_HD bool connect(Spot from, Spot to, uint32_t kinds, float clearance) const {
    const Sweep found = sweep(from, to.at, kinds, clearance);
    return found.is_clear() && found.end.shares_deck(to);
  }

  /// The farthest spot towards `to` that keeps `margin` before the first barrier.
  [[nodiscard]] THRONG_HD Spot reach_towards(Spot from, Vec2 to, float margin) const {
    const Sweep found = sweep(from, to, Barrier::kAny);
    if (found.is_clear()) {
      return found.end;
    }
    const float length = positive(glm::distance(from.at, found.end.at) - margin);
    return sweep(from, from.at + length * direction_of(to - from.at), 0).end;
  }

 private:
  THRONG_HD static float share_until(const Barrier& barrier, Vec2 from, Vec2 way, float clearance) {
    const Segment line = barrier.line;
    const float turn = cross(line.b - line.a, way);
    float share = kFar;
    if (turn != 0 && line.crossed_by(from, way) && (barrier.kind != Barrier::kPortal || turn > 0)) {
      share = saturate(cross(line.b - line.a, line.a - from) / turn);
    }
    if (barrier.kind == Barrier::kPortal || clearance == 0) {
      return share;
    }
    return lesser(share, lesser(share_beside(line.a - from, way, clearance),
                                share_beside(line.b - from, way, clearance)));
  }

  /// A corner that is no nearer to the way than to one of its ends is not in the way.
  THRONG_HD static float share_beside(Vec2 corner, Vec2 way, float clearance) {
    const float share = glm::dot(corner, way) / length_squared(way);
    const float gap = length_squared(corner - share * way);
    const bool is_met = share > 0 && share < 1 && gap < square(clearance) &&
                        gap < 0.9F * lesser(length_squared(corner), length_squared(corner - way));
    return is_met ? share : kFar;
  }
};

}  // namespace throng
