#include "kernels/systems/walking/compile/tiling.hpp"

namespace throng {
namespace {

constexpr float kSmallestTile = 1.6F;  // m
constexpr float kFineBand = 0.6F;      // m around each wall

std::vector<TwinTiles> twins_of(const Tiling& tiling, const std::vector<Ghost>& ghosts) {
  std::vector<TwinTiles> twins;
  for (uint32_t index = 0; index < ghosts.size(); ++index) {
    const glm::ivec2 first((ghosts[index].region.low - tiling.origin) / tiling.tile_size);
    const glm::ivec2 last((ghosts[index].region.high - tiling.origin) / tiling.tile_size);
    const glm::ivec2 shift(glm::round(ghosts[index].shift / tiling.tile_size));
    for (int y = first.y; y <= last.y; ++y) {
      for (int x = first.x; x <= last.x; ++x) {
        twins.push_back({{x, y}, glm::ivec2(x, y) + shift, index});
      }
    }
  }
  return twins;
}

Tiling lay_tiles(const std::vector<Segment>& walls, const std::vector<Ghost>& ghosts, Vec2 low, Vec2 high,
                 float tile_size) {
  Tiling tiling;
  tiling.tile_size = tile_size;
  tiling.size = glm::ivec2((high - low) / tile_size) + 1;
  // From the middle, so that a symmetric place gets a symmetric lattice.
  tiling.origin = (low + high - Vec2(tiling.size) * tile_size) / 2.0F;
  tiling.tiles.assign(static_cast<size_t>(tiling.size.x) * tiling.size.y, {0, Tiling::kOpenCells});
  const auto fine_cells = static_cast<uint32_t>(std::lround(tile_size / kFineSpacing));
  for (const Segment& wall : walls) {
    for_each_cell_near(wall, kFineBand, tiling.origin, tile_size, tiling.size,
                       [&](int x, int y) { tiling.tiles[y * tiling.size.x + x].cells = fine_cells; });
  }
  tiling.twins = twins_of(tiling, ghosts);
  for (const TwinTiles& twin : tiling.twins) {
    for (const glm::ivec2 tile : {twin.copy, twin.real}) {
      tiling.tiles[tile.y * tiling.size.x + tile.x].cells = fine_cells;
    }
  }
  for (Tile& tile : tiling.tiles) {
    tile.first_node = static_cast<uint32_t>(tiling.nodes);
    tiling.nodes += (tile.cells + uint64_t{1}) * (tile.cells + 1);
  }
  return tiling;
}

}  // namespace

Tiling::Tiling(const Places& places, Vec2 low, Vec2 high) {
  std::vector<Segment> walls(places.obstacles.all.size());
  std::ranges::transform(places.obstacles.all, walls.begin(), &Wall::line);
  // A door in the world's edge has no walls beside it.
  constexpr float kWidestDoor = 10;  // m
  std::ranges::copy_if(places.thresholds, std::back_inserter(walls),
                       [&](Segment line) { return glm::distance(line.a, line.b) < kWidestDoor; });
  std::ranges::transform(places.one_ways.all, std::back_inserter(walls), &Wall::line);
  // Larger tiles make the open ground coarser and the fine band wider. Grow them while that pays.
  constexpr uint64_t kFewNodes = 1'000'000;
  constexpr float kMostTiles = 4e6F;
  float side = kSmallestTile;
  const std::vector<Ghost>& ghosts = places.decks.ghosts;
  const float largest = ghosts.empty() ? kFar : 0.75F * Atlas::kSquare;  // that may still be doubled
  while (side < largest && ((high.x - low.x) / side + 1) * ((high.y - low.y) / side + 1) > kMostTiles) {
    side *= 2;
  }
  *this = lay_tiles(walls, ghosts, low, high, side);
  while (nodes > kFewNodes && tile_size < largest) {
    Tiling coarser = lay_tiles(walls, ghosts, low, high, 2 * tile_size);
    if (3 * coarser.nodes > 2 * nodes) {
      break;
    }
    *this = std::move(coarser);
  }
}

Field Tiling::field_over(Vec2 low, Vec2 high) const {
  const auto tile_at = [&](Vec2 point) {
    return glm::ivec2(glm::clamp((point - origin) / tile_size, Vec2(0.0F), Vec2(size - 1)));
  };
  const glm::ivec2 first = tile_at(low - tile_size);
  return {first, tile_at(high + tile_size) - first + 1, 0, kNone, 0, 0};
}

std::pair<uint32_t, uint32_t> Tiling::nodes_in_row(const Field& field, int row) const {
  const size_t first = static_cast<size_t>(field.low.y + row) * size.x + field.low.x;
  const Tile last = tiles[first + field.size.x - 1];
  return {tiles[first].first_node, last.first_node + (last.cells + 1) * (last.cells + 1)};
}

uint64_t Tiling::nodes_in(const Field& field) const {
  uint64_t count = 0;
  for (int row = 0; row < field.size.y; ++row) {
    const auto [first, end] = nodes_in_row(field, row);
    count += end - first;
  }
  return count;
}

}  // namespace throng
