// Walls are exact segments, upright and endless in a 3D world. They block sight and motion.
#pragma once

#include "kernels/ground/geometry.hpp"

namespace throng {

struct alignas(16) Wall {
  Segment line;
  Vec2 before;  ///< the vertex before `line.a` in its chain, or `line.a` at the chain's start
  bool ends_chain;
  bool one_sided;  ///< an outline, with the walkable area on its left
};

struct Walls {
  Span<const Wall> all;
  PlaneIndex index;
};

/// The walls around one point.
class NearWalls {
 public:
  NearWalls() = default;

  THRONG_HD NearWalls(const Walls& walls, Vec2 point)
      : walls_(walls.all.data), near_(walls.index.near(point)), point_(point) {
    THRONG_NO_UNROLL
    for (const uint32_t wall : near_) {
      const Vec2 offset = walls_[wall].line.offset_to(point);
      if (length_squared(offset) < squared_) {
        squared_ = length_squared(offset);
        offset_ = offset;
      }
    }
  }

  /// To the nearest wall; exact up to the index's reach.
  [[nodiscard]] THRONG_HD float distance() const { return std::sqrt(squared_); }
  [[nodiscard]] THRONG_HD Vec2 away() const { return direction_of(offset_); }

  [[nodiscard]] THRONG_HD bool hide(Vec2 way) const {
    if (length_squared(way) < squared_) {
      return false;
    }
    bool crossed = false;
    THRONG_NO_UNROLL
    for (const uint32_t wall : near_) {
      crossed = crossed || walls_[wall].line.crossed_by(point_, way);
    }
    return crossed;
  }

  /// Calls `visit(distance, away)` for each wall face or corner within `range`, so that a wall drawn
  /// in many pieces counts once.
  template <class Visit>
  THRONG_HD void for_each_face(float range, Visit&& visit) const {
    if (squared_ >= square(range)) {
      return;
    }
    THRONG_NO_UNROLL
    for (const uint32_t index : near_) {
      const Wall wall = walls_[index];
      const float along = wall.line.along(point_);
      const Vec2 from_start = point_ - wall.line.a;
      const Vec2 offset = from_start - saturate(along) * (wall.line.b - wall.line.a);
      const float distance = glm::length(offset);
      if (distance >= range || (along >= 1 && !wall.ends_chain)) {
        continue;
      }
      const bool at_corner = along < 0;
      if (at_corner ? glm::dot(from_start, wall.line.a - wall.before) < 0
                    : wall.one_sided && cross(wall.line.b - wall.line.a, from_start) < 0) {
        continue;
      }
      if (!hide(-0.98F * offset)) {
        visit(distance, direction_of(offset));
      }
    }
  }

  /// Shortens `way` so that it crosses no wall and ends `clearance` from them all. For each wall that it
  /// meets, `bounce(away, depth)` is told how far the way went into it, and returns a further move.
  template <class Bounce>
  THRONG_HD Vec2 slide(Vec2 way, float clearance, Bounce&& bounce) const {
    if (squared_ > square(glm::length(way) + clearance)) {
      return way;
    }
    for (int sweep = 0; sweep < 2; ++sweep) {
      THRONG_NO_UNROLL
      for (const uint32_t wall : near_) {
        const Segment line = walls_[wall].line;
        if (length_squared(line.offset_to(point_ + way)) >= square(clearance) &&
            !line.crossed_by(point_, way)) {
          continue;
        }
        // The whole segment lies behind the tangent at its point nearest to the start.
        const Vec2 offset = line.offset_to(point_);
        const Vec2 away = direction_of(offset);
        const float distance = glm::length(offset);
        const float shortfall = lesser(clearance - distance, 0.1F * clearance) - glm::dot(way, away);
        if (shortfall > 0) {
          way += shortfall * away + bounce(away, shortfall);
        }
      }
    }
    return is_safe(way, clearance) ? way : Vec2(0.0F);
  }

  /// Whether the way crosses no wall and keeps some distance. In a sharp corner the push of one wall, or of
  /// the world's edge, can go through another.
  [[nodiscard]] THRONG_HD bool is_safe(Vec2 way, float clearance) const {
    if (squared_ > square(glm::length(way) + clearance)) {
      return true;
    }
    const float least = lesser(squared_, square(0.5F * clearance));
    bool safe = true;
    THRONG_NO_UNROLL
    for (const uint32_t wall : near_) {
      const Segment line = walls_[wall].line;
      safe = safe && !line.crossed_by(point_, way) && length_squared(line.offset_to(point_ + way)) >= least;
    }
    return safe;
  }

 private:
  const Wall* walls_ = nullptr;
  Span<const uint32_t> near_;
  Vec2 point_{0.0F};
  Vec2 offset_{0.0F};
  float squared_ = kFar;
};

}  // namespace throng
