// CAD programs have no areas: a room is a closed line, or several lines that meet.
#pragma once

#include "geometry/polygons.hpp"

namespace throng {

/// Joins lines whose ends lie within `tolerance`, and makes areas of those that close. A line that is drawn
/// twice counts once, and an area that has no width becomes a line.
void close_outlines(Figures& figures, double tolerance);

}  // namespace throng
