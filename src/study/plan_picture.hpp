// A scenario's ground from above, as SVG.
#pragma once

#include "scenario/scenario.hpp"
#include "study/page.hpp"
#include "study/run_recorder.hpp"

namespace throng::study {

/// With its zones, doors, measures and spawn areas.
Markup plan_picture(const Scenario& scenario);

/// The scale runs from 0 to `top`, or for a difference from −`top`.
Markup map_picture(const Scenario& scenario, const Raster& map, double top, bool is_difference,
                   const std::string& unit);

}  // namespace throng::study
