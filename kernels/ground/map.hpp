// The map of density and body force on the ground.
#pragma once

#include "kernels/core/math.hpp"

namespace throng {

/// What one square of the ground has seen.
struct alignas(16) MapCell {
  float density;       ///< 1/m², at the last look
  float peak_density;  ///< 1/m²
  float peak_load;     ///< N
  float crowded_time;  ///< s above 4 per m²
};

/// A load on a wall and its place, packed so that the greater load is the greater number.
struct WallLoadPeak {
  static constexpr float kSteps = 0xFFFF;  ///< across the world
  uint64_t bits;

  THRONG_HD static WallLoadPeak of(float load, Vec2 at, Vec2 low, Vec2 high) {
    const glm::uvec2 steps(glm::clamp((at - low) / (high - low), 0.0F, 1.0F) * kSteps + 0.5F);
    return {uint64_t{bits_of(load)} << 32U | steps.x << 16U | steps.y};
  }
  /// N/m.
  [[nodiscard]] float load() const { return float_of(static_cast<uint32_t>(bits >> 32U)); }
  [[nodiscard]] Vec2 at(Vec2 low, Vec2 high) const {
    return low + Vec2(bits >> 16U & 0xFFFFU, bits & 0xFFFFU) / kSteps * (high - low);
  }
};

/// Square cells, row by row.
struct Map {
  Vec2 origin{0.0F};
  float cell = 0;  ///< m
  glm::ivec2 size{0};
  MapCell* cells = nullptr;

  [[nodiscard]] THRONG_HD Vec2 centre_of(uint32_t index) const {
    return origin + (Vec2(index % size.x, index / size.x) + 0.5F) * cell;
  }
};

}  // namespace throng
