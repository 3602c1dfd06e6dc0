// Pushes randomly placed bodies apart until none overlaps.
#pragma once

#include "compile/spawn/spawn_region.hpp"

namespace throng {

/// A particle while it is being pushed clear of others. Lengths are in m.
struct Ball {
  Vec3 position;
  float radius;
  uint32_t id;
  uint32_t region;  ///< index of the region that holds it, or kNone for one that must not move
};

/// Reorders the balls, the same way on any number of threads. Returns the indices of those that still
/// overlap when no more progress is made.
std::vector<uint32_t> relax(std::vector<Ball>& balls, const std::vector<SpawnRegion>& regions, int dims);

}  // namespace throng
