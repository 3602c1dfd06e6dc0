#pragma once

#include "scenario/scenario.hpp"

namespace throng {

/// What was skipped or assumed in the scenario's plan, meshes and antenna patterns.
std::vector<std::string> notes_on_files(const Scenario& scenario);

}  // namespace throng
