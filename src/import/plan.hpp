// A plan in metres, with a role for each layer.
#pragma once

#include "geometry/coordinates.hpp"
#include "import/drawing.hpp"

namespace throng {

/// A plan's layers in metres, and what they stand for.
struct Plan {
  std::map<std::string, Figures> layers;
  PlanBounds bounds;  ///< of the three below
  Area walkable;
  Area obstacles;
  std::vector<Chain> walls;
  std::optional<Projection> projection;
  std::vector<std::string> notes;
  std::string
      unit_doubt;  ///< the note, if any, that its size suggests a wrong unit; it explains many a refusal
};

/// Throws InputError.
Plan read_plan(const PlanSource& source, Assets& assets);

}  // namespace throng
