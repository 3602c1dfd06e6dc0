// All that there is to know about one particle.
#pragma once

#include "kernels/core/sprite.hpp"
#include "kernels/systems/agenda/person.hpp"
#include "kernels/systems/walking/walker.hpp"

namespace throng {

struct ParticleReadout {
  bool found;
  uint32_t index;
  Tag tag;
  Vec3 position;
  Vec3 velocity;
  float radius;
  float mass;
  float body_force;
  float level;  ///< dB
  float wounds;
  Activity activity;
  Walker walker;
  Person person;
  Vec3 spin;  ///< rad/s
};

}  // namespace throng
