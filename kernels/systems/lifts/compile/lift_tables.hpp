// The tables of a building's lifts.
#pragma once

#include <vector>

#include "compile/places.hpp"
#include "kernels/systems/lifts/lifts.hpp"

namespace throng {

struct LiftLists {
  LiftLists() = default;
  LiftLists(const Scenario& scenario, const Places& places, glm::dvec3 origin);

  std::vector<LiftRow> rows;
  std::vector<Car> cars;  ///< as they start
  std::vector<LiftStop> stops;
  std::vector<uint32_t> by_level;
  std::vector<uint32_t> starts;
};

}  // namespace throng
