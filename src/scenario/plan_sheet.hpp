// A scene's ground for a flat picture. A building's storeys lie side by side on it.
#pragma once

#include "scenario/scenario.hpp"

namespace throng {

/// A landing or a flight is drawn over the storey below it. The scenario must outlive the sheet.
class PlanSheet {
 public:
  /// One storey, with any others at its elevation.
  struct Panel {
    std::string name;
    double elevation;  ///< m
    Extent bounds;     ///< on the sheet
    glm::dvec2 shift;  ///< onto the sheet
  };

  explicit PlanSheet(const Scenario& scenario);

  [[nodiscard]] glm::dvec2 shift_of(const DeckPlan& deck) const;
  [[nodiscard]] Area area_of(const Shape& shape) const;
  [[nodiscard]] Chain line_of(const std::vector<Point>& line, const std::string& level) const;

  std::vector<Panel> panels;  ///< from the lowest up; none in a scene without levels
  Extent bounds;
  Area walkable;
  std::vector<Chain> thin_walls;
  std::vector<Chain> steps;  ///< lines across the links

 private:
  [[nodiscard]] glm::dvec2 shift_of(const std::string& level) const;

  const Scenario& scenario_;
};

}  // namespace throng
