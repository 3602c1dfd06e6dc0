#include "importer/ways_out.hpp"

#include <algorithm>
#include <set>

namespace throng {
namespace {

constexpr double kHalfBody = 0.24;  // m

/// The floor less its thin walls.
Area clear_floor(const DeckPlan& deck) {
  Area walls;
  for (const Chain& wall : deck.thin_walls) {
    for (size_t end = 1; end < wall.size(); ++end) {
      if (wall[end - 1] != wall[end]) {
        walls.push_back(Strip{wall[end - 1], wall[end], -1e-3, 1e-3}.outline());
      }
    }
  }
  return combine(deck.floor, walls);
}

/// The places are the connected parts of where a body's centre can be. A link joins those at its two ends.
class Reach {
 public:
  explicit Reach(const Scenario& scenario) : building_(*scenario.building()) {
    for (const DeckPlan& level : std::span(building_.decks).first(scenario.settings().levels.size())) {
      parts_.push_back(widened(floors_.emplace_back(clear_floor(level)), -kHalfBody));
    }
    for (const Portal& portal : building_.portals) {
      if (portal.side != LinkSide::none) {
        const uint32_t level = portal.decks[portal.side == LinkSide::from ? 0 : 1];
        // Floor beyond a gap or a wall does not count.
        Area before = overlap({portal.strip_into(level, 0, 2 * kHalfBody).outline()}, floors_[level]);
        const Area sill = {portal.strip_into(level, 0, 0.02).outline()};
        std::erase_if(before, [&](const Polygon& part) { return overlap({part}, sill).empty(); });
        ends_[{portal.link, portal.side}] = places_in(level, before);
      }
    }
  }

  void add_exit(uint32_t level, const Area& area) {
    // Shrunk first, so that it does not reach through a wall that it touches.
    constexpr double kMargin = 0.02;  // m
    const Area inside = widened(overlap(area, floors_[level]), -kMargin);
    if (!inside.empty()) {
      reached_.merge(places_in(level, widened(inside, kHalfBody + kMargin / 2)));
    }
  }

  std::vector<Area> floors() {
    for (size_t known = 0; known < reached_.size();) {
      known = reached_.size();
      for (const auto& [end, places] : ends_) {
        const auto [link, side] = end;
        const std::set<Place>& beyond = ends_[{link, side == LinkSide::from ? LinkSide::to : LinkSide::from}];
        if (is_entered_at(building_.links[link], side) &&
            std::ranges::any_of(beyond, [&](Place place) { return reached_.contains(place); })) {
          reached_.insert(places.begin(), places.end());
        }
      }
    }
    std::vector<Area> floors(parts_.size());
    std::ranges::for_each(
        reached_, [&](Place place) { floors[place.first].push_back(parts_[place.first][place.second]); });
    for (size_t level = 0; level < floors.size(); ++level) {
      floors[level] =
          floors[level].empty() ? Area() : overlap(widened(floors[level], kHalfBody), floors_[level]);
    }
    return floors;
  }

 private:
  using Place = std::pair<uint32_t, size_t>;  ///< a level, and one of its parts

  static bool is_entered_at(const LinkPlan& link, LinkSide side) {
    const bool rises = (gradient_of(link.flights) >= 0) == (side == LinkSide::from);
    const bool is_against =
        link.given.kind == LinkKind::escalator && link.given.runs == (rises ? Running::down : Running::up);
    return !is_against && std::ranges::all_of(link.flights, [](const Flight& flight) {
      return std::min(flight.from.width(), flight.to.width()) > 2 * kHalfBody;
    });
  }

  [[nodiscard]] std::set<Place> places_in(uint32_t level, const Area& area) const {
    std::set<Place> places;
    const Extent extent = Extent::of(area);
    for (size_t part = 0; part < parts_[level].size(); ++part) {
      if (Extent::of(parts_[level][part].front()).meets(extent) &&
          !overlap({parts_[level][part]}, area).empty()) {
        places.emplace(level, part);
      }
    }
    return places;
  }

  const Building& building_;
  std::vector<Area> floors_;
  std::vector<Area> parts_;
  std::map<std::pair<uint32_t, LinkSide>, std::set<Place>> ends_;  ///< by link
  std::set<Place> reached_;
};

}  // namespace

std::vector<Area> floors_with_a_way_out(const Scenario& scenario, const std::vector<std::string>& exits) {
  Reach reach(scenario);
  for (const std::string& name : exits) {
    const NamedZone& zone = scenario.settings().zones(name);
    reach.add_exit(static_cast<uint32_t>(scenario.settings().levels.index_of(zone.level)),
                   scenario.footprint(zone));
  }
  return reach.floors();
}

}  // namespace throng
