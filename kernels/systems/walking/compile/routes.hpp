// Turns goals and routes into legs, and lays out the navigation fields that they need.
#pragma once

#include "compile/places.hpp"
#include "kernels/step/sim_params.hpp"

namespace throng {

/// The legs of all crowds, and the distinct goals that they lead to. Each goal needs one field.
struct Routes {
  /// Sets each row's legs. Crowds with the same goal share a field.
  Routes(const Settings& settings, const std::vector<uint64_t>& zone_hashes, std::vector<CrowdRow>& rows);
  Routes() = default;

  /// Of where the legs of that row lead.
  [[nodiscard]] uint64_t hash_for(const CrowdRow& row) const;

  std::vector<Leg> legs;
  std::vector<uint32_t> choices;
  std::vector<Goal> goals;
  std::vector<uint64_t> goal_hashes;  ///< of each goal's shapes
  std::vector<uint32_t> goal_zones;
  bool weighs_queues = false;
};

/// The tiles that all fields share.
struct Tiling {
  Tiling(const Places& places, Vec2 low, Vec2 high);
  Tiling() = default;

  Vec2 origin{0.0F};
  float tile_size = 0;
  glm::ivec2 size{0};
  std::vector<Tile> tiles;
  uint64_t nodes = 0;
};

/// What the navigation fields take on the back end, while they are being built.
inline size_t field_bytes(const Tiling& tiling, const Routes& routes) {
  return tiling.nodes * (routes.goals.size() * sizeof(FieldNode) + sizeof(Ground));
}

}  // namespace throng
