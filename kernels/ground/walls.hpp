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

  /// Calls `visit(place, line)` for each wall in a list of the index. The loads of several overlap.
  template <class Visit>
  THRONG_HD void for_each_line(Span<const uint32_t> list, Visit&& visit) const {
#ifdef __CUDA_ARCH__
    constexpr uint32_t kTogether = 4;
#else
    constexpr uint32_t kTogether = 1;
#endif
    THRONG_NO_UNROLL
    for (uint32_t first = 0; first < list.size; first += kTogether) {
      Segment lines[kTogether];  // NOLINT(modernize-avoid-c-arrays): std::array is not device code
      THRONG_UNROLL
      for (uint32_t k = 0; k < kTogether; ++k) {
        lines[k] = all[list[glm::min(first + k, list.size - 1)]].line;
      }
      THRONG_UNROLL
      for (uint32_t k = 0; k < kTogether; ++k) {
        if (first + k < list.size) {
          visit(first + k, lines[k]);
        }
      }
    }
  }

  /// Whether a wall crosses a way of no more than the index's reach. NearWalls is quicker for many ways.
  [[nodiscard]] THRONG_HD bool hide(Vec2 point, Vec2 way) const {
    bool crossed = false;
    for_each_line(index.near(point), [&](uint32_t, Segment line) { crossed |= line.crossed_by(point, way); });
    return crossed;
  }
};

/// Those of a list whose places in it, modulo 32, have their bits set.
class PickedItems {
 public:
  THRONG_HD PickedItems(Span<const uint32_t> list, uint32_t bits) : list_(list), bits_(bits) { take_word(); }

  struct End {};
  [[nodiscard]] THRONG_HD PickedItems begin() const { return *this; }
  [[nodiscard]] THRONG_HD static End end() { return {}; }
  THRONG_HD bool operator!=(End /*end*/) const { return left_ != 0; }
  THRONG_HD uint32_t operator*() const { return list_[lowest_bit(left_)]; }
  THRONG_HD void operator++() {
    left_ &= left_ - 1;
    if (left_ == 0 && list_.size > 32) [[unlikely]] {
      list_ = list_.part(32, list_.size - 32);
      take_word();
    }
  }

 private:
  THRONG_HD void take_word() { left_ = list_.size < 32 ? bits_ & ((1U << list_.size) - 1) : bits_; }

  Span<const uint32_t> list_;
  uint32_t bits_;
  uint32_t left_ = 0;  ///< among the first 32 of the list
};

/// The walls around one point. It notes which are close and on which sides they lie, since a stairwell lists
/// many, and a body touches few.
class NearWalls {
 public:
  NearWalls() = default;

  /// `looks_round` says that it will be asked about many ways of over kClose.
  THRONG_HD NearWalls(const Walls& walls, Vec2 point, bool looks_round = true)
      : walls_(walls.all.data),
        near_(walls.index.near(point)),
        point_(point),
        sight_(looks_round ? square(1.1F * walls.index.reach) : 0) {
    walls.for_each_line(near_, [&](uint32_t place, Segment line) {
      const Vec2 offset = line.offset_to(point);
      const float squared = length_squared(offset);
      close_ |= squared < 1.05F * square(kClose) ? 1U << place % 32 : 0;
      if (looks_round) {
        constexpr float kRounding = 1e-3F;  // m
        const uint32_t bit = squared < 1.05F * sight_ ? 1U << place % 32 : 0;
        east_ |= greater(line.a.x, line.b.x) >= point.x - kRounding ? bit : 0;
        west_ |= lesser(line.a.x, line.b.x) <= point.x + kRounding ? bit : 0;
        north_ |= greater(line.a.y, line.b.y) >= point.y - kRounding ? bit : 0;
        south_ |= lesser(line.a.y, line.b.y) <= point.y + kRounding ? bit : 0;
      }
      if (squared < squared_) {
        squared_ = squared;
        offset_ = offset;
      }
    });
  }

  /// To the nearest wall; exact up to the index's reach.
  [[nodiscard]] THRONG_HD float distance() const { return std::sqrt(squared_); }
  [[nodiscard]] THRONG_HD Vec2 away() const { return direction_of(offset_); }

  [[nodiscard]] THRONG_HD bool hide(Vec2 way) const {
    if (length_squared(way) < squared_) {
      return false;
    }
    uint32_t bits = length_squared(way) < square(kClose) ? close_ : ~0U;
    if (length_squared(way) < sight_) {
      bits &= (way.x > 0 ? east_ : west_) & (way.y > 0 ? north_ : south_);
    }
    bool crossed = false;
    THRONG_NO_UNROLL
    for (PickedItems wall(near_, bits); !crossed && wall != PickedItems::end(); ++wall) {
      crossed = walls_[*wall].line.crossed_by(point_, way);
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
    for (const uint32_t index : within(square(range))) {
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
      for (const uint32_t wall : within(square(3 * glm::length(way) + 2 * clearance))) {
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
    for (const uint32_t wall : within(square(glm::length(way) + clearance))) {
      const Segment line = walls_[wall].line;
      safe = safe && !line.crossed_by(point_, way) && length_squared(line.offset_to(point_ + way)) >= least;
    }
    return safe;
  }

 private:
  static constexpr float kClose = 0.6F;  // m

  /// Some that include all within the root of `squared`.
  [[nodiscard]] THRONG_HD PickedItems within(float squared) const {
    return {near_, squared < square(kClose) ? close_ : (squared < sight_ ? east_ | west_ : ~0U)};
  }

  const Wall* walls_ = nullptr;
  Span<const uint32_t> near_;
  Vec2 point_{0.0F};
  float sight_ = 0;  ///< m²
  uint32_t close_ = 0;
  // Those in sight that reach to each side of the point.
  uint32_t east_ = 0;
  uint32_t west_ = 0;
  uint32_t north_ = 0;
  uint32_t south_ = 0;
  Vec2 offset_{0.0F};
  float squared_ = kFar;
};

}  // namespace throng
