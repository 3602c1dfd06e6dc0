#include "compile/wall_chains.hpp"

namespace throng {
namespace {

/// The world's sides, anticlockwise from the one at its lowest y. Each is a wall or an edge of another kind.
std::array<std::pair<Strip, Edge>, 4> sides_of(const Scenario& scenario, glm::dvec3 origin) {
  const Chain corners = rectangle(scenario.atlas()->low - origin, scenario.atlas()->high - origin)[0];
  const double slack = 1e-9 * glm::distance(corners[0], corners[2]);
  std::array<std::pair<Strip, Edge>, 4> sides;
  for (int side = 0; side < 4; ++side) {
    sides[side] = {{corners[side], corners[side + 1], -slack, slack},
                   scenario.settings().world.edge(1 - side % 2)};
  }
  return sides;
}

}  // namespace

Seams::Seams(const Scenario& scenario, glm::dvec3 origin, double reach)
    : low_(scenario.atlas()->low - origin), high_(scenario.atlas()->high - origin) {
  const double size = glm::distance(low_, high_);
  for (int axis = 0; axis < 2; ++axis) {
    if (scenario.settings().world.edge(axis) != Edge::periodic) {
      low_[axis] -= size;
      high_[axis] += size;
      continue;
    }
    period_[axis] = high_[axis] - low_[axis];
    margin_[axis] = 2 * reach;
    for (glm::ivec2 turns : std::vector(turns_)) {
      for (const int turn : {-1, 1}) {
        turns[axis] = turn;
        turns_.push_back(turns);
      }
    }
  }
}

/// Points on a seam land on it exactly, so that what meets there joins up.
Chain Seams::image(Chain chain, glm::ivec2 turns) const {
  for (glm::dvec2& point : chain) {
    point += glm::dvec2(turns) * period_;
    for (int axis = 0; axis < 2; ++axis) {
      for (const double seam : {low_[axis], high_[axis]}) {
        point[axis] = std::abs(point[axis] - seam) < 1e-9 * period_[axis] ? seam : point[axis];
      }
    }
  }
  return chain;
}

std::vector<Chain> Seams::repeat(const std::vector<Chain>& chains) const {
  if (turns_.size() == 1) {
    return chains;
  }
  std::vector<Chain> all;
  for (const glm::ivec2 turns : turns_) {
    for (const Chain& chain : chains) {
      for (const Chain& inside : clip(image(chain, {0, 0}), low_, high_)) {
        std::ranges::move(clip(image(inside, turns), low_ - margin_, high_ + margin_), std::back_inserter(all));
      }
    }
  }
  return all;
}

Area Seams::repeat(const Area& area) const {
  if (turns_.size() == 1 || area.empty()) {
    return area;
  }
  const Area inside = clip(area, low_, high_);
  Area all;
  for (const glm::ivec2 turns : turns_) {
    Area copy = inside;
    for (Polygon& polygon : copy) {
      std::ranges::for_each(polygon, [&](Chain& ring) { ring = image(ring, turns); });
    }
    std::ranges::move(turns == glm::ivec2(0) ? copy : clip(copy, low_ - margin_, high_ + margin_),
                      std::back_inserter(all));
  }
  return combine(all);
}

bool Seams::is_image(Segment line) const {
  const Vec2 middle = (line.a + line.b) / 2.0F;
  return turns_.size() > 1 && middle != glm::clamp(middle, Vec2(low_), Vec2(high_));
}

std::vector<WallChain> wall_chains(const Scenario& scenario, glm::dvec3 origin, const Seams& seams,
                                   bool closed_doors) {
  const Floor& floor = *scenario.atlas();
  const glm::dvec2 shift = -origin;
  std::vector<WallChain> chains;
  for (const Polygon& polygon : seams.repeat(shifted(floor.outline, shift))) {
    for (const Chain& ring : polygon) {
      chains.push_back({floor.enclosed ? ring : Chain(ring.rbegin(), ring.rend()), true});
    }
  }
  // Where the outline runs along an open edge, or a door lies on it, it is a way out.
  for (const auto& [side, edge] : sides_of(scenario, origin)) {
    if (edge == Edge::open && side.a != side.b) {
      chains = cut_out(chains, side, true);
    }
  }
  std::vector<Chain> thin;
  std::ranges::for_each(floor.thin_walls, [&](const Chain& chain) { thin.push_back(shifted(chain, shift)); });
  for (size_t door = 0; door < scenario.doorways().all.size(); ++door) {
    const Doorway& doorway = scenario.doorways().all[door];
    if (const auto& way = doorway.way_out) {
      chains = cut_out(chains, {way->a + shift, way->b + shift, way->low, way->high}, true);
    }
    if (closed_doors && !scenario.settings().doors[door].second.open && doorway.line[0] != doorway.line[1]) {
      std::ranges::for_each(doorway.lines(), [&](const Chain& line) { thin.push_back(shifted(line, shift)); });
    }
  }
  for (const Chain& chain : join_lines(seams.repeat(thin))) {
    chains.push_back({chain, false});
  }
  return chains;
}

std::vector<WallChain> edge_chains(const Scenario& scenario, glm::dvec3 origin) {
  const Floor& floor = *scenario.atlas();
  std::vector<WallChain> chains;
  for (const auto& [side, edge] : sides_of(scenario, origin)) {
    double nearest = HUGE_VAL;
    for (const Polygon& polygon : floor.outline) {
      for (const glm::dvec2 corner : polygon.front()) {
        nearest = std::min(nearest, side.coordinates(corner - glm::dvec2(origin)).y);
      }
    }
    // An outline that runs along the edge is a wall there already.
    const bool is_outlined = floor.enclosed && std::abs(nearest) <= side.high;
    if (edge == Edge::wall && !is_outlined) {
      chains.push_back({{side.a, side.b}, true});
    }
  }
  return chains;
}

std::vector<WallChain> cut_out(const std::vector<WallChain>& chains, const Strip& strip, bool only_along) {
  std::vector<WallChain> left;
  for (const WallChain& chain : chains) {
    for (Chain& part : cut_out(chain.points, strip, only_along)) {
      left.push_back({std::move(part), chain.one_sided});
    }
  }
  return left;
}

WallTables::WallTables(const std::vector<WallChain>& chains, Vec2 low, Vec2 high, float reach) {
  std::vector<IndexTables::Item> items;
  for (const WallChain& chain : chains) {
    std::vector<Vec2> points(chain.points.begin(), chain.points.end());
    points.erase(std::unique(points.begin(), points.end()), points.end());
    const bool closed = points.size() > 2 && points.front() == points.back();
    for (size_t end = 1; end < points.size(); ++end) {
      const Segment line{points[end - 1], points[end]};
      const Vec2 before = end > 1 ? points[end - 2] : points[closed ? points.size() - 2 : 0];
      all.push_back({line, before, !closed && end + 1 == points.size(), chain.one_sided});
      items.push_back({line});
    }
  }
  index = IndexTables(items, low, high, reach);
}

}  // namespace throng
