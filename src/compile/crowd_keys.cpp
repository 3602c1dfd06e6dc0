#include "compile/crowd_keys.hpp"

#include "scenario/crowd.hpp"

namespace throng {
namespace {

/// Some points that fix where the crowd appears; none if it fills the world.
std::vector<glm::dvec3> landmarks_of(const Scenario& scenario, const Spawn& spawn) {
  const Shape& shape = scenario.settings().shape_of(spawn);
  const Floor& floor = scenario.floor_of(shape.level);
  if (!spawn.points.empty()) {
    return {floor.locate(spawn.points.front())};
  }
  if (!shape.box.empty()) {
    return {floor.locate(shape.box[0]), floor.locate(shape.box[1])};
  }
  if (shape.circle) {
    return {floor.locate(shape.circle->center)};
  }
  glm::dvec2 low(HUGE_VAL);
  glm::dvec2 high(-HUGE_VAL);
  for (const Polygon& polygon : shape.kinds() > 0 ? floor.footprint(shape) : Area()) {
    for (const glm::dvec2 corner : polygon.front()) {
      low = glm::min(low, corner);
      high = glm::max(high, corner);
    }
  }
  return low.x <= high.x ? std::vector{glm::dvec3(low, 0), glm::dvec3(high, 0)} : std::vector<glm::dvec3>();
}

}  // namespace

std::vector<uint32_t> first_keys_of(const Scenario& scenario) {
  const Floor& floor = *scenario.floor();
  // Coarse, so that moving the whole scene changes no key, and odd, so that round numbers are far from a step.
  const double step = std::max(glm::distance(floor.low, floor.high), 1e-300) / 10007.37;
  std::map<uint64_t, uint64_t> earlier;  // crowds that start in the same place
  std::vector<uint32_t> keys;
  for (const Crowd& crowd : scenario.settings().crowds) {
    uint64_t place = 0;
    for (const glm::dvec3 point : landmarks_of(scenario, crowd.spawn)) {
      for (int axis = 0; axis < scenario.settings().dims(); ++axis) {
        const double steps = std::clamp((point[axis] - floor.low[axis]) / step, -1e9, 1e9);
        place = scramble(place + static_cast<uint64_t>(std::llround(steps)) + 1);
      }
    }
    if (const auto& building = scenario.building()) {
      const double height =
          building->decks_of(scenario.settings().shape_of(crowd.spawn).level).front().elevation;
      place = scramble(place + static_cast<uint64_t>(std::llround((height - building->heights.x) / 0.1037)));
    }
    keys.push_back(static_cast<uint32_t>(scramble(place + earlier[place]++)));
  }
  return keys;
}

std::vector<uint32_t> key_shifts_of(const Scenario& scenario) {
  std::vector<uint32_t> shifts = first_keys_of(scenario);
  uint32_t first_id = 0;
  for (size_t index = 0; index < shifts.size(); ++index) {
    // Those who appear over time take their ids in turn with all others.
    const Crowd& crowd = scenario.settings().crowds[index];
    shifts[index] = crowd.spawn.over_time() ? 0 : shifts[index] - first_id;
    first_id += crowd.spawn.over_time() ? 0 : crowd.size();
  }
  return shifts;
}

}  // namespace throng
