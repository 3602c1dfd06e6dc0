// The scene's walls, doors, lines, beacons and frame, as upright bars.
#pragma once

#include "sim/frame.hpp"

namespace throng {

std::vector<Bar> bars_of(const SceneView& scene);

}  // namespace throng
