#include "kernels/systems/walking/compile/routes.hpp"

#include "kernels/systems/walking/compile/exits.hpp"
#include "scenario/crowd.hpp"

namespace throng {
namespace {

constexpr float kSmallestTile = 1.6F;  // m
constexpr uint32_t kOpenCells = 4;
constexpr float kFineBand = 0.6F;  // m around each wall

Tiling lay_tiles(const std::vector<Segment>& walls, Vec2 low, Vec2 high, float tile_size) {
  Tiling tiling;
  tiling.tile_size = tile_size;
  tiling.size = glm::ivec2((high - low) / tile_size) + 1;
  // From the middle, so that a symmetric place gets a symmetric lattice.
  tiling.origin = (low + high - Vec2(tiling.size) * tile_size) / 2.0F;
  tiling.tiles.assign(static_cast<size_t>(tiling.size.x) * tiling.size.y, {0, kOpenCells});
  const auto fine_cells = static_cast<uint32_t>(std::lround(tile_size / kFineSpacing));
  for (const Segment& wall : walls) {
    for_each_cell_near(wall, kFineBand, tiling.origin, tile_size, tiling.size,
                       [&](int x, int y) { tiling.tiles[y * tiling.size.x + x].cells = fine_cells; });
  }
  for (Tile& tile : tiling.tiles) {
    tile.first_node = static_cast<uint32_t>(tiling.nodes);
    tiling.nodes += (tile.cells + uint64_t{1}) * (tile.cells + 1);
  }
  return tiling;
}

}  // namespace

Routes::Routes(const Settings& settings, const std::vector<uint64_t>& zone_hashes,
               std::vector<CrowdRow>& rows) {
  const std::vector<uint32_t> exits = exit_zones(settings);
  const auto first_exit = static_cast<uint32_t>(settings.zones.size());
  std::map<std::vector<uint32_t>, uint32_t> fields;
  const auto add_choice = [&](std::vector<uint32_t> zones) {
    std::ranges::sort(zones);
    const auto [entry, is_new] = fields.emplace(zones, goals.size());
    if (is_new) {
      goals.push_back({static_cast<uint32_t>(goal_zones.size()), static_cast<uint32_t>(zones.size())});
      goal_zones.insert(goal_zones.end(), zones.begin(), zones.end());
      uint64_t& hash = goal_hashes.emplace_back();
      for (const uint32_t zone : zones) {
        const bool is_exit = zone >= first_exit;
        hash = scramble(hash + zone_hashes[is_exit ? exits[zone - first_exit] : zone] + (is_exit ? 1 : 0));
      }
    }
    choices.push_back(entry->second);
  };
  const auto add_leg = [&](const Destination& destination, bool is_exit) {
    const auto first = static_cast<uint32_t>(choices.size());
    std::vector<uint32_t> zones;
    for (const std::string& name : destination.zones) {
      const auto zone = static_cast<uint32_t>(settings.zones.index_of(name));
      zones.push_back(
          is_exit ? first_exit + static_cast<uint32_t>(std::ranges::find(exits, zone) - exits.begin()) : zone);
    }
    if (destination.choose == GoalChoice::quickest && zones.size() > 1) {
      weighs_queues = true;
      std::ranges::for_each(zones, [&](uint32_t zone) { add_choice({zone}); });
    } else if (!zones.empty()) {
      add_choice(zones);
    }
    legs.push_back({first, static_cast<uint32_t>(choices.size()) - first,
                    direction_of(Vec2(destination.direction.at)), destination.wait});
  };

  for (size_t crowd = 0; crowd < rows.size(); ++crowd) {
    const Walk& walk = settings.crowds[crowd].walk;
    if (!walk.enabled) {
      continue;
    }
    rows[crowd].first_leg = static_cast<uint32_t>(legs.size());
    std::ranges::for_each(walk.route, [&](const Destination& stop) { add_leg(stop, false); });
    if (walk.goal) {
      add_leg(*walk.goal, walk.goal->wait.max == 0);
    } else if (!walk.route.empty()) {
      legs.back().wait = Distribution::constant(kFar);  // with no goal to leave by, people stay
    }
    rows[crowd].leg_count = static_cast<uint32_t>(legs.size()) - rows[crowd].first_leg;
  }
}

uint64_t Routes::hash_for(const CrowdRow& row) const {
  uint64_t hash = 0;
  for (const Leg& leg : std::span(legs).subspan(row.first_leg, row.leg_count)) {
    hash = scramble(hash + bits_of(leg.direction.x) + (uint64_t{bits_of(leg.direction.y)} << 32U) + 1);
    for (const uint32_t goal : std::span(choices).subspan(leg.first_choice, leg.choice_count)) {
      hash = scramble(hash + goal_hashes[goal]);
    }
  }
  return hash;
}

Tiling::Tiling(const Places& places, Vec2 low, Vec2 high) {
  std::vector<Segment> walls(places.obstacles.all.size());
  std::ranges::transform(places.obstacles.all, walls.begin(), &Wall::line);
  // A door in the world's edge has no walls beside it.
  constexpr float kWidestDoor = 10;  // m
  std::ranges::copy_if(places.thresholds, std::back_inserter(walls),
                       [&](Segment line) { return glm::distance(line.a, line.b) < kWidestDoor; });
  // Larger tiles make the open ground coarser and the fine band wider. Grow them while that pays.
  constexpr uint64_t kFewNodes = 1'000'000;
  constexpr float kMostTiles = 4e6F;
  float side = kSmallestTile;
  while (((high.x - low.x) / side + 1) * ((high.y - low.y) / side + 1) > kMostTiles) {
    side *= 2;
  }
  *this = lay_tiles(walls, low, high, side);
  while (nodes > kFewNodes) {
    Tiling coarser = lay_tiles(walls, low, high, 2 * tile_size);
    if (3 * coarser.nodes > 2 * nodes) {
      break;
    }
    *this = std::move(coarser);
  }
}

}  // namespace throng
