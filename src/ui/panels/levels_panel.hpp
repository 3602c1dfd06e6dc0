// The levels and links of a building, and the plate in the scene that chooses among its storeys.
#pragma once

#include <string>

#include "ui/tools/stage.hpp"

namespace throng::ui {

void show_levels(Workspace& workspace);

/// It shows nothing in a scene without levels.
void show_storey_plate(const Stage& stage);

/// The next level up, or from the highest the next down.
std::string level_beside(const Settings& settings, const std::string& level);

/// With its front from one point to the other, and its car on the left.
Edit new_lift(const Scenario& scenario, glm::dvec2 from, glm::dvec2 to);

/// One that no level, link or lift has.
std::string fresh_level_name(const Settings& settings, const std::string& stem);

}  // namespace throng::ui
