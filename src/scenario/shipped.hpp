// The scenes of configs/, which are built into the program.
#pragma once

#include "scenario/scenario.hpp"

namespace throng {

inline constexpr const char* kDefaultScene = "pitched-battle";

/// The names of the scenes in a folder below configs/, such as "" or "bench/".
std::vector<std::string> shipped_scenes(const std::string& folder = "");

Json shipped_document(const std::string& name);

/// Loads the file, or else the shipped scene of that name.
Scenario open_scenario(const std::string& file_or_name, const std::vector<Edit>& overrides = {});

}  // namespace throng
