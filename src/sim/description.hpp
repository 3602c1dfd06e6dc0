// A run and its ground as JSON, for the command line and for scripts.
#pragma once

#include "sim/simulation.hpp"

namespace throng {

/// The keys that `run` and `check` share.
Json describe_run(const Simulation& simulation, double ms_per_step, Effort effort);

/// The floor, the walls with the doors that are shut, and the zones, in the scenario's coordinates.
Json describe_ground(const SceneView& scene);

}  // namespace throng
