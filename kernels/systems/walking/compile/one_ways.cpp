#include "kernels/systems/walking/compile/one_ways.hpp"

#include <set>

namespace throng {
namespace {

std::vector<Chain> lines_across(const Area& area, glm::dvec2 way, const std::vector<Chain>& walls) {
  constexpr double kApart = 2;      // m
  constexpr double kInside = 0.05;  // m
  constexpr double kMostLines = 1000;
  const glm::dvec2 left(-way.y, way.x);
  glm::dvec2 low(HUGE_VAL);
  glm::dvec2 high(-HUGE_VAL);
  for (const Polygon& polygon : area) {
    for (const glm::dvec2 corner : polygon.front()) {
      const glm::dvec2 own(glm::dot(corner, way), glm::dot(corner, left));
      low = glm::min(low, own);
      high = glm::max(high, own);
    }
  }
  const double inset = std::min(kInside, (high.x - low.x) / 4);
  const double least_gap = std::max(0.1, (high.x - low.x) / kMostLines);
  const auto gaps = static_cast<int>(std::clamp(std::ceil((high.x - low.x) / kApart), 1.0, kMostLines));
  std::set<double> places;
  for (int line = 0; line <= gaps && !area.empty(); ++line) {
    places.insert(glm::mix(low.x + inset, high.x - inset, static_cast<double>(line) / gaps));
  }
  // An opening between two lines could be come at from the side.
  for (const Chain& wall : lines_within(walls, area)) {
    for (const glm::dvec2 corner : wall) {
      const double place = glm::dot(corner, way);
      if (const auto next = places.lower_bound(place - least_gap);
          next == places.end() || *next > place + least_gap) {
        places.insert(place);
      }
    }
  }
  std::vector<Chain> lines;
  lines.reserve(places.size());
  for (const double place : places) {
    lines.push_back({place * way + (low.y - 1) * left, place * way + (high.y + 1) * left});
  }
  // A zone that is drawn a little short of the walls must leave no way round its lines.
  constexpr double kBeyond = 0.15;  // m
  std::vector<Chain> inside = lines_within(lines, area);
  for (Chain& line : inside) {
    const glm::dvec2 beyond = kBeyond * glm::normalize(line.back() - line.front());
    line = {line.front() - beyond, line.back() + beyond};
  }
  return inside;
}

}  // namespace

Chain facing(Chain line, const Point& way) {
  if (cross(Vec2(line.back() - line.front()), Vec2(way.at)) < 0) {
    std::ranges::reverse(line);
  }
  return line;
}

std::vector<WallChain> one_way_lines(const Scenario& scenario, glm::dvec3 origin,
                                     const std::vector<WallChain>& walls) {
  const Settings& settings = scenario.settings();
  std::vector<WallChain> all;
  const auto add = [&](const std::vector<Chain>& lines, const Point& way) {
    std::ranges::for_each(
        lines, [&](const Chain& line) { all.push_back({shifted(facing(line, way), -origin), false}); });
  };
  for (size_t index = 0; index < settings.doors.size(); ++index) {
    if (const Door& door = settings.doors[index].second; door.one_way) {
      add(scenario.doorways().all[index].lines(), door.one_way);
    }
  }
  std::vector<Chain> laid;
  for (const auto& [name, zone] : settings.zones) {
    if (zone.one_way) {
      for (size_t wall = laid.size(); wall < walls.size(); ++wall) {
        laid.push_back(shifted(walls[wall].points, origin));
      }
      add(lines_across(scenario.lay(zone), glm::normalize(glm::dvec2(zone.one_way.at)), laid), zone.one_way);
    }
  }
  return all;
}

}  // namespace throng
