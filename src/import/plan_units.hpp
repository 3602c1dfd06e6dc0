// Gives a drawing's coordinates their unit.
#pragma once

#include "geometry/coordinates.hpp"
#include "import/drawing.hpp"

namespace throng {

/// Notes what it assumed. Returns the projection if the scenario's shapes may be in the plan's own coordinates
/// too. Throws std::invalid_argument.
std::optional<Projection> convert_to_metres(Drawing& drawing, const PlanSource& source);

}  // namespace throng
