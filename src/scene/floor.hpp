// The ground of a scene: the plan, with the scenario's own obstacles and walls added.
#pragma once

#include <memory>

#include "scene/drawing.hpp"

namespace throng {

/// Longitude and latitude to metres east and north of an origin, on the WGS 84 ellipsoid's tangent plane.
struct Projection {
  glm::dvec2 origin;
  glm::dvec2 low;  ///< the plan's bounds, in degrees
  glm::dvec2 high;

  [[nodiscard]] glm::dvec2 operator()(glm::dvec2 degrees) const;
};

/// A plan's layers in metres, and what they stand for.
struct Plan {
  std::map<std::string, Figures> layers;
  Area walkable;
  Area obstacles;
  std::vector<Chain> walls;
  std::optional<Projection> projection;
  std::vector<std::string> notes;
};

/// Throws InputError.
Plan read_plan(const PlanSource& source, Assets& assets);

class Floor {
 public:
  /// Throws std::invalid_argument if an obstacle's layer is unknown or no floor is left.
  Floor(const World& world, std::shared_ptr<const Plan> from_plan);

  /// In metres. On a plan in degrees, a point within its bounds is taken for degrees too.
  [[nodiscard]] glm::dvec3 locate(const Point& point) const;
  [[nodiscard]] std::vector<Point> locate_all(std::vector<Point> points) const;

  /// The shape's footprint. Throws std::invalid_argument for a layer that has none.
  [[nodiscard]] Area footprint(const Shape& shape) const;

  /// Where particles can be.
  [[nodiscard]] Area walkable() const;

  std::shared_ptr<const Plan> plan;
  bool enclosed = false;  ///< whether `outline` bounds the floor, or else the obstacles in an open world
  Area outline;
  std::vector<Chain> thin_walls;
  glm::dvec3 low{0.0};
  glm::dvec3 high{0.0};
};

}  // namespace throng
