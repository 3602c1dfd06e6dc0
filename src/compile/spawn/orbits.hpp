// Stars that start in balance under their own gravity: Plummer's (1911) sphere, and Kuzmin's (1956) disc.
#pragma once

#include "compile/spawn/placement.hpp"

namespace throng {

/// All clusters and discs with one centre make one galaxy, and each orbits in the gravity of them all.
void place_in_orbits(const SpawnGround& ground, Placed& result);

}  // namespace throng
