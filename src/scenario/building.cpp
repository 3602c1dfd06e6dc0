// The questions that a Building answers. builder.cpp makes one.
#include "scenario/building.hpp"

#include <algorithm>

namespace throng {
namespace {

constexpr double kRim = 0.05;  // m inside a deck's box

void append_shifted(const Area& area, glm::dvec2 shift, Area& all) {
  std::ranges::move(shifted(area, shift), std::back_inserter(all));
}

}  // namespace

std::span<const DeckPlan> Building::decks_of(const std::string& level) const {
  const auto [first, count] = level.empty() ? std::pair(lowest, 1U) : ranges_.at(level);
  return std::span(decks).subspan(first, count);
}

const Floor& Building::drawn(const std::string& level) const {
  const DeckPlan& deck = decks_of(level).front();
  return *(deck.drawn ? deck : decks[lowest]).drawn;
}

const DeckPlan& Building::deck_at(const std::string& level, glm::dvec2 point) const {
  const std::span<const DeckPlan> own = decks_of(level);
  return own.size() == 1 ? own.front() : *std::ranges::min_element(own, {}, [&](const DeckPlan& deck) {
    return gap_to(deck.floor, point);
  });
}

const DeckPlan* Building::deck_at(glm::dvec3 point) const {
  const DeckPlan* found = nullptr;
  double least = kHeadroom / 2;
  for (const DeckPlan& deck : decks) {
    if (deck.stop != kNone || !deck.box.meets({point, point})) {
      continue;
    }
    if (const double gap = std::abs(deck.height_at(point) - point.z);
        gap < least && gap_to(deck.floor, point) < 1e-3) {
      least = gap;
      found = &deck;
    }
  }
  return found;
}

glm::dvec2 Building::lay(const DeckPlan& deck, glm::dvec2 point) {
  return glm::clamp(point, deck.box.low + kRim, deck.box.high - kRim) + deck.shift;
}

Area Building::lay(const std::string& level, const Area& area) const {
  // A box as flat as a line is a place too.
  const Extent extent = Extent::of(area);
  const bool is_flat = extent.low.x == extent.high.x || extent.low.y == extent.high.y;
  const Area drawn = is_flat ? Area{rectangle(extent.low - 1e-3, extent.high + 1e-3)} : area;

  const std::span<const DeckPlan> own = decks_of(level);
  Area all;
  for (const DeckPlan& deck : own) {
    Area ghosts;
    for (const GhostPlan& ghost : deck.ghosts) {
      if (Extent::of(ghost.area).meets(extent)) {
        ghosts.insert(ghosts.end(), ghost.area.begin(), ghost.area.end());
      }
    }
    const Area within =
        own.size() > 1 ? deck.floor : Area{rectangle(deck.box.low + kRim, deck.box.high - kRim)};
    append_shifted(combine(overlap(drawn, within), ghosts), deck.shift, all);
  }
  return all;
}

Area Building::lay_exit(const std::string& level, const Area& area) const {
  constexpr double kBerth = 0.5;  // m; a walker decides at least twice on the way
  Area laid = lay(level, area);
  Area berths;
  Area beyond;
  for (const DeckPlan& deck : decks_of(level)) {
    const auto index = static_cast<uint32_t>(&deck - decks.data());
    for (const uint32_t portal : deck.portals) {
      const Area berth =
          shifted({portals[portal].strip_into(index, -kBerth, kBerth, kBerth).outline()}, deck.shift);
      if (Extent::of(berth).meets(Extent::of(laid)) && !overlap(laid, berth).empty()) {
        berths.push_back(berth.front());
        append_shifted({portals[portal].strip_into(index, kBerth, 1.5 * kBerth, kBerth).outline()}, deck.shift,
                       beyond);
      }
    }
  }
  if (berths.empty()) {
    return laid;
  }
  const Area rest = combine(laid, berths);
  return overlap(rest, laid_floor(level)).empty() ? combine(beyond) : rest;
}

std::vector<Chain> Building::ghosts_of(uint32_t deck, const std::vector<Chain>& lines) const {
  constexpr double kOverlap = 0.01;  // m, so that a line on a portal is on both sides
  std::vector<Chain> copies;
  for (const uint32_t home : seen_from_[deck]) {
    for (const GhostPlan& ghost : decks[home].ghosts) {
      if (ghost.deck != deck) {
        continue;
      }
      std::vector<Chain> near;
      std::ranges::copy_if(lines, std::back_inserter(near),
                           [extent = Extent::of(ghost.area).widened(kOverlap)](const Chain& line) {
                             return Extent::of(line).meets(extent);
                           });
      for (const Chain& part : near.empty() ? near : lines_within(near, widened(ghost.area, kOverlap))) {
        copies.push_back(shifted(part, decks[home].shift));
      }
    }
  }
  return copies;
}

std::vector<Chain> Building::lay(const std::string& level, const Chain& line) const {
  const std::span<const DeckPlan> own = decks_of(level);
  std::vector<Chain> all;
  std::vector<Chain> copies;
  for (const DeckPlan& deck : own) {
    const std::vector<Chain> parts = own.size() > 1 ? lines_within({line}, widened(deck.floor, 0.01))
                                                    : clip(line, deck.box.low + kRim, deck.box.high - kRim);
    std::ranges::for_each(parts, [&](const Chain& part) { all.push_back(shifted(part, deck.shift)); });
    std::ranges::move(ghosts_of(static_cast<uint32_t>(&deck - decks.data()), parts),
                      std::back_inserter(copies));
  }
  if (all.empty()) {
    all.push_back({lay(own.front(), line.front()), lay(own.front(), line.front())});
  }
  std::ranges::stable_sort(all, std::greater(),
                           [](const Chain& part) { return glm::distance(part.front(), part.back()); });
  all.insert(all.end(), copies.begin(), copies.end());
  return all;
}

uint32_t Building::treads_of(const DeckPlan& deck) const {
  if (!deck.flight || links[deck.link].given.kind == LinkKind::ramp) {
    return 0;
  }
  const LinkPlan& link = links[deck.link];
  const double rise = std::abs(deck.flight->to.height - deck.flight->from.height);
  return link.given.kind == LinkKind::seating ? link.seating.rows
                                              : std::max<uint32_t>(std::lround(rise / link.given.riser), 1);
}

std::vector<Chain> Building::walls_of(const DeckPlan& deck) const {
  std::vector<Chain> walls;
  std::ranges::for_each(deck.floor,
                        [&](const Polygon& rings) { walls.insert(walls.end(), rings.begin(), rings.end()); });
  for (const uint32_t portal : deck.portals) {
    const Strip opening = portals[portal].strip_into(portals[portal].decks[0], -0.01, 0.01);
    const Extent near = Extent::of(Area{opening.outline()});
    std::vector<Chain> left;
    for (Chain& wall : walls) {
      if (Extent::of(wall).meets(near)) {
        std::ranges::move(cut_out(wall, opening, true), std::back_inserter(left));
      } else {
        left.push_back(std::move(wall));
      }
    }
    walls = std::move(left);
  }
  walls.insert(walls.end(), deck.thin_walls.begin(), deck.thin_walls.end());
  return walls;
}

Area Building::laid_floor(const std::string& level) const {
  Area all;
  std::ranges::for_each(decks_of(level),
                        [&](const DeckPlan& deck) { append_shifted(deck.floor, deck.shift, all); });
  return all;
}

}  // namespace throng
