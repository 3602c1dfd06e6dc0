// The doors and gaps that have a measuring line across them.
#pragma once

#include "compile/scene_view.hpp"

namespace throng {

/// A measuring line that runs from wall to wall, off the links.
struct MeasuredGap {
  std::string name;
  std::vector<double> widths;  ///< m, of each opening that it spans
};

std::vector<MeasuredGap> measured_gaps(const SceneView& scene);

}  // namespace throng
