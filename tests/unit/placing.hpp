// Draws a place at any angle, mirrored and far from the origin.
#pragma once

#include <fmt/format.h>

#include "dice.hpp"
#include "verify/layouts.hpp"

namespace throng::test {

class Placing {
 public:
  /// Seed 0 leaves the place as it is.
  explicit Placing(uint32_t seed) {
    if (Dice dice(seed); seed > 0) {
      const double angle = dice.between(0, 6.283);
      east_ = {std::cos(angle), std::sin(angle)};
      north_ = glm::dvec2(-east_.y, east_.x) * (dice.chance(0.5) ? -1.0 : 1.0);
      origin_ = {dice.between(-1e4, 1e4), dice.between(-1e4, 1e4)};
    }
  }

  [[nodiscard]] Json vector(double x, double y) const {
    const glm::dvec2 turned = x * east_ + y * north_;
    return {turned.x, turned.y};
  }
  [[nodiscard]] Json point(double x, double y) const {
    const glm::dvec2 placed = origin_ + x * east_ + y * north_;
    return {placed.x, placed.y};
  }
  [[nodiscard]] glm::dvec2 drawn(glm::dvec2 placed) const {
    return {glm::dot(placed - origin_, east_), glm::dot(placed - origin_, north_)};
  }

  [[nodiscard]] Json shape(verify::Box box) const {
    return {{"polygon",
             {point(box.left, box.bottom), point(box.right, box.bottom), point(box.right, box.top),
              point(box.left, box.top)}}};
  }
  /// Across the way at this x.
  [[nodiscard]] Json line(double x, double bottom, double top) const {
    return {{"line", {point(x, bottom), point(x, top)}}};
  }

  [[nodiscard]] Json plan(const std::vector<verify::Box>& rooms) const {
    std::string wkt;
    for (const verify::Box& room : rooms) {
      const Json corners = shape(room)["polygon"];
      wkt += wkt.empty() ? "POLYGON ((" : ", POLYGON ((";
      for (size_t corner = 0; corner <= 4; ++corner) {
        wkt += fmt::format("{} {}{}", corners[corner % 4][0].get<double>(),
                           corners[corner % 4][1].get<double>(), corner < 4 ? ", " : "))");
      }
    }
    return {{"wkt", "GEOMETRYCOLLECTION (" + wkt + ")"}};
  }

  [[nodiscard]] Json level(double elevation, const std::vector<verify::Box>& rooms) const {
    return {{"elevation", elevation}, {"plan", plan(rooms)}};
  }
  /// Along x, from a line on one level to a line on another.
  [[nodiscard]] Json link(const char* kind, const std::string& from, const std::string& to,
                          verify::Box way) const {
    return {{"kind", kind},
            {"from", on(from, line(way.left, way.bottom, way.top))},
            {"to", on(to, line(way.right, way.bottom, way.top))}};
  }
  static Json on(const std::string& level, Json thing) {
    thing["level"] = level;
    return thing;
  }

  /// Like verify::layout.
  [[nodiscard]] Json layout(const std::vector<verify::Box>& rooms, int count, verify::Box start,
                            verify::Box goal) const {
    const Json people = {
        {"name", "people"}, {"count", count}, {"spawn", shape(start)}, {"walk", {{"goal", "out"}}}};
    return {{"duration", 900},
            {"world", {{"plan", plan(rooms)}}},
            {"zones", {{"out", shape(goal)}}},
            {"crowds", Json::array({people})}};
  }

 private:
  glm::dvec2 east_{1, 0};
  glm::dvec2 north_{0, 1};
  glm::dvec2 origin_{0, 0};
};

}  // namespace throng::test
