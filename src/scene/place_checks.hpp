// Warnings about places that are valid, and yet cannot do what they seem to be for.
#pragma once

#include "scene/places.hpp"

namespace throng {

/// How far, in m, the index of walls must reach for them.
float reach_of_place_checks(const Scenario& scenario);

std::vector<std::string> doubts_about_places(const Scenario& scenario, const Places& places, glm::dvec3 origin);

}  // namespace throng
