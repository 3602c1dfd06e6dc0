// The world's box, and what its sides do to a particle.
#pragma once

#include <array>

#include "kernels/core/math.hpp"

namespace throng {

enum class Edge : uint8_t { wall, periodic, open };
constexpr std::array<const char*, 3> choices(Edge /*edge*/) { return {"wall", "periodic", "open"}; }

struct Edges {
  Vec3 low{0.0F};
  Vec3 high{0.0F};
  Vec3 period{0.0F};          ///< m; 0 on an axis that is not periodic
  Vec3 inverse_period{0.0F};  ///< likewise
  glm::vec<3, bool> is_wall{true};

  template <int Dims>
  [[nodiscard]] THRONG_HD Vec<Dims> nearest_image(Vec<Dims> offset) const {
    for (int axis = 0; axis < Dims; ++axis) {
      if (std::fabs(offset[axis]) * inverse_period[axis] > 0.5F) {
        offset[axis] -= std::copysign(period[axis], offset[axis]);
      }
    }
    return offset;
  }

  [[nodiscard]] THRONG_HD bool is_periodic() const { return period != Vec3(0.0F); }

  /// Whether the point lies behind a wall edge, seen from above.
  [[nodiscard]] THRONG_HD bool hide(Vec2 point) const {
    return (is_wall.x && (point.x < low.x || point.x > high.x)) ||
           (is_wall.y && (point.y < low.y || point.y > high.y));
  }
};

}  // namespace throng
