// The shapes that a scenario draws: for spawning, zones, obstacles and measures.
#pragma once

#include <optional>

#include "params/values.hpp"

namespace throng {

inline constexpr Range kCoordinates = {-1e18, 1e18};
inline constexpr Param kLevelKey = {
    "level", "Level", "", {}, "The level or link that it lies on; by default the lowest level."};

/// A `circle` key. In a spawn it may also stand for a sphere.
struct Circle {
  Point center;
  double radius = 0;

  template <class Visitor>
  void declare(Visitor& v) {
    v(center, {"center", "Centre", "m", kCoordinates, "The centre."});
    v(radius, {"radius", "Radius", "m", {0, 1e18, 0.1, 100}, "The radius."});
  }
};

/// An area, given in one of four ways. A scenario must set exactly one where a shape is required.
struct Shape {
  std::vector<Point> box;
  std::optional<Circle> circle;
  std::vector<Point> polygon;
  std::string layer;
  std::string level;

  template <class Visitor>
  void declare(Visitor& v) {
    v(box, {"box", "Box", "m", kCoordinates, "The lowest and the highest corner."});
    v(circle, {"circle", "Circle", "", {}, "A circle. For a spawn, a centre with a height makes it a sphere."});
    v(polygon, {"polygon", "Polygon", "m", kCoordinates, "At least three corners on the ground."});
    v(layer, {"layer", "Layer", "", {}, "The closed shapes on this layer of the plan."});
    v(level, kLevelKey);
  }

  /// How many of its keys are set; one makes a shape.
  [[nodiscard]] int kinds() const {
    return (box.empty() ? 0 : 1) + (circle ? 1 : 0) + (polygon.empty() ? 0 : 1) + (layer.empty() ? 0 : 1);
  }
};

}  // namespace throng
