#include "geometry/narrows.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace throng {
namespace {

/// How a path comes to a wall.
struct Hop {
  float cost = kFar;
  size_t from = 0;
  std::optional<Segment> gap = {};
  bool is_door = false;
};

/// The cheapest hop between two walls, or none if it would cost `limit` or more.
Hop hop_between(const Passage& passage, Segment one, Segment other, float limit) {
  constexpr float kThickestWall = 3;     // m
  constexpr float kCostOfDepth = 0.01F;  // it only breaks ties
  const auto to = [](Segment wall, Vec2 point) { return Segment{point, point - wall.offset_to(point)}; };
  const std::array gaps = {to(other, one.a), to(other, one.b), to(one, other.a), to(one, other.b)};
  const Segment least = std::ranges::min(gaps, {}, length_of);
  // Rounding can make two walls in one line seem to cross.
  const bool meet = std::abs(cross(direction_of(one.b - one.a), direction_of(other.b - other.a))) > 0.01F &&
                    one.crossed_between(other.a, other.b);
  if (length_of(least) < kLeastGap || meet || (length_of(least) < kThickestWall && passage.is_solid(least))) {
    return {0};
  }
  Hop best;
  for (const Segment& gap : gaps) {
    if (length_of(gap) < std::min({limit, best.cost, length_of(least) + 0.1F}) &&
        passage.contains(midpoint_of(gap))) {
      const float cost = length_of(gap) + kCostOfDepth * passage.depth(midpoint_of(gap));
      best = cost < best.cost ? Hop{cost, 0, gap} : best;
    }
  }
  return best;
}

}  // namespace

float length_of(Segment line) { return glm::distance(line.a, line.b); }
Vec2 midpoint_of(Segment line) { return (line.a + line.b) / 2.0F; }

size_t nearest_of(const std::vector<Segment>& lines, Vec2 point) {
  return std::ranges::min_element(lines, {},
                                  [&](Segment line) { return length_squared(line.offset_to(point)); }) -
         lines.begin();
}

float distance_to(const std::vector<Segment>& lines, Vec2 point) {
  return lines.empty() ? kFar : glm::length(lines[nearest_of(lines, point)].offset_to(point));
}

float Narrows::width() const {
  return std::transform_reduce(gaps.begin(), gaps.end(), 0.0F, std::plus(), length_of);
}

// Dijkstra's algorithm, on the complete graph.
std::optional<Narrows> Passage::narrows(Vec2 from, Vec2 to) const {
  if (walls.empty()) {
    return std::nullopt;
  }
  const size_t first = nearest_of(walls, from);
  const size_t last = nearest_of(walls, to);
  std::vector<std::array<size_t, 2>> jambs;
  for (const Segment& door : doors) {
    const bool is_hung = std::max(distance_to(walls, door.a), distance_to(walls, door.b)) < kLeastGap;
    jambs.push_back(is_hung ? std::array{nearest_of(walls, door.a), nearest_of(walls, door.b)}
                            : std::array{walls.size(), walls.size()});
  }
  std::vector<Hop> hops(walls.size());
  std::vector<size_t> open(walls.size());
  std::iota(open.begin(), open.end(), 0);
  hops[first].cost = 0;
  for (size_t here = first; here != last;) {
    std::erase(open, here);
    const auto offer = [&](size_t there, Hop hop) {
      if (const float cost = hops[here].cost + hop.cost; hop.cost < kFar && cost < hops[there].cost) {
        hops[there] = {cost, here, hop.gap, hop.is_door};
      }
    };
    for (const size_t there : open) {
      if (const float limit = hops[there].cost - hops[here].cost; limit > 0) {
        offer(there, hop_between(*this, walls[here], walls[there], limit));
      }
    }
    for (size_t door = 0; door < doors.size(); ++door) {
      if (jambs[door][0] == here || jambs[door][1] == here) {
        offer(jambs[door][0] + jambs[door][1] - here, {length_of(doors[door]) / 2, 0, doors[door], true});
      }
    }
    here = std::ranges::min(open, {}, [&](size_t wall) { return hops[wall].cost; });
    if (hops[here].cost >= kFar) {
      return std::nullopt;
    }
  }
  Narrows found{{}, {walls[first]}};
  for (size_t wall = last; wall != first; wall = hops[wall].from) {
    found.walls.push_back(walls[wall]);
    found.has_door = found.has_door || hops[wall].is_door;
    if (hops[wall].gap) {
      found.gaps.push_back(*hops[wall].gap);
    }
  }
  return found;
}

}  // namespace throng
