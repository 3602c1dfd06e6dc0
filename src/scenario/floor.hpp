// The ground of a scene: the plan, with the scenario's own obstacles and walls added.
#pragma once

#include <memory>

#include "import/plan.hpp"
#include "scenario/world.hpp"

namespace throng {

class Floor {
 public:
  /// Throws std::invalid_argument if an obstacle's layer is unknown or no floor is left.
  Floor(const World& world, std::shared_ptr<const Plan> from_plan);

  /// In metres. On a plan that was projected, a point near its bounds is taken for its own coordinates.
  [[nodiscard]] glm::dvec3 locate(const Point& point) const;
  [[nodiscard]] std::vector<Point> locate_all(std::vector<Point> points) const;

  /// The shape's footprint. Throws std::invalid_argument for a layer that has none.
  [[nodiscard]] Area footprint(const Shape& shape) const;

  /// Where particles can be.
  [[nodiscard]] Area walkable() const;

  /// The plan's notes, and whether the world leaves it out.
  [[nodiscard]] std::vector<std::string> notes() const;

  std::shared_ptr<const Plan> plan;
  bool enclosed = false;  ///< whether `outline` bounds the floor, or else the obstacles in an open world
  Area outline;
  std::vector<Chain> thin_walls;
  glm::dvec3 low{0.0};
  glm::dvec3 high{0.0};
};

}  // namespace throng
