// Places a unit in its formation.
#pragma once

#include "compile/spawn/placement.hpp"

namespace throng {

/// The box in which the crowd's formation lies at the start.
Bounds bounds_of_ranks(const CompiledScene& scene, uint32_t crowd);

/// Fills in the result's points, or its refusal.
void place_in_ranks(const SpawnGround& ground, const TakenRoom& taken, Placed& result);

}  // namespace throng
