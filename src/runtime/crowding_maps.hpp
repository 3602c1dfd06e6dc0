// What the log knows of each place.
#pragma once

#include <vector>

#include "kernels/ground/map.hpp"

namespace throng {

/// Each has a value for every cell of `layout`.
struct CrowdingMaps {
  Map layout;
  std::vector<float> peak_density;   ///< 1/m²
  std::vector<float> crowded_time;   ///< s above CrowdingFigures::density
  std::vector<float> service_level;  ///< 1 for Fruin's A to 6 for F, and 0 where nobody has been
};

}  // namespace throng
