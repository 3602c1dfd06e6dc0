// Counts and centroids of each crowd, summed as integers so that they repeat.
#pragma once

#include "kernels/sim_params.hpp"

namespace throng {

/// Particles that one thread sums up before it touches a shared total.
inline constexpr uint32_t kChunk = 8;
constexpr uint32_t chunks_for(uint32_t particles) { return (particles + kChunk - 1) / kChunk; }

/// Walker::best of someone with no way to the goal.
inline constexpr float kLost = kFar;

/// Runs over chunks, after the table has been cleared.
struct TakeCensus {
  static constexpr const char* kLabel = "census";
  static constexpr uint32_t kGrain = 128;

  THRONG_HD void operator()(const SimParams& sim, uint32_t chunk) const {
    const uint32_t first = chunk * kChunk;
    if (first >= sim.clock->count) {
      return;
    }
    const uint32_t size = glm::min(kChunk, sim.clock->count - first);
    uint32_t counted = 0;  // one bit a particle
    for (uint32_t leader = 0; leader < size; ++leader) {
      if ((counted >> leader & 1U) != 0) {
        continue;
      }
      const uint32_t crowd = sim.now.position[first + leader].tag.crowd();
      Census sum{};
      for (uint32_t k = leader; k < size; ++k) {
        if (sim.now.position[first + k].tag.crowd() == crowd) {
          count(sim, first + k, sum);
          counted |= 1U << k;
        }
      }
      add(sum, sim.census[crowd]);
    }
  }

 private:
  THRONG_HD static void count(const SimParams& sim, uint32_t index, Census& sum) {
    const Position position = sim.now.position[index];
    if (position.tag.has(Tag::kDead)) {
      ++sum.dead;
      return;
    }
    const Vec3 at(position.x, position.y, (sim.features & feature::k3D) != 0 ? position.z : 0.0F);
    const glm::vec<3, int64_t> units(at / sim.census_unit);
    ++sum.alive;
    sum.alive_sum += units;
    if (position.tag.has(Tag::kFleeing)) {
      ++sum.fleeing;
    } else {
      sum.unbroken_sum += units;
    }
    if (sim.crowds[position.tag.crowd()].leg_count > 0) {
      const Walker walker = sim.now.walker[index];
      const bool patient = walker.idle < sim.stuck_reviews;
      sum.lost += walker.best == kLost ? 1 : 0;
      sum.stuck += walker.best == kLost || !patient ? 1 : 0;
      sum.busy += patient ? 1 : 0;
    }
  }

  THRONG_HD static void add(const Census& part, Census& total) {
    atomic_add_together(total.alive, part.alive);
    atomic_add_together(total.dead, part.dead);
    atomic_add_together(total.fleeing, part.fleeing);
    atomic_add_together(total.stuck, part.stuck);
    atomic_add_together(total.lost, part.lost);
    atomic_add_together(total.busy, part.busy);
    for (int axis = 0; axis < 3; ++axis) {
      atomic_add_together(total.alive_sum[axis], part.alive_sum[axis]);
      atomic_add_together(total.unbroken_sum[axis], part.unbroken_sum[axis]);
    }
  }
};

}  // namespace throng
