// A plan file as it was drawn: figures by layer, before any is given a role.
#pragma once

#include <map>

#include "scene/assets.hpp"
#include "scene/polygons.hpp"
#include "scene/world.hpp"

namespace throng {

struct Drawing {
  std::map<std::string, Figures> layers;
  std::vector<std::string> notes;  ///< what was skipped or assumed
  double unit = 1;                 ///< m; 0 if the file should name one and does not
  bool is_cad = false;             ///< then a closed line is not known to be floor
  bool is_image = false;
  bool is_mercator = false;  ///< Web Mercator, whose metres are true only at the equator
};

/// Throws InputError, or std::invalid_argument for a fault in the geometry.
Drawing read_drawing(const PlanSource& source, Assets& assets);

/// Outlines the light parts of an image, in pixels from its lower left corner.
Area trace_image(const std::string& bytes);

/// By its extension. A plan may also end in .txt or .json, but so may other files.
bool is_plan_file(const fs::path& file);

}  // namespace throng
