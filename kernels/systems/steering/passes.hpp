// Hands a script's velocities to the particles.
#pragma once

#include "kernels/step/chosen.hpp"
#include "kernels/step/sim_params.hpp"

namespace throng {

/// A row that is not finite ends that particle's steering.
struct Steer {
  static constexpr const char* kLabel = "steering";
  Chosen chosen;
  VectorRows velocities;
  uint32_t* fastest;  ///< the bits of a float, in m/s

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    const Tag tag = sim.now.position[index].tag;
    const uint32_t row = chosen.row_of(tag, sim.now.velocity[index].id);
    if (row == kNone) {
      return;
    }
    Vec3 velocity = velocities[row];
    velocity.z = sim.is_aloft(tag) ? velocity.z : 0;
    if (!(length_squared(velocity) < square(kFar))) {
      sim.now.steering[index] = {};
      return;
    }
    constexpr float kSprint = 15;  // m/s, the most that `walk.speed` allows
    velocity = sim.crowds[tag.crowd()].walk.enabled ? limit_length(velocity, kSprint) : velocity;
    sim.now.steering[index] = Steering::towards(velocity);
    if (const float speed = glm::length(velocity); speed > 0.5F * sim.speed_cap) {
      atomic_max(*fastest, bits_of(speed));
    }
  }
};

using SteeringPasses = PassList<Steer>;

}  // namespace throng
