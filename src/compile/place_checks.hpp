// Warnings about doors, zones and measures that cannot do what they were drawn for.
#pragma once

#include "scenario/scenario.hpp"

namespace throng {

std::vector<std::string> doubts_about_places(const Scenario& scenario);

}  // namespace throng
