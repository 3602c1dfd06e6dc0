#include "kernels/systems/units/compile/roadmaps.hpp"

#include <fmt/format.h>

#include <numbers>
#include <queue>

#include "base/problems.hpp"

namespace throng {
namespace {

constexpr float kWideClearance = 1.4F;  // m; half of a passage that a unit prefers to a narrower one
constexpr float kLargestPost = 3;       // m across

/// A point off a corner, where a shortest way may bend.
struct RoadBend {
  Vec2 at;
  Vec2 outwards;
  float steepest;  ///< the most that such a way heads along `outwards`, as a cosine
};

/// Leaves out the small ones that a body can pass on all sides.
std::vector<WallChain> without_posts(const std::vector<WallChain>& chains, const std::vector<WallChain>& others,
                                     const Edges& edges, float gap) {
  std::vector<WallChain> all = chains;
  all.insert(all.end(), others.begin(), others.end());
  const WallTables tables(all, Vec2(edges.low), Vec2(edges.high), kLargestPost / 2 + gap);
  std::vector<WallChain> kept;
  for (const WallChain& chain : chains) {
    const Extent extent = Extent::of(chain.points);
    const Vec2 centre((extent.low + extent.high) / 2.0);
    const auto radius = static_cast<float>(glm::distance(extent.low, extent.high) / 2);
    const auto is_beside = [&](uint32_t wall) {
      const Segment line = tables.all[wall].line;
      const auto is_own = [&](Vec2 end) {
        return std::ranges::count(chain.points, end, [](glm::dvec2 point) { return Vec2(point); }) > 0;
      };
      return !(is_own(line.a) && is_own(line.b)) && glm::length(line.offset_to(centre)) < radius + gap;
    };
    if (radius > kLargestPost / 2 || std::ranges::any_of(tables.index.view().near(centre), is_beside)) {
      kept.push_back(chain);
    }
  }
  return kept;
}

/// The corners of the outline that lies `clearance` off the chain's floor side. A thin wall has floor all
/// round.
void add_bends(const WallChain& chain, float clearance, std::vector<RoadBend>& bends) {
  std::vector<Vec2> loop(chain.points.begin(), chain.points.end());
  loop.erase(std::unique(loop.begin(), loop.end()), loop.end());
  if (loop.size() < 2) {
    return;
  }
  const bool is_closed = loop.front() == loop.back();
  if (is_closed && !chain.one_sided) {
    add_bends({Chain(chain.points.rbegin(), chain.points.rend()), true}, clearance, bends);
  } else if (!is_closed) {
    const std::vector<Vec2> back(loop.rbegin() + 1, loop.rend());
    loop.insert(loop.end(), back.begin(), back.end());
  }
  loop.pop_back();
  for (size_t corner = 0; corner < loop.size(); ++corner) {
    const Vec2 before = loop[(corner + loop.size() - 1) % loop.size()];
    const Vec2 after = loop[(corner + 1) % loop.size()];
    const Vec2 in = direction_of(loop[corner] - before);
    const Vec2 out = direction_of(after - loop[corner]);
    const float turn =
        before == after ? std::numbers::pi_v<float> : -std::atan2(cross(in, out), glm::dot(in, out));
    const int parts = turn > 1e-3F ? static_cast<int>(turn / 1.6F) + 1 : 0;
    for (int part = 0; part < parts; ++part) {
      const float half = turn / static_cast<float>(2 * parts);
      const float angle = half * static_cast<float>(2 * part + 1);
      const Vec2 outwards = std::cos(angle) * left_of(in) + std::sin(angle) * in;
      bends.push_back(
          {loop[corner] + outwards * (clearance / std::cos(half)), outwards, std::sin(half + 0.1F)});
    }
  }
}

using Links = std::vector<std::vector<std::pair<uint16_t, float>>>;

/// Dijkstra's search, from the last node of all ways.
void find_ways_to(uint16_t last, const Links& links, std::span<float> lengths, std::span<uint16_t> hops) {
  std::priority_queue<std::pair<float, uint16_t>, std::vector<std::pair<float, uint16_t>>, std::greater<>> open;
  lengths[last] = 0;
  hops[last] = last;
  for (open.emplace(0, last); !open.empty();) {
    const auto [length, node] = open.top();
    open.pop();
    for (const auto& [other, leg] :
         length == lengths[node] ? std::span(links[node]) : std::span<const std::pair<uint16_t, float>>()) {
      if (length + leg < lengths[other]) {
        lengths[other] = length + leg;
        hops[other] = node;
        open.emplace(lengths[other], other);
      }
    }
  }
}

std::vector<WallChain> shut_door_chains(const Scenario& scenario, glm::dvec2 origin) {
  std::vector<WallChain> doors;
  for (size_t door = 0; door < scenario.doorways().all.size(); ++door) {
    for (const Chain& line : scenario.doorways().all[door].lines()) {
      if (!scenario.settings().doors[door].second.open && line[0] != line[1]) {
        doors.push_back({shifted(line, -origin), false});
      }
    }
  }
  return doors;
}

}  // namespace

float WayTables::class_of(float radius) { return radius < 0.1F ? radius : std::ceil(20 * radius - 1e-3F) / 20; }

WayTables::WayTables(const CompiledScene& scene, const std::set<float>& radii)
    : floor_(segments_of(
          scene.scenario.building() ? scene.scenario.building()->laid_floors : scene.scenario.floor()->outline,
          scene.invariants.origin)),
      is_enclosed_(scene.scenario.floor()->enclosed),
      edges_(scene.params.edges) {
  const Scenario& scenario = scene.scenario;
  const glm::dvec3 origin = scene.invariants.origin;
  const float reach = std::max(4.0F, 2 * *radii.rbegin());
  const std::vector<WallChain> doors = shut_door_chains(scenario, origin);
  const std::vector<WallChain> rim = edge_chains(scenario, origin);
  std::vector<WallChain> others = doors;
  others.insert(others.end(), rim.begin(), rim.end());
  const std::vector<WallChain> walls =
      without_posts(wall_chains(scenario, origin, Seams(scenario, origin, reach), false), others, edges_,
                    2 * *radii.rbegin() + 0.5F);
  for (const auto& [chains, kind] :
       {std::pair(&walls, Barrier::kWall), {&rim, Barrier::kWall}, {&doors, Barrier::kShutDoor}}) {
    for (const WallChain& chain : *chains) {
      for (size_t end = 1; end < chain.points.size(); ++end) {
        barriers.push_back({{chain.points[end - 1], chain.points[end]}, Vec2(0.0F), kind});
      }
    }
  }
  const DeckTables& decks = scene.places->decks;
  for (uint32_t number = 0; number < decks.ghosts.size(); ++number) {
    if (const Ghost& ghost = decks.ghosts[number]; ghost.first == number) {
      // Units take no lifts.
      barriers.push_back(
          {ghost.portal, ghost.shift, decks.all[ghost.deck].stop != kNone ? Barrier::kWall : Barrier::kPortal});
    }
  }
  has_portals = !decks.ghosts.empty();
  has_walls = !walls.empty() || !doors.empty();
  std::vector<IndexTables::Item> items;
  std::ranges::for_each(barriers, [&](const Barrier& barrier) { items.push_back({barrier.line}); });
  index = IndexTables(items, Vec2(edges_.low), Vec2(edges_.high), reach);

  std::vector<WallChain> shut = walls;
  shut.insert(shut.end(), doors.begin(), doors.end());
  const uint32_t wide = add_roadmap(scene, shut, Barrier::kAny, kWideClearance);
  for (const float radius : radii) {
    const uint32_t narrow = add_roadmap(scene, shut, Barrier::kAny, radius);
    roads[radius] = {radius < kWideClearance ? wide : narrow, narrow,
                     doors.empty() ? narrow : add_roadmap(scene, walls, Barrier::kWall, radius)};
  }
}

uint32_t WayTables::add_roadmap(const CompiledScene& scene, const std::vector<WallChain>& chains,
                                uint32_t kinds, float clearance) {
  const Barriers ground = view().barriers;
  std::vector<RoadBend> bends;
  std::ranges::for_each(chains, [&](const WallChain& chain) { add_bends(chain, clearance, bends); });
  std::erase_if(bends, [&](const RoadBend& bend) {
    return !is_on_floor(bend.at) || std::ranges::any_of(ground.index.near(bend.at), [&](uint32_t item) {
      return (barriers[item].kind & kinds) != 0 &&
             glm::length(barriers[item].line.offset_to(bend.at)) < 0.9F * clearance;
    });
  });
  if (bends.size() > kMostNodes) {
    throw InputError(scene.scenario.file().string(), "world",
                     fmt::format("its walls have {} corners that units must go round; the limit is {}",
                                 bends.size(), kMostNodes));
  }
  const auto count = static_cast<uint32_t>(bends.size());
  const Roadmap map{static_cast<uint32_t>(nodes.size()), count, static_cast<uint32_t>(lengths.size()), kinds,
                    0.85F * clearance};
  const Atlas atlas = scene.places->decks.view();
  for (const RoadBend& bend : bends) {
    const Vec2 shift = has_portals ? atlas.decks[atlas.deck_at(bend.at)].shift : Vec2(0.0F);
    nodes.push_back({bend.at - shift, shift});
  }
  const Spot* const own = nodes.data() + map.first_node;
  Links links(count);
#pragma omp parallel for schedule(dynamic, 16) if (count > 200)
  for (uint32_t one = 0; one < count; ++one) {
    for (uint32_t other = 0; other < one; ++other) {
      const Vec2 way = direction_of(own[other].at - own[one].at);
      const auto grazes = [&](const RoadBend& bend) {
        return std::abs(glm::dot(way, bend.outwards)) <= bend.steepest;
      };
      if (grazes(bends[one]) && grazes(bends[other]) &&
          ground.connect(own[one], own[other], kinds, map.clearance)) {
        links[one].emplace_back(other, glm::distance(own[one].at, own[other].at));
      }
    }
  }
  for (uint32_t one = 0; one < count; ++one) {
    for (const auto& [other, length] : links[one]) {
      links[other].emplace_back(one, length);
    }
  }
  lengths.resize(lengths.size() + size_t{count} * count, kFar);
  hops.resize(lengths.size());
#pragma omp parallel for if (count > 200)
  for (uint32_t last = 0; last < count; ++last) {
    const size_t first = map.first_pair + size_t{last} * count;
    find_ways_to(static_cast<uint16_t>(last), links, std::span(lengths).subspan(first, count),
                 std::span(hops).subspan(first, count));
  }
  roadmaps.push_back(map);
  return static_cast<uint32_t>(roadmaps.size() - 1);
}

bool WayTables::is_on_floor(Vec2 laid) const {
  return laid == glm::clamp(laid, Vec2(edges_.low), Vec2(edges_.high)) && floor_.contains(laid) == is_enclosed_;
}

Wayfinding WayTables::view() const {
  const auto span = []<class Row>(const std::vector<Row>& rows) {
    return Span<const Row>{rows.data(), static_cast<uint32_t>(rows.size())};
  };
  return {{span(barriers), index.view(), has_walls, has_portals},
          span(roadmaps),
          span(nodes),
          lengths.data(),
          hops.data()};
}

std::optional<std::vector<Spot>> WayTables::find(Roads own, float detour, Spot from, Spot to) const {
  const Wayfinding ways = view();
  std::vector<Signpost> signposts;
  if (!ways.is_straight(own, from, to)) {
    signposts.resize(nodes.size());
    ways.for_each_roadmap(own, [&](const Roadmap& map) {
      ways.sight(map, from, &Signpost::start, signposts.data(), 0, 1);
      ways.sight(map, to, &Signpost::goal, signposts.data(), 0, 1);
      ways.spread(map, &Signpost::goal, signposts.data(), 0, 1);
    });
  }
  std::vector<Spot> corners;
  const bool found =
      ways.find(own, detour, from, to, signposts.data(), [&](Spot turn) { corners.push_back(turn); });
  return found ? std::optional(std::move(corners)) : std::nullopt;
}

}  // namespace throng
