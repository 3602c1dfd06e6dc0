// Reads a building's files. The readers are in python/importer, since IfcOpenShell is a Python package.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "base/files.hpp"
#include "base/json.hpp"

namespace throng {

inline constexpr std::array kImportRoles = {"floor", "wall",  "obstacle", "door",
                                            "room",  "stair", "exit",     "skip"};

/// What to read, and what the user says of it.
struct ImportSource {
  std::vector<fs::path> files;  ///< one model, or a drawing for each storey from the lowest up
  std::optional<double> scale;  ///< m to a unit or a pixel
  std::optional<double> storey_height;
  std::map<std::string, std::string> roles;  ///< by layer

  bool operator==(const ImportSource&) const = default;
};

/// Whether it holds a whole building: IFC, OpenStreetMap, or GeoJSON with more than one level.
bool is_building_file(const fs::path& file);

/// The `levels`, `links`, `doors`, `rooms`, `exits`, `layers`, `notes` and `unit`, as python/importer/draft.py
/// writes them. Throws InputError, or std::runtime_error if Python or one of its packages is missing.
Json read_draft(const ImportSource& source);

}  // namespace throng
