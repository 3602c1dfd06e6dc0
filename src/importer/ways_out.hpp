// Which parts of a building's levels have a way out.
#pragma once

#include "scenario/scenario.hpp"

namespace throng {

/// For each level in the scenario's order, the floor from which the widest body can walk to one of the exits.
std::vector<Area> floors_with_a_way_out(const Scenario& scenario, const std::vector<std::string>& exits);

}  // namespace throng
