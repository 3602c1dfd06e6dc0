// Lays out the neighbour grid and the maps over the world.
#pragma once

#include <vector>

#include "kernels/step/sim_params.hpp"

namespace throng {

/// The largest radius on the grid's fine level. Crowds with larger ones go on a coarse level, if they are few
/// enough and large enough for that to pay. `least_cell` is what other laws than contact ask for.
float fine_radius(std::vector<std::pair<float, uint64_t>> radii_and_counts, float least_cell);

/// Cells of at least `cell` metres, in a table of at most a few entries for each particle. With an
/// `extra_radius` there is a coarse level too, for at most `large` bodies.
Grid lay_out_grid(const Edges& edges, int dims, double cell, uint64_t particles, float extra_radius,
                  uint64_t large);

/// The same for a 3D world in which people stand. Its coarse level is flat, with cells of `floor_cell` metres.
Grid lay_out_grid_over_floor(const Edges& edges, double cell, double floor_cell, uint64_t particles,
                             float extra_radius);

/// About `cells` of them, but none smaller than `finest` metres.
Map lay_out_map(const Edges& edges, uint64_t cells, float finest);

}  // namespace throng
