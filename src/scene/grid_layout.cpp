#include "scene/grid_layout.hpp"

#include <algorithm>

namespace throng {

Grid lay_out_grid(const Edges& edges, int dims, double cell, uint64_t particles) {
  constexpr double kWidest = 1 << 22;  // cells; a float counts no further with any precision to spare
  const auto budget = static_cast<double>(std::clamp<uint64_t>(4 * particles, 4096, 1U << 30U));
  const glm::dvec3 extent = glm::dvec3(edges.high) - glm::dvec3(edges.low);
  glm::dvec3 span(1.0);
  for (int axis = 0; axis < dims; ++axis) {
    span[axis] = std::clamp(std::floor(extent[axis] / cell + 1e-6), 1.0, kWidest);
  }
  glm::dvec3 size = span;
  while (size.x * size.y * size.z > budget) {
    double& longest = size.z >= std::max(size.x, size.y) ? size.z : (size.y >= size.x ? size.y : size.x);
    longest = std::ceil(longest / 2);
  }

  Grid grid;
  grid.sorts = true;
  grid.origin = edges.low;
  for (int axis = 0; axis < dims; ++axis) {
    grid.periodic[axis] = edges.period[axis] > 0;
    if (grid.periodic[axis]) {
      // The seam must fall on the table's, so the table shrinks to a whole share of the span.
      const double folds = std::ceil(span[axis] / size[axis]);
      size[axis] = std::floor(span[axis] / folds);
      span[axis] = size[axis] * folds;
    }
    grid.inverse_cell[axis] = static_cast<float>(span[axis] / extent[axis]);
  }
  grid.span = span;
  grid.size = size;
  grid.cell_count = static_cast<uint32_t>(size.x * size.y * size.z);
  return grid;
}

Map lay_out_map(const Edges& edges, uint64_t particles) {
  constexpr float kFinest = 0.25F;  // m
  const auto budget = static_cast<float>(std::clamp<uint64_t>(2 * particles, 1U << 16U, 1U << 22U));
  const Vec2 extent(edges.high - edges.low);
  const float cell =
      std::max({kFinest, std::sqrt(extent.x / budget * extent.y), std::max(extent.x, extent.y) / 8192});
  return {Vec2(edges.low), cell, glm::ivec2(glm::ceil(extent / cell))};
}

}  // namespace throng
