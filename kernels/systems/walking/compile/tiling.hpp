// Lays out the tiles that all navigation fields share.
#pragma once

#include "compile/places.hpp"
#include "kernels/systems/walking/field_recipe.hpp"
#include "kernels/systems/walking/navigation.hpp"

namespace throng {

struct Tiling {
  static constexpr uint32_t kOpenCells = 4;  ///< along a tile's side, away from walls

  Tiling(const Places& places, Vec2 low, Vec2 high);
  Tiling() = default;

  /// A field with no goal yet, which covers this box and a tile round it.
  [[nodiscard]] Field field_over(Vec2 low, Vec2 high) const;
  /// The numbers of the first node, and of the one past the last, in a row of the field's tiles.
  [[nodiscard]] std::pair<uint32_t, uint32_t> nodes_in_row(const Field& field, int row) const;
  [[nodiscard]] uint64_t nodes_in(const Field& field) const;

  Vec2 origin{0.0F};
  float tile_size = 0;
  glm::ivec2 size{0};
  std::vector<Tile> tiles;
  std::vector<TwinTiles> twins;
  uint64_t nodes = 0;
};

}  // namespace throng
