// Opens a building's levels for its links.
#pragma once

#include "scenario/building.hpp"

namespace throng {

constexpr double kWidestSill = 0.5;  // m between a link's end and the floor, as through a wall

/// People on either side of a sliver would feel both of its walls.
Area without_slivers(const Area& area);

/// Each level is opened for the links that join it, and loses what lies too close under or over another deck.
void cut_stairwells(const Settings& settings, Building& building, Problems& problems);

}  // namespace throng
