// Coordinate systems, and the way from them to metres on a plane. PROJ does the work.
#pragma once

#include <functional>
#include <glm/vec2.hpp>
#include <optional>
#include <string>

namespace throng {

/// It may be called from several threads. A point that has no image becomes infinite.
using PointMap = std::function<glm::dvec2(glm::dvec2)>;

/// What PROJ knows about the system that a plan names, as far as turning it into metres needs.
struct CoordinateSystem {
  std::string name;
  bool is_geographic = false;
  double unit = 1;            ///< m, or degrees if it is geographic
  PointMap to_degrees;        ///< longitude and latitude; empty if the system is not tied to the Earth
  glm::dvec2 low{-180, -90};  ///< its area of use, in degrees
  glm::dvec2 high{180, 90};
};

/// By a code such as "EPSG:2263", or its URN. Nothing if PROJ does not know it.
std::optional<CoordinateSystem> find_coordinate_system(const std::string& code);

/// From longitude and latitude to metres east and north of `origin`: a transverse Mercator projection of the
/// WGS 84 ellipsoid that is true to scale there.
PointMap local_plane(glm::dvec2 origin);

/// From a plan's own coordinates to metres.
struct Projection {
  glm::dvec2 origin;  ///< the longitude and latitude of (0, 0), unless only the unit changes
  glm::dvec2 low;     ///< the plan's bounds, in its own coordinates
  glm::dvec2 high;
  PointMap to_metres = local_plane(origin);

  [[nodiscard]] glm::dvec2 operator()(glm::dvec2 point) const { return to_metres(point); }
};

}  // namespace throng
