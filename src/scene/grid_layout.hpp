// Lays out the neighbour grid and the maps over the world.
#pragma once

#include "kernels/sim_params.hpp"

namespace throng {

/// Cells of at least `cell` metres, in a table of at most a few entries for each particle.
Grid lay_out_grid(const Edges& edges, int dims, double cell, uint64_t particles);

Map lay_out_map(const Edges& edges, uint64_t particles);

}  // namespace throng
