// Where to draw a particle between two steps.
#pragma once

#include "kernels/ground/edges.hpp"
#include "kernels/ground/walls.hpp"

namespace throng {

/// Where a particle was `lag` seconds ago, or its present place if it has just bounced or wrapped.
THRONG_HD Vec3 position_before(const Edges& edges, const Walls& walls, Vec3 position, Vec3 velocity,
                               float lag) {
  const Vec3 before = position - lag * velocity;
  const bool in_reach = walls.all.empty() || glm::distance(before, position) < walls.index.reach;
  return lag > 0 && in_reach && before == glm::clamp(before, edges.low, edges.high) &&
                 !NearWalls(walls, Vec2(position)).hide(Vec2(before - position))
             ? before
             : position;
}

}  // namespace throng
