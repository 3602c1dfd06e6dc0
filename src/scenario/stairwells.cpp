#include "scenario/stairwells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "scenario/for_each_deck.hpp"

namespace throng {
namespace {

constexpr double kDoorway = 0.15;  // m; a thin wall this near to a link's end is opened

Area taken_from(const DeckPlan& level, const DeckPlan& other) {
  constexpr double kNear = kHeadroom - 1e-6;
  const Extent extent = Extent::of(other.floor);
  const glm::dvec2 middle = (extent.low + extent.high) / 2.0;
  if (other.flight) {
    // On terrain, the height that counts is that where the flight comes nearest.
    const Nosing& foot =
        other.flight->from.height < other.flight->to.height ? other.flight->from : other.flight->to;
    const double height = level.height_at(foot.middle());
    return other.flight->between(height - kNear, height + kNear);
  }
  const double above = other.height_at(middle) - level.height_at(middle);
  return above > 1e-6 && above < kNear ? other.floor : Area();
}

/// From a portal to the floor of its level, as most of its width finds it.
double sill_of(const Building& building, const Portal& portal, uint32_t level) {
  constexpr int kRays = 5;
  const Strip before = portal.strip_into(level, 0, kWidestSill);
  const Extent near = Extent::of(Area{before.outline()}).widened(0.1);
  const Area floor = cropped(building.decks[level].floor, near.low, near.high);
  std::vector<double> gaps;
  for (int ray = 0; ray < kRays; ++ray) {
    const double along = portal.line.width() * (ray + 0.5) / kRays;
    const auto on_floor = [&](double share) {
      return gap_to(floor, before.point_at(along, share * kWidestSill)) < 1e-6;
    };
    // A wall on the line, with a little floor between, is opened too.
    if (const std::vector<Stretch> found = stretches_where(50, on_floor);
        !found.empty() && found.back().to == 1) {
      gaps.push_back(found.back().from * kWidestSill);
    }
  }
  std::ranges::sort(gaps);
  return gaps.empty() ? 0 : gaps[(gaps.size() - 1) / 2];
}

Area opened(Building& building, uint32_t level, const Area& holes) {
  DeckPlan& deck = building.decks[level];
  if (deck.portals.empty() && holes.empty()) {
    return deck.floor;
  }
  Area floor = deck.floor;
  for (const uint32_t index : deck.portals) {
    const Portal& portal = building.portals[index];
    const double sill = sill_of(building, portal, level);
    floor.push_back(portal.strip_into(level, -1e-3, sill + 2e-3).outline());
    std::vector<Chain> left;
    for (const Chain& wall : deck.thin_walls) {
      std::ranges::move(cut_out(wall, portal.strip_into(level, -kDoorway, sill + kDoorway), true),
                        std::back_inserter(left));
    }
    deck.thin_walls = std::move(left);
  }
  deck.thin_walls = holes.empty() ? deck.thin_walls : lines_outside(deck.thin_walls, widened(holes, 0.01));
  return without_slivers(combine(floor, holes));
}

void check_level(const Settings& settings, const Building& building, uint32_t level, Problems& problems) {
  const DeckPlan& deck = building.decks[level];
  if (deck.floor.empty()) {
    problems.add("levels." + deck.name,
                 fmt::format("has no floor left, since other levels or links lie under {} m above all of it",
                             kHeadroom));
    return;
  }
  // Seating needs one gangway that joins, and a stair its only line.
  std::map<std::pair<uint32_t, LinkSide>, bool> joins;
  for (const uint32_t index : deck.portals) {
    const Portal& portal = building.portals[index];
    const Area mouth = {portal.strip_into(level, 0, 0.2).outline()};
    const Extent near = Extent::of(mouth).widened(0.1);
    const double width = size_of(overlap(cropped(deck.floor, near.low, near.high), mouth)) / 0.2;
    joins[{portal.link, portal.side}] |= width >= std::min(0.3, 0.9 * portal.line.width());
  }
  for (const auto& [end, is_joined] : joins) {
    if (!is_joined) {
      const char* key =
          end.first >= settings.links.size() ? ".front" : (end.second == LinkSide::from ? ".from" : ".to");
      problems.add(building.links[end.first].path + key,
                   fmt::format("joins nothing: the level \"{}\" has no floor before this line", deck.name));
    }
  }
}

}  // namespace

Area without_slivers(const Area& area) {
  constexpr double kHalfWidth = 5e-3;  // m
  const Area core = widened(area, -kHalfWidth);
  return core.empty() ? core : widened(core, kHalfWidth);
}

void cut_stairwells(const Settings& settings, Building& building, Problems& problems) {
  std::vector<DeckPlan>& decks = building.decks;
  std::vector<Extent> extents;
  std::ranges::for_each(decks, [&](const DeckPlan& deck) { extents.push_back(Extent::of(deck.floor)); });
  std::vector<Area> floors(settings.levels.size());
  for_each_deck(floors.size(), [&](uint32_t level) {
    const DeckPlan& deck = decks[level];
    Area holes;
    for (uint32_t other = 0; other < decks.size(); ++other) {
      if (other != level && extents[other].meets(extents[level].widened(kWidestSill))) {
        std::ranges::move(taken_from(deck, decks[other]), std::back_inserter(holes));
      }
    }
    floors[level] = opened(building, level, holes);
  });
  for (uint32_t level = 0; level < floors.size(); ++level) {
    decks[level].floor = std::move(floors[level]);
    decks[level].area = size_of(decks[level].floor);
    check_level(settings, building, level, problems);
  }
}

}  // namespace throng
