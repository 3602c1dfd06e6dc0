// Places new particles. Where a crowd starts depends on the seed and on what is near it, and on nothing else.
#pragma once

#include <span>

#include "compile/compiled_scene.hpp"

namespace throng {

/// Asks for `count` more particles of one crowd, with ids from `first_id` on.
struct SpawnOrder {
  uint32_t crowd;
  uint32_t count;
  uint32_t first_id;
  uint32_t before;  ///< how many the crowd has spawned already
};

/// How a refusal begins, such as "asked for 20 more".
std::string describe_request(const SpawnOrder& order);

/// The particles that were placed, ready to be appended to the run's.
struct Newcomers {
  std::vector<Position> positions;
  std::vector<Velocity> velocities;
  std::vector<uint32_t> left_out;  ///< of each order, for want of room; their ids go unused
  std::vector<std::string> warnings;
};

inline constexpr const char* kNoRoom = "has no free ground: it lies outside the world or inside an obstacle";

/// `orders` have consecutive ids. Apart from those at listed points, nobody starts in a solid or on one of
/// `present`. `vertices` are where the bodies are, or none if they are at their start. Throws InputError where
/// there is no room.
Newcomers spawn(const CompiledScene& scene, const std::vector<SpawnOrder>& orders,
                std::span<const Position> present, std::span<const VertexPosition> vertices);

}  // namespace throng
