#include "kernels/systems/walking/compile/one_ways.hpp"

namespace throng {
namespace {

std::vector<Chain> lines_across(const Area& area, glm::dvec2 way) {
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
  std::vector<Chain> lines;
  const double inset = std::min(kInside, (high.x - low.x) / 4);
  const auto gaps = static_cast<int>(std::clamp(std::ceil((high.x - low.x) / kApart), 1.0, kMostLines));
  for (int line = 0; line <= gaps && !area.empty(); ++line) {
    const glm::dvec2 middle = way * glm::mix(low.x + inset, high.x - inset, static_cast<double>(line) / gaps);
    lines.push_back({middle + (low.y - 1) * left, middle + (high.y + 1) * left});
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

std::vector<WallChain> one_way_lines(const Scenario& scenario, glm::dvec3 origin) {
  const Settings& settings = scenario.settings();
  std::vector<WallChain> all;
  const auto add = [&](const std::vector<Chain>& lines, const Point& way) {
    std::ranges::for_each(lines, [&](const Chain& line) {
      all.push_back({shifted(facing(line, way), -origin), false});
    });
  };
  for (size_t index = 0; index < settings.doors.size(); ++index) {
    if (const Door& door = settings.doors[index].second; door.one_way) {
      add(scenario.doorways().all[index].lines(), door.one_way);
    }
  }
  for (const auto& [name, zone] : settings.zones) {
    if (zone.one_way) {
      add(lines_across(scenario.lay(zone), glm::normalize(glm::dvec2(zone.one_way.at))), zone.one_way);
    }
  }
  return all;
}

}  // namespace throng
