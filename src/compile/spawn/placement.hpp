// Places the crowds of one neighbourhood: first listed points, then lattices, then those at random.
#pragma once

#include "compile/spawn/spawn.hpp"
#include "compile/spawn/spawn_region.hpp"

namespace throng {

/// One order, and what has become of it.
struct Placed {
  SpawnOrder order;
  std::vector<Vec3> points = {};  ///< in the order of the ids; fewer than ordered if some were left out
  std::vector<Vec3> orbits = {};  ///< m/s; what each adds to the spawn's velocity, if it starts in orbit
  std::vector<std::string> warnings = {};
  std::string refusal = {};  ///< the cause, if it is known
  bool is_overfull = false;  ///< it is refused because it has too many to place at random
};

/// Where an order's members may start, and what they may touch there.
Bounds reach_of(const SpawnGround& ground, const SpawnOrder& order);

std::vector<Placed> place(const SpawnGround& ground, const std::vector<SpawnOrder>& orders,
                          std::vector<Occupant> present);

}  // namespace throng
