// The scene that opening a plan starts.
#pragma once

#include "scenario/scenario.hpp"

namespace throng::ui {

/// A picture has no scale of its own, and is opened with this one.
inline constexpr double kGuessedScale = 0.05;  // m to a pixel

/// By its extension, or because a .json file holds GeoJSON.
bool is_plan(const fs::path& file);
bool is_picture(const fs::path& file);

/// Beside the plan, and named for it.
fs::path unused_scenario_name(const fs::path& plan);

/// Nothing but the plan, with time enough to walk across it. It is named for the plan, and for no file that
/// exists. Throws InputError.
Scenario scene_for_plan(const fs::path& plan, const std::vector<Edit>& overrides = {});

}  // namespace throng::ui
