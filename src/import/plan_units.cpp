#include "import/plan_units.hpp"

#include <fmt/format.h>

#include <numbers>

namespace throng {
namespace {

template <class Visit>
void for_each_point(Drawing& drawing, Visit&& visit) {
  for (auto& [name, layer] : drawing.layers) {
    layer.for_each_chain([&](Chain& chain) { std::ranges::for_each(chain, visit); });
  }
}

PlanBounds bounds_of_drawing(Drawing& drawing) {
  PlanBounds bounds;
  for_each_point(drawing, [&](glm::dvec2 point) { bounds.include(point); });
  return bounds;
}

/// The largest share by which the system's lengths differ from those on the ground, at a point.
double distortion_of(const CoordinateSystem& system, glm::dvec2 at) {
  constexpr double kProbe = 10;  // m
  const PointMap plane = local_plane(system.to_degrees(at));
  double worst = 0;
  for (int direction = 0; direction < 4; ++direction) {
    const double angle = direction * std::numbers::pi / 4;
    const glm::dvec2 end = at + kProbe / system.unit * glm::dvec2(std::cos(angle), std::sin(angle));
    worst = std::max(worst, std::abs(glm::length(plane(system.to_degrees(end))) / kProbe - 1));
  }
  return worst;
}

Projection project_locally(Drawing& drawing, const PlanSource& source, const PlanBounds& bounds,
                           const std::string& system_name, const PointMap& to_degrees) {
  const glm::dvec2 origin = source.origin ? glm::dvec2(source.origin.at) : to_degrees(bounds.centre());
  Projection projection{
      origin, bounds.low, bounds.high,
      [to_degrees, plane = local_plane(origin)](glm::dvec2 point) { return plane(to_degrees(point)); }};
  for_each_point(drawing, [&](glm::dvec2& point) {
    point = projection(point);
    if (!std::isfinite(point.x + point.y)) {
      throw std::invalid_argument("lies too far from its origin to be projected (world.plan.origin sets that)");
    }
  });
  drawing.notes.push_back(
      fmt::format("is in {}; results are in metres east and north of longitude {:.7f}, latitude {:.7f}",
                  system_name, origin.x, origin.y));
  return projection;
}

/// A survey grid keeps its coordinates, in metres. A map that stretches lengths is projected anew.
std::optional<Projection> convert_from_map(Drawing& drawing, const PlanSource& source, const PlanBounds& bounds,
                                           const CoordinateSystem& system) {
  constexpr double kMostDistortion = 0.005;  // UTM and national grids stay below; Web Mercator never does
  constexpr double kAreaMargin = 10;         // degrees
  const glm::dvec2 centre = system.to_degrees ? system.to_degrees(bounds.centre()) : glm::dvec2(0.0);
  const bool is_in_area = centre == glm::clamp(centre, system.low - kAreaMargin, system.high + kAreaMargin);
  if (!is_in_area) {
    drawing.notes.push_back(
        fmt::format("lies outside the area of {}, which it names; took only the unit from that", system.name));
  }
  std::optional<Projection> projection;
  if (system.to_degrees && is_in_area && distortion_of(system, bounds.centre()) > kMostDistortion) {
    projection =
        project_locally(drawing, source, bounds, system.name + ", which stretches lengths", system.to_degrees);
  } else if (system.unit != 1) {
    projection = {glm::dvec2(0.0), bounds.low, bounds.high,
                  [unit = system.unit](glm::dvec2 point) { return point * unit; }};
    for_each_point(drawing, [&](glm::dvec2& point) { point = (*projection)(point); });
    drawing.notes.push_back(fmt::format("is in {}; results are its coordinates times {:.10g}, in metres",
                                        system.name, system.unit));
  }
  // Where the two kinds of coordinates come close, a scenario's shapes can only be in metres.
  return bounds_of_drawing(drawing).widened().overlaps(bounds.widened()) ? std::nullopt : projection;
}

/// The system that the file names, unless the scenario overrules it.
std::optional<CoordinateSystem> system_of(Drawing& drawing, const PlanSource& source) {
  if (drawing.coordinate_system.empty() || source.scale || source.coordinates != Coordinates::automatic) {
    return std::nullopt;
  }
  std::optional<CoordinateSystem> system = find_coordinate_system(drawing.coordinate_system);
  if (!system) {
    drawing.notes.push_back(fmt::format(
        "names the coordinate system {}, which PROJ does not know; ignored it (world.plan.scale sets the unit)",
        excerpt(drawing.coordinate_system)));
  }
  return system;
}

}  // namespace

std::optional<Projection> convert_to_metres(Drawing& drawing, const PlanSource& source) {
  const PlanBounds bounds = bounds_of_drawing(drawing);
  if (bounds.empty()) {
    return std::nullopt;
  }
  const std::optional<CoordinateSystem> system = system_of(drawing, source);
  const bool names_degrees = system && system->is_geographic;
  const double degrees = names_degrees ? system->unit : 1;
  const glm::dvec2 farthest = glm::max(-bounds.low, bounds.high) * degrees;
  const bool on_globe = farthest.x <= 180 && farthest.y <= 90;
  if (source.coordinates == Coordinates::degrees && !on_globe) {
    throw std::invalid_argument("has coordinates beyond ±180 and ±90, which are no longitude and latitude");
  }
  // GIS programs label any coordinates as degrees, so the label alone does not decide.
  const double across = glm::distance(bounds.low, bounds.high);
  const bool looks_like_degrees = on_globe && !source.scale && !drawing.is_cad &&
                                  (names_degrees ? across < 1 : across < 0.2 && glm::length(farthest) > 1);
  if (source.coordinates == Coordinates::degrees ||
      (source.coordinates == Coordinates::automatic && looks_like_degrees)) {
    return project_locally(drawing, source, bounds, "degrees",
                           [degrees](glm::dvec2 point) { return point * degrees; });
  }
  if (names_degrees) {
    drawing.notes.push_back(fmt::format(
        "names {}, but is no site in degrees; took metres (world.plan.coordinates chooses)", system->name));
  } else if (system) {
    return convert_from_map(drawing, source, bounds, *system);
  }
  if (drawing.unit == 0 && !source.scale) {
    drawing.notes.emplace_back("names no unit; took metres (world.plan.scale sets another)");
  }
  const double scale = source.scale.value_or(drawing.unit > 0 ? drawing.unit : 1);
  const glm::dvec2 shift = drawing.is_image ? glm::dvec2(source.origin.at) : glm::dvec2(0.0);
  for_each_point(drawing, [&](glm::dvec2& point) { point = point * scale + shift; });
  return std::nullopt;
}

}  // namespace throng
