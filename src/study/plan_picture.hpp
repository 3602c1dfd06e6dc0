// A scenario's ground from above, as SVG with a scale bar. All colours differ in lightness or in pattern too.
#pragma once

#include "scenario/scenario.hpp"
#include "study/page.hpp"
#include "study/run_recorder.hpp"

namespace throng::study {

/// How a map's values become colours.
struct MapScale {
  enum class Kind : uint8_t { amount, difference, service_levels };
  Kind kind = Kind::amount;
  double top = 6;  ///< a difference runs from −`top`
  std::string unit = {};
};

/// A numbered ring on a map, in the scenario's coordinates.
struct Pin {
  glm::dvec2 at;
  std::string level;
  size_t number;
};

/// With its zones, doors, services, measures and spawn areas, and their names.
Markup plan_picture(const Scenario& scenario);

Markup map_picture(const Scenario& scenario, const Raster& map, const MapScale& scale,
                   const std::vector<Pin>& pins = {});

/// The part of that map round one place.
Markup close_up(const Scenario& scenario, const Raster& map, const MapScale& scale, const Pin& pin);

}  // namespace throng::study
