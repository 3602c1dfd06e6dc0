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
