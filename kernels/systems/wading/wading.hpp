// The wading system: people who stand on the floor of a 3D world, among its liquids and grains.
#pragma once

#include "kernels/core/system.hpp"

namespace throng {

/// It has no keys and keeps no state. passes.hpp has the equations.
struct WadingSystem : SystemParts<WadingSystem> {};

}  // namespace throng
