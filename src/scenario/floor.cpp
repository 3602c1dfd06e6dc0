#include "scenario/floor.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numbers>

#include "base/problems.hpp"

namespace throng {

Floor::Floor(const World& world, std::shared_ptr<const Plan> from_plan)
    : plan(std::move(from_plan)), enclosed(!plan->walkable.empty()) {
  Area obstacles = plan->obstacles;
  for (const Shape& shape : world.obstacles) {
    std::ranges::move(footprint(shape), std::back_inserter(obstacles));
  }
  outline = enclosed ? combine(without_cracks(plan->walkable), obstacles) : combine(obstacles);
  if (enclosed && outline.empty()) {
    throw std::invalid_argument(fmt::format("obstacles cover all of the walkable area{}{}",
                                            plan->notes.empty() ? "" : "; ", fmt::join(plan->notes, "; ")));
  }
  thin_walls = plan->walls;
  for (const Polyline& wall : world.walls) {
    std::ranges::transform(wall.points, std::back_inserter(thin_walls.emplace_back()),
                           [&](const Point& point) { return locate(point); });
  }
  thin_walls = join_lines(thin_walls);

  if (world.min) {
    low = locate(world.min);
    high = locate(world.max);
    return;
  }
  glm::dvec2 least(1e30);
  glm::dvec2 most(-1e30);
  const auto include = [&](const Chain& chain) {
    for (const glm::dvec2 point : chain) {
      least = glm::min(least, point);
      most = glm::max(most, point);
    }
  };
  std::ranges::for_each(outline, [&](const Polygon& polygon) { include(polygon.front()); });
  if (!enclosed) {
    std::ranges::for_each(thin_walls, include);
  }
  // Around loose walls there is room to walk out and away. A periodic or open edge lies on the plan's.
  for (int axis = 0; axis < 2; ++axis) {
    const double margin = world.edge(axis) != Edge::wall ? 0 : (enclosed ? 1 : 5);
    low[axis] = least[axis] - margin;
    high[axis] = most[axis] + margin;
  }
}

std::vector<Point> Floor::locate_all(std::vector<Point> points) const {
  std::ranges::for_each(points, [&](Point& point) { point.at = locate(point); });
  return points;
}

glm::dvec3 Floor::locate(const Point& point) const {
  if (const auto& projection = plan->projection) {
    const glm::dvec2 at(point.at);
    const glm::dvec2 margin = projection->high - projection->low;
    if (at == glm::clamp(at, projection->low - margin, projection->high + margin)) {
      return {(*projection)(at), point.at.z};
    }
  }
  return point.at;
}

Area Floor::footprint(const Shape& shape) const {
  if (!shape.box.empty()) {
    return {rectangle(locate(shape.box[0]), locate(shape.box[1]))};
  }
  Chain ring;
  if (shape.circle) {
    // The corners lie a little outside, so that the area is the circle's.
    constexpr int kCorners = 32;
    constexpr double kAngle = 2 * std::numbers::pi / kCorners;
    const double radius = shape.circle->radius * std::sqrt(kAngle / std::sin(kAngle));
    for (int corner = 0; corner < kCorners; ++corner) {
      ring.push_back(glm::dvec2(locate(shape.circle->center)) +
                     radius * glm::dvec2(std::cos(corner * kAngle), std::sin(corner * kAngle)));
    }
  }
  std::ranges::transform(shape.polygon, std::back_inserter(ring),
                         [&](const Point& point) { return locate(point); });
  if (!ring.empty()) {
    ring.push_back(ring.front());
    return {{ring}};
  }
  if (const auto name = find_layer(plan->layers, shape.layer); name && !plan->layers.at(*name).areas.empty()) {
    return combine(plan->layers.at(*name).areas);
  }
  std::vector<std::string> known;
  for (const auto& [name, layer] : plan->layers) {
    if (!layer.areas.empty()) {
      known.push_back(name);
    }
  }
  throw std::invalid_argument(fmt::format("the plan has no layer \"{}\" with closed shapes{}", shape.layer,
                                          suggestion(shape.layer, known)));
}

std::vector<std::string> Floor::notes() const {
  std::vector<std::string> all = plan->notes;
  const PlanBounds& drawn = plan->bounds;
  if (!drawn.empty() && !drawn.overlaps({low, high})) {
    all.push_back(fmt::format(
        "the plan lies outside the world: it reaches from ({:.10g}, {:.10g}) to ({:.10g}, {:.10g}); "
        "without world.min and max, the world fits it",
        drawn.low.x, drawn.low.y, drawn.high.x, drawn.high.y));
  }
  return all;
}

Area Floor::walkable() const { return enclosed ? outline : combine({rectangle(low, high)}, outline); }

}  // namespace throng
