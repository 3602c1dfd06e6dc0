#include "scenario/link_overlaps.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace throng {

void check_links_apart(const Building& building, uint32_t level, Problems& problems) {
  constexpr double kMostShared = 0.3;  // m², and m of height
  std::vector<std::pair<const DeckPlan*, Extent>> met;
  for (const uint32_t portal : building.decks[level].portals) {
    const DeckPlan& deck = building.decks[building.portals[portal].other_than(level)];
    if (deck.link == kNone || building.links[deck.link].given.kind == LinkKind::seating) {
      continue;
    }
    const Extent extent = Extent::of(deck.floor).widened(-0.05);
    for (const auto& [other, bounds] : met) {
      const Area shared =
          other->link != deck.link && bounds.meets(extent) ? overlap(deck.floor, other->floor) : Area();
      const auto is_as_high = [&, other = other](glm::dvec2 point) {
        return std::abs(deck.height_at(point) - other->height_at(point)) < kMostShared;
      };
      if (size_of(shared) > kMostShared && std::ranges::all_of(shared.front().front(), is_as_high)) {
        problems.add(building.links[deck.link].path, fmt::format(R"(lies in the same place as "{}" at "{}")",
                                                                 other->name, building.decks[level].name));
      }
    }
    met.emplace_back(&deck, extent);
  }
}

}  // namespace throng
