#include "runtime/relocation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "kernels/core/random.hpp"

namespace throng {

std::vector<DeckPlace> places_of_decks(const Building* building) {
  std::vector<DeckPlace> places;
  for (size_t index = 0; building != nullptr && index < building->decks.size(); ++index) {
    const DeckPlan& deck = building->decks[index];
    uint64_t name = index > 0 && building->decks[index - 1].name == deck.name ? places.back().name : 0;
    std::ranges::for_each(deck.name,
                          [&](char letter) { name = scramble(name + static_cast<uint8_t>(letter) + 1); });
    places.push_back({name, deck.box, deck.shift});
  }
  return places;
}

std::vector<uint32_t> match_decks(const std::vector<DeckPlace>& earlier, const std::vector<DeckPlace>& later) {
  std::map<uint64_t, uint32_t> indices;
  std::set<uint64_t> old_names;
  std::ranges::for_each(later,
                        [&](const DeckPlace& deck) { indices.emplace(deck.name, &deck - later.data()); });
  std::ranges::for_each(earlier, [&](const DeckPlace& deck) { old_names.insert(deck.name); });
  std::vector<uint32_t> matches;
  for (uint32_t index = 0; index < earlier.size(); ++index) {
    const auto found = indices.find(earlier[index].name);
    const bool is_renamed = earlier.size() == later.size() && !old_names.contains(later[index].name);
    matches.push_back(found != indices.end() ? found->second : (is_renamed ? index : kNone));
  }
  return matches;
}

void relocate(HostParticles& particles, const std::vector<DeckPlace>& earlier, const CompiledScene& scene) {
  const Building* building = scene.scenario.building().get();
  const std::vector<uint32_t> matches = match_decks(earlier, places_of_decks(building));
  const glm::dvec2 origin = scene.invariants.origin;
  std::set<size_t> occupied;
  size_t stranded = 0;
  size_t deck = 0;
  for (Position& position : particles.column<Position>("position")) {
    glm::dvec2 at = glm::dvec2(position.x, position.y) + origin;
    // Neighbours in storage are mostly on one deck.
    size_t tried = 0;
    for (; tried < earlier.size() &&
           !earlier[deck].box.meets({at - earlier[deck].shift, at - earlier[deck].shift});
         ++tried) {
      deck = (deck + 1) % earlier.size();
    }
    at -= earlier.empty() ? glm::dvec2(0.0) : earlier[deck].shift;
    if (building != nullptr) {
      const uint32_t later = earlier.empty() ? building->lowest : matches[deck];
      stranded += later == kNone && !position.tag.has(Tag::kDead) ? 1 : 0;
      at = Building::lay(building->decks[later == kNone ? building->lowest : later], at);
    } else if (!position.tag.has(Tag::kDead)) {
      occupied.insert(deck);
    }
    position.x = static_cast<float>(at.x - origin.x);
    position.y = static_cast<float>(at.y - origin.y);
  }
  if (stranded > 0 || occupied.size() > 1) {
    throw InputError(scene.scenario.file().string(), "levels",
                     "a level or link cannot be removed during a run while anyone is on it");
  }
}

}  // namespace throng
