// The lines that make doors and zones one-way. People cross each only from its right to its left.
#pragma once

#include "compile/wall_chains.hpp"

namespace throng {

/// The line, turned so that `way` leads from its right to its left.
Chain facing(Chain line, const Point& way);

/// In the atlas, from the world's centre. A zone has one at each end, one through each corner of the walls in
/// it and others in between, so that nobody gets far against its direction.
std::vector<WallChain> one_way_lines(const Scenario& scenario, glm::dvec3 origin,
                                     const std::vector<WallChain>& walls);

}  // namespace throng
