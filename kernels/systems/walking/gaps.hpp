// Finds the gaps for one that walkers are making for.
#pragma once

#include "kernels/step/sim_params.hpp"

namespace throng {

/// m between the nearest wall and the one that faces it, or kFar if the point is at no such gap.
THRONG_HD float gap_at(const Walls& walls, Vec2 point) {
  const NearWalls near(walls, point, false);
  const Vec2 jamb = near.distance() * near.away();
  float gap = kFar;
  near.for_each_face(kWalkWallRange, [&](float distance, Vec2 away) {
    const float width = glm::distance(jamb, distance * away);
    // Between the two walls of a corner, the middle has less room than half the width.
    if (glm::dot(away, near.away()) < 0.5F && width < gap && width > 4 * kWalkBackstop &&
        NearWalls(walls, point - 0.5F * (jamb + distance * away), false).distance() > 0.45F * width) {
      gap = width;
    }
  });
  return gap;
}

/// Runs over particles. Each who is in a funnel looks along their heading, as far as a wall. They keep
/// what they have seen in mind until they are out of the funnel.
struct LookForGaps {
  static constexpr const char* kLabel = "foresight";
  static constexpr uint32_t kGrain = 256;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    constexpr float kStride = 0.25F;  // m
    constexpr int kStrides = 9;
    constexpr float kLeastFunnel = 0.05F;  // 1/m
    if (index >= sim.active()) {
      return;
    }
    const Position position = sim.now.position[index];
    const WalkParams& walk = sim.crowds[position.tag.crowd()].walk;
    Convergence& convergence = sim.now.convergence[index];
    const Walls& walls = sim.exit_walls.all.empty() ? sim.walls : sim.exit_walls;
    const Vec2 stride = kStride * direction_of(unpack_pair(sim.now.velocity[index].z));
    Vec2 point = vector_of<2>(position);
    float least = kFar;
    const bool looks = walk.enabled && walk.closing_up > 0 && convergence.get() > kLeastFunnel;
    THRONG_NO_UNROLL
    for (int strides = 0; looks && strides < kStrides && !walls.hide(point, stride); ++strides) {
      point += stride;
      least = lesser(least, gap_at(walls, point));
    }
    convergence.set_narrowness(looks ? greater(narrowness_of(least), convergence.narrowness()) : 0);
  }
};

}  // namespace throng
