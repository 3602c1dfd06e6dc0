#include "scenario/decks.hpp"

#include <algorithm>
#include <deque>
#include <numeric>

namespace throng {
namespace {

/// Lays the ghosts of one deck, the nearest first. Each is parted from all else by a slit, but at its own
/// portal.
class GhostLayer {
 public:
  GhostLayer(const std::vector<DeckPlan>& decks, uint32_t home, const std::vector<Portal>& portals)
      : decks_(decks), home_(home), portals_(portals) {
    for (const uint32_t portal : decks[home].portals) {
      waiting_.push_back({portal, portal, kNone});
    }
    for (; !waiting_.empty(); waiting_.pop_front()) {
      lay(waiting_.front());
    }
  }

  std::vector<GhostPlan> ghosts;
  Area bridges;  ///< across the portals, where rounding could leave a crack

 private:
  static constexpr double kDepth = 1.5;  // m; beyond a walker's sight
  static constexpr double kSlit = 2e-3;  // m

  /// A portal to look through.
  struct Step {
    uint32_t outermost;  ///< the home's own portal, on the way to it
    uint32_t portal;
    uint32_t parent;  ///< the ghost before it, or kNone
  };

  void lay(Step step) {
    const Portal& outermost = portals_[step.outermost];
    const Portal& portal = portals_[step.portal];
    const uint32_t before = step.parent == kNone ? home_ : ghosts[step.parent].deck;
    const uint32_t deck = portal.other_than(before);
    const double height = outermost.line.height;
    const auto is_known = [&](const GhostPlan& ghost) {
      return ghost.deck == deck && ghost.portal == step.outermost;
    };
    if (deck == home_ || std::abs(portal.line.height - height) >= kHeadroom / 2 ||
        std::ranges::any_of(ghosts, is_known)) {
      return;
    }

    // The ghosts of a spiral would come round and meet, unless they ended within half the headroom.
    const Area reach = {outermost.strip_into(outermost.other_than(home_), -0.25, kDepth, kDepth).outline()};
    const Extent near = Extent::of(reach).widened(0.1);
    Area area = overlap(cropped(decks_[deck].floor, near.low, near.high), reach);
    if (const std::optional<Flight>& flight = decks_[deck].flight) {
      area = overlap(area, flight->between(height - kHeadroom / 2, height + kHeadroom / 2));
    }
    area = combine(area, taken_within(near, step));
    std::erase_if(area, [&](const Polygon& part) { return !touches({part}, portal.line); });
    if (area.empty()) {
      return;
    }

    std::ranges::move(overlap({portal.strip_into(deck, -1e-4, 1e-4).outline()}, reach),
                      std::back_inserter(bridges));
    const auto index = static_cast<uint32_t>(ghosts.size());
    for (const uint32_t next : decks_[deck].portals) {
      if (next != step.portal && touches(area, portals_[next].line)) {
        waiting_.push_back({step.outermost, next, index});
      }
    }
    ghosts.push_back(
        {deck, step.outermost, step.parent == kNone ? index : ghosts[step.parent].first, std::move(area)});
  }

  static bool touches(const Area& area, const Nosing& line) {
    const int samples = static_cast<int>(std::min(line.width() / 0.2, 1e3)) + 1;
    for (int sample = 0; sample < samples; ++sample) {
      if (gap_to(area, glm::mix(line.left, line.right, (sample + 0.5) / samples)) < kSlit / 2) {
        return true;
      }
    }
    return false;
  }

  /// What is laid already, with its slits.
  [[nodiscard]] Area taken_within(const Extent& near, Step step) const {
    Area parent = cropped(decks_[home_].floor, near.low, near.high);
    Area others = step.parent == kNone ? Area() : std::exchange(parent, ghosts[step.parent].area);
    for (uint32_t index = 0; index < ghosts.size(); ++index) {
      if (const Area& area = ghosts[index].area; index != step.parent && Extent::of(area).meets(near)) {
        others.insert(others.end(), area.begin(), area.end());
      }
    }
    Area taken = others.empty() ? Area() : widened(others, kSlit);
    const Portal& portal = portals_[step.portal];
    for (const Polygon& polygon : parent) {
      for (const Chain& ring : polygon) {
        for (const Chain& wall :
             cut_out(ring, portal.strip_into(portal.decks[0], -kSlit / 2, kSlit / 2), true)) {
          for (size_t end = 1; end < wall.size(); ++end) {
            if (glm::distance(wall[end - 1], wall[end]) > kSlit / 4) {
              taken.push_back(Strip{wall[end - 1], wall[end], -kSlit, 1e-5}.outline());
            }
          }
        }
      }
      taken.push_back(polygon);
    }
    return taken;
  }

  const std::vector<DeckPlan>& decks_;
  uint32_t home_;
  const std::vector<Portal>& portals_;
  std::deque<Step> waiting_;
};

}  // namespace

Area add_ghosts(std::vector<DeckPlan>& decks, uint32_t home, const std::vector<Portal>& portals) {
  GhostLayer layer(decks, home, portals);
  Area whole = decks[home].floor;
  for (const GhostPlan& ghost : layer.ghosts) {
    whole.insert(whole.end(), ghost.area.begin(), ghost.area.end());
  }
  whole.insert(whole.end(), layer.bridges.begin(), layer.bridges.end());
  decks[home].ghosts = std::move(layer.ghosts);
  // People would take each tiny step in a wall for a corner.
  return decks[home].ghosts.empty() ? whole : simplified(whole, 5e-4);
}

Extent pack_decks(std::vector<DeckPlan>& decks, glm::dvec2 centre) {
  constexpr double kSquare = Atlas::kSquare;
  std::vector<glm::dvec2> sizes;  // squares
  glm::dvec2 largest(0.0);
  double total = 0;
  for (DeckPlan& deck : decks) {
    const glm::dvec2 first = glm::floor((deck.box.low - centre) / kSquare);
    const glm::dvec2 size = sizes.emplace_back(glm::ceil((deck.box.high - centre) / kSquare) - first);
    deck.box = {centre + first * kSquare, centre + (first + size) * kSquare};
    largest = glm::max(largest, size);
    total += size.x * size.y;
  }
  std::vector<size_t> order(decks.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t deck) { return decks[deck].elevation; });

  // On shelves as high as the largest, each filled column by column.
  const double width = std::max(largest.x, std::sqrt(1.2 * total));
  glm::dvec2 column(0.0);
  glm::dvec2 filled(0.0);  // of that column
  glm::dvec2 used(0.0);
  for (const size_t deck : order) {
    const glm::dvec2 size = sizes[deck];
    if (filled.y + size.y > largest.y) {
      column.x += std::exchange(filled, glm::dvec2(0.0)).x;
      column = column.x + size.x > width ? glm::dvec2(0, column.y + largest.y) : column;
    }
    const glm::dvec2 corner = column + glm::dvec2(0, filled.y);
    decks[deck].shift = centre + corner * kSquare - decks[deck].box.low;
    filled = {std::max(filled.x, size.x), filled.y + size.y};
    used = glm::max(used, corner + size);
  }
  const glm::dvec2 half = glm::floor(used / 2.0) * kSquare;
  std::ranges::for_each(
      decks, [&](DeckPlan& deck) { deck.shift = glm::round((deck.shift - half) / kSquare) * kSquare; });
  return {centre - half, centre - half + used * kSquare};
}

}  // namespace throng
