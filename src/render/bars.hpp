// The scene's walls, doors, lines, beacons and frame, as upright bars.
#pragma once

#include "sim/frame.hpp"

namespace throng {

/// One instance for the `bars` shaders.
struct Bar {
  Vec3 from;
  float thickness;
  Vec3 to;
  float height;  ///< 0 for a line of flat colour
  Vec3 color;
};

std::vector<Bar> bars_of(const SceneView& scene);

}  // namespace throng
