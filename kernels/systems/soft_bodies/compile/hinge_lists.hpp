// Finds where strands and meshes bend.
#pragma once

#include "kernels/systems/soft_bodies/compile/topology.hpp"

namespace throng {

/// Fills the topology's hinges, for the bodies that have a `bending`. All else in it must be complete.
void list_hinges(const Settings& settings, SoftBodyTopology& topology);

}  // namespace throng
