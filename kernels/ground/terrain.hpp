// The heights of uneven ground, and how a slope slows people.
#pragma once

#include "kernels/core/math.hpp"

namespace throng {

/// The share of their speed that people keep over the ground, on a gradient that is positive uphill. It is
/// Tobler's (1993) hiking function, except that nobody goes faster than on the level.
THRONG_HD float pace_on_gradient(float gradient) {
  return bounded(std::exp(-3.5F * (std::fabs(gradient + 0.05F) - 0.05F)), 0.02F, 1);
}

/// Heights on a square lattice, row by row. Beyond it, the ground goes on at the height of its rim.
struct Terrain {
  Vec2 origin{0.0F};
  float spacing = 1;   ///< m
  glm::ivec2 size{0};  ///< at least two points each way
  const float* heights = nullptr;

  [[nodiscard]] THRONG_HD float height_at(Vec2 point) const {
    const Vec2 at = glm::clamp((point - origin) / spacing, Vec2(0.0F), Vec2(size - 1));
    const glm::ivec2 cell = glm::min(glm::ivec2(at), size - 2);
    const Vec2 share = at - Vec2(cell);
    const float* below = heights + (cell.y * size.x + cell.x);
    const float* above = below + size.x;
    return glm::mix(glm::mix(below[0], below[1], share.x), glm::mix(above[0], above[1], share.x), share.y);
  }

  /// Over a stride, so that the steps of an image's grey levels do not count as cliffs.
  [[nodiscard]] THRONG_HD Vec2 gradient_at(Vec2 point) const {
    const float half = greater(0.5F, spacing / 2);
    return Vec2(height_at(point + Vec2(half, 0)) - height_at(point - Vec2(half, 0)),
                height_at(point + Vec2(0, half)) - height_at(point - Vec2(0, half))) /
           (2 * half);
  }
};

}  // namespace throng
