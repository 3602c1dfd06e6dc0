#include "scenario/plan_sheet.hpp"

#include <algorithm>

namespace throng {
namespace {

/// Levels of any size get a panel, and so does the lowest.
std::vector<PlanSheet::Panel> panels_of(const Building& building) {
  constexpr double kLargestLanding = 25;  // m²
  const double largest = std::ranges::max_element(building.decks, {}, &DeckPlan::area)->area;
  std::map<double, const DeckPlan*> storeys;
  for (const DeckPlan& deck : building.decks) {
    if (!deck.flight &&
        (deck.area > std::min(kLargestLanding, largest / 4) || &deck == &building.decks[building.lowest])) {
      const DeckPlan*& known = storeys[deck.elevation];
      known = known == nullptr || deck.area > known->area ? &deck : known;
    }
  }
  std::vector<PlanSheet::Panel> panels;
  panels.reserve(storeys.size());
  for (const auto& [elevation, deck] : storeys) {
    panels.push_back({deck->name, elevation, {}, {}});
  }
  return panels;
}

}  // namespace

PlanSheet::PlanSheet(const Scenario& scenario) : scenario_(scenario) {
  const Floor& floor = *scenario.floor();
  bounds = {floor.low, floor.high};
  if (!scenario.building()) {
    walkable = floor.walkable();
    thin_walls = floor.thin_walls;
    return;
  }

  // In rows from the top left, with room above each for its name.
  const Building& building = *scenario.building();
  panels = panels_of(building);
  const Extent whole = bounds;
  const glm::dvec2 size = whole.high - whole.low;
  const auto count = static_cast<double>(panels.size());
  const double columns = std::clamp(std::round(std::sqrt(1.5 * count * size.y / size.x)), 1.0, count);
  const glm::dvec2 pitch =
      size + glm::dvec2(0.01, 0.04) * std::max(columns * size.x, std::ceil(count / columns) * size.y);
  for (size_t index = 0; index < panels.size(); ++index) {
    const auto place = static_cast<double>(index);
    Panel& panel = panels[index];
    panel.shift = pitch * glm::dvec2(std::fmod(place, columns), -std::floor(place / columns));
    panel.bounds = {whole.low + panel.shift, whole.high + panel.shift};
    bounds.include({panel.bounds.low, {panel.bounds.high.x, panel.bounds.low.y + pitch.y}});
  }

  for (const DeckPlan& deck : building.decks) {
    const glm::dvec2 shift = shift_of(deck);
    std::ranges::move(shifted(deck.floor, shift), std::back_inserter(walkable));
    std::ranges::for_each(building.walls_of(deck),
                          [&](const Chain& wall) { thin_walls.push_back(shifted(wall, shift)); });
    const int lines = deck.flight && building.links[deck.link].seating.rows == 0 && deck.stop == kNone
                          ? static_cast<int>(std::clamp(
                                deck.flight->length() / std::max(0.3, pitch.x * columns / 150), 1.0, 100.0))
                          : -1;
    for (int line = 0; line <= lines; ++line) {
      const Nosing step = deck.flight->nosing_at(static_cast<double>(line) / lines);
      steps.push_back({step.left + shift, step.right + shift});
    }
  }
  walkable = combine(walkable);
}

glm::dvec2 PlanSheet::shift_of(const DeckPlan& deck) const {
  const auto above = std::ranges::upper_bound(panels, deck.elevation + 1e-3, {}, &Panel::elevation);
  return (above == panels.begin() ? above : above - 1)->shift;
}

glm::dvec2 PlanSheet::shift_of(const std::string& level) const {
  return panels.empty() ? glm::dvec2(0.0) : shift_of(scenario_.building()->decks_of(level).front());
}

Area PlanSheet::area_of(const Shape& shape) const {
  return shifted(scenario_.footprint(shape), shift_of(shape.level));
}

Chain PlanSheet::line_of(const std::vector<Point>& line, const std::string& level) const {
  const Floor& floor = scenario_.floor_of(level);
  return shifted(Chain{floor.locate(line[0]), floor.locate(line[1])}, shift_of(level));
}

}  // namespace throng
