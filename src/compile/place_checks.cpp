#include "compile/place_checks.hpp"

#include <fmt/format.h>

namespace throng {

std::vector<std::string> doubts_about_places(const Scenario& scenario) {
  std::vector<std::string> doubts = scenario.doorways().warnings;
  const auto check_inside = [&](const std::string& place, const Area& area, const std::string& level) {
    if (!scenario.building()) {
      if (!Extent::of(area).meets({scenario.floor()->low, scenario.floor()->high})) {
        doubts.push_back(place + ": lies outside the world, where nobody can get to it");
      }
      return;
    }
    const std::span<const DeckPlan> decks = scenario.building()->decks_of(level);
    if (std::ranges::none_of(decks, [&](const DeckPlan& deck) {
          return Extent::of(deck.floor).widened(0.5).meets(Extent::of(area));
        })) {
      doubts.push_back(
          fmt::format("{}: lies beside \"{}\", where nobody can get to it", place, decks.front().name));
    }
  };
  const auto span_of = [&](const std::vector<Point>& line, const std::string& level) {
    return Area{{Chain{scenario.floor_of(level).locate(line[0]), scenario.floor_of(level).locate(line[1])}}};
  };
  for (const auto& [name, door] : scenario.settings().doors) {
    check_inside("doors." + name, span_of(door.line, door.level), door.level);
  }
  for (const auto& [name, zone] : scenario.settings().zones) {
    check_inside("zones." + name, scenario.footprint(zone), zone.level);
  }
  for (const auto& [name, measure] : scenario.settings().measures) {
    if (measure.pattern.empty()) {
      check_inside("measures." + name,
                   measure.line.empty() ? scenario.footprint(measure) : span_of(measure.line, measure.level),
                   measure.level);
    }
  }
  return doubts;
}

}  // namespace throng
