// The scene's walls, doors, lines, beacons and frame, as upright bars.
#pragma once

#include "sim/frame.hpp"

namespace throng {

std::vector<Bar> bars_of(const SceneView& scene, bool is_lit);

/// m, as the walls of the lowest level are drawn.
float wall_height_of(const SceneView& scene, bool is_lit);

}  // namespace throng
