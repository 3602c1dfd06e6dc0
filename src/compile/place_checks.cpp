#include "compile/place_checks.hpp"

namespace throng {
namespace {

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

std::vector<std::string> doubts_about_places(const Scenario& scenario) {
  const Floor& floor = *scenario.floor();
  std::vector<std::string> doubts = scenario.doorways().warnings;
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
