// A plan file as it was drawn: figures by layer, before any is given a role.
#pragma once

#include <glm/common.hpp>
#include <map>
#include <set>

#include "base/json.hpp"
#include "geometry/polygons.hpp"
#include "import/assets.hpp"
#include "import/plan_source.hpp"

namespace throng {

/// What the reader of each format returns, still in the file's own units and coordinates.
struct Drawing {
  std::map<std::string, Figures> layers;
  std::vector<std::string> notes;  ///< what was skipped or assumed
  double unit = 1;                 ///< m; 0 if the file should name one and does not
  bool is_cad = false;             ///< then a closed line is not known to be floor
  bool is_image = false;
  std::set<std::string> hidden_layers;  ///< off or frozen
  std::string coordinate_system;        ///< as the file names it, if it does
};

/// An axis-aligned box in a plan's own coordinates. It starts empty.
struct PlanBounds {
  glm::dvec2 low{HUGE_VAL};
  glm::dvec2 high{-HUGE_VAL};

  void include(glm::dvec2 point) {
    low = glm::min(low, point);
    high = glm::max(high, point);
  }
  [[nodiscard]] bool empty() const { return low.x > high.x; }
  [[nodiscard]] glm::dvec2 centre() const { return (low + high) / 2.0; }
  /// By its own size, on each side.
  [[nodiscard]] PlanBounds widened() const { return {2.0 * low - high, 2.0 * high - low}; }
  [[nodiscard]] bool overlaps(const PlanBounds& other) const {
    return low.x <= other.high.x && low.y <= other.high.y && other.low.x <= high.x && other.low.y <= high.y;
  }
};

/// The layer of that name, or else one that differs only in letter case, which CAD programs ignore.
std::optional<std::string> find_layer(const std::map<std::string, Figures>& layers, const std::string& name);

/// Throws InputError, or std::invalid_argument for a fault in the geometry.
Drawing read_drawing(const PlanSource& source, Assets& assets);

/// Outlines the light parts of an image, in pixels from its lower left corner.
Area trace_image(const std::string& bytes);

/// By its extension. A plan may also end in .txt or .json, but so may other files.
bool is_plan_file(const fs::path& file);

}  // namespace throng
