#include "compile/grid_layout.hpp"

#include <algorithm>

#include "kernels/neighbours/key_filter.hpp"

namespace throng {

namespace {

Lattice lay_out_lattice(const Edges& edges, int dims, double cell, uint64_t particles) {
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

  Lattice grid;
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

  grid.keys_per_metre = static_cast<float>(kKeysPerCell / cell);
  for (int axis = 0; axis < dims; ++axis) {
    // Keys must wrap where the world does. A smaller scale only lets more through.
    grid.key_scale[axis] =
        grid.periodic[axis]
            ? static_cast<float>(std::floor(extent[axis] * grid.keys_per_metre / 256) * 256 / extent[axis])
            : grid.keys_per_metre;
  }
  // Rounding down, a borrow from the byte below, and the floats' own spacing at the world's rim.
  grid.key_slack =
      (dims == 3 ? 3.0F : 2.5F) + 0x1p-21F * glm::length(glm::max(-edges.low, edges.high) * grid.key_scale);
  return grid;
}

uint32_t cells_of(const Lattice& lattice) {
  return static_cast<uint32_t>(lattice.size.x) * lattice.size.y * lattice.size.z;
}

}  // namespace

float fine_radius(std::vector<std::pair<float, uint64_t>> radii_and_counts, float least_cell) {
  constexpr float kLeastRatio = 1.8F;
  constexpr double kLargestShare = 0.15;
  std::ranges::sort(radii_and_counts, std::greater());
  double total = 0;
  std::ranges::for_each(radii_and_counts,
                        [&](const auto& crowd) { total += static_cast<double>(crowd.second); });
  const float largest = radii_and_counts.empty() ? 0 : radii_and_counts.front().first;
  float fine = largest;
  double larger = 0;
  for (const auto& [radius, count] : radii_and_counts) {
    fine = larger <= kLargestShare * total && 2 * largest >= kLeastRatio * std::max(2 * radius, least_cell)
               ? radius
               : fine;
    larger += static_cast<double>(count);
  }
  return fine;
}

Grid lay_out_grid(const Edges& edges, int dims, double cell, uint64_t particles, float extra_radius,
                  uint64_t large) {
  Grid grid;
  grid.levels[0] = lay_out_lattice(edges, dims, cell, particles);
  grid.level_count = extra_radius > 0 ? 2 : 1;
  if (extra_radius > 0) {
    // Twice as wide as they need be, since most who look find them empty. They come first, so that the large
    // bodies' long searches start first.
    grid.levels[1] = lay_out_lattice(edges, dims, 2 * (cell + 2 * extra_radius), particles);
    grid.extra_radius = extra_radius;
    const double rows = std::pow(std::ceil(2 * extra_radius / cell) + 4, dims - 1);
    if (extra_radius > 1.2 * cell && rows * static_cast<double>(large) <= static_cast<double>(particles)) {
      grid.contact_rows = static_cast<uint32_t>(rows);
      grid.contact_jobs = static_cast<uint32_t>(grid.contact_rows * large);
    }
    grid.levels[0].first_cell = cells_of(grid.levels[1]);
  }
  grid.cell_count = grid.levels[0].first_cell + cells_of(grid.levels[0]);
  return grid;
}

Grid lay_out_grid_over_floor(const Edges& edges, double cell, double floor_cell, uint64_t particles,
                             float extra_radius) {
  Grid grid;
  grid.levels[0] = lay_out_lattice(edges, 3, cell, particles);
  grid.levels[1] = lay_out_lattice(edges, 2, floor_cell, particles);
  grid.level_count = 2;
  grid.extra_radius = extra_radius;
  grid.levels[0].first_cell = cells_of(grid.levels[1]);
  grid.cell_count = grid.levels[0].first_cell + cells_of(grid.levels[0]);
  return grid;
}

Map lay_out_map(const Edges& edges, uint64_t cells, float finest) {
  const auto budget = static_cast<float>(cells);
  const Vec2 extent(edges.high - edges.low);
  const float cell =
      std::max({finest, std::sqrt(extent.x / budget * extent.y), std::max(extent.x, extent.y) / 8192});
  return {Vec2(edges.low), cell, glm::ivec2(glm::ceil(extent / cell))};
}

}  // namespace throng
