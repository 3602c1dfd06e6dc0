// What the crowds ask of the neighbour grid.
#pragma once

#include "scenario/settings.hpp"

namespace throng {

/// While these stay the same, so does the grid.
struct GridNeeds {
  explicit GridNeeds(const Settings& settings);
  bool operator==(const GridNeeds&) const = default;

  float range = 0;           ///< m; the longest of any law but contact
  float floor_range = 0;     ///< m; the same for people who stand in a 3D world, whom `range` leaves out
  float largest_radius = 0;  ///< m, among the crowds with contact
  float fine_radius = 0;     ///< m; larger bodies go on the coarse level
  uint64_t large = 0;        ///< how many do
};

}  // namespace throng
