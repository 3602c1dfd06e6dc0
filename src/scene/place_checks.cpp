#include "scene/place_checks.hpp"

#include <fmt/format.h>

namespace throng {
namespace {

/// How near, in m, a wall must run to a door of this width to count as lying on it.
float nearness_for(float width) { return std::min(0.1F, width / 10); }

/// Whether a wall runs beside all of the line, too near to leave a way through.
bool lies_on_wall(const Walls& walls, Vec2 from, Vec2 to) {
  const float near = nearness_for(glm::distance(from, to));
  return std::ranges::all_of(std::array{0.2F, 0.35F, 0.5F, 0.65F, 0.8F}, [&](float share) {
    return NearWalls(walls, glm::mix(from, to, share)).distance() < near;
  });
}

bool lies_outside(const Floor& floor, const Area& area) {
  glm::dvec2 low(HUGE_VAL);
  glm::dvec2 high(-HUGE_VAL);
  for (const Polygon& polygon : area) {
    for (const glm::dvec2 corner : polygon.front()) {
      low = glm::min(low, corner);
      high = glm::max(high, corner);
    }
  }
  return low.x > floor.high.x || low.y > floor.high.y || high.x < floor.low.x || high.y < floor.low.y;
}

}  // namespace

float reach_of_place_checks(const Scenario& scenario) {
  const Floor& floor = *scenario.floor();
  double widest = 0;
  for (const auto& [name, door] : scenario.settings().doors) {
    widest = std::max(widest, glm::distance(floor.locate(door.line[0]), floor.locate(door.line[1])));
  }
  return nearness_for(static_cast<float>(widest));
}

std::vector<std::string> doubts_about_places(const Scenario& scenario, const Places& places,
                                             glm::dvec3 origin) {
  const Floor& floor = *scenario.floor();
  std::vector<std::string> doubts;
  const auto check_inside = [&](const std::string& place, const Area& area) {
    if (lies_outside(floor, area)) {
      doubts.push_back(place + ": lies outside the world, where nobody can get to it");
    }
  };
  const auto span_of = [&](const std::vector<Point>& line) {
    return Area{{Chain{floor.locate(line[0]), floor.locate(line[1])}}};
  };
  for (const auto& [name, door] : scenario.settings().doors) {
    check_inside("doors." + name, span_of(door.line));
    if (door.open && lies_on_wall(places.host_walls(), floor.locate(door.line[0]) - origin,
                                  floor.locate(door.line[1]) - origin)) {
      doubts.push_back(fmt::format(
          "doors.{}: is open, but lies on a wall, which lets nobody through: leave a gap for it", name));
    }
  }
  for (const auto& [name, zone] : scenario.settings().zones) {
    check_inside("zones." + name, floor.footprint(zone));
  }
  for (const auto& [name, measure] : scenario.settings().measures) {
    if (measure.pattern.empty()) {
      check_inside("measures." + name, measure.line.empty() ? floor.footprint(measure) : span_of(measure.line));
    }
  }
  return doubts;
}

}  // namespace throng
