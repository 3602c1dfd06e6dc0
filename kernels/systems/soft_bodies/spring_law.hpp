// The law of one spring: Hooke's, with a dashpot along it.
//
// A spring of length l and rest length l₀ (m) pulls with stiffness · (l − l₀) + damping · dl/dt, in N.
#pragma once

#include "kernels/systems/soft_bodies/soft_bodies.hpp"

namespace throng {

/// One spring, as one of its ends feels it.
struct Pull {
  Vec3 direction;
  float tension;  ///< N, from its stretch
  float drag;     ///< N, from its damping
};

/// `by_ring` says whether to look for a ring, through which the spring runs as over a pulley.
THRONG_HD Pull pull_of(const Springs& springs, const Vertices& state, uint32_t index, Vec3 at,
                       VertexVelocity own, const Part& part, Link link, bool by_ring) {
  const Vec3 there = VertexPosition(state.position[link.other]).at;
  const VertexVelocity theirs = state.velocity[link.other];
  float stiffness = part.stiffness;
  float damping = part.damping;
  if (theirs.part() != own.part()) {
    // The lower index first, so that both ends round alike and forces cancel exactly.
    const Part& low = springs.parts[glm::min(own.part(), theirs.part())];
    const Part& high = springs.parts[glm::max(own.part(), theirs.part())];
    stiffness = harmonic_mean(low.stiffness, high.stiffness);
    damping = harmonic_mean(low.damping, high.damping);
  }
  if (const Pin* ring =
          by_ring && link.other != index ? springs.ring_after(glm::min(index, link.other)) : nullptr) {
    const Vec3 direction = direction_of(ring->target - at);
    const float length = glm::distance(at, ring->target) + glm::distance(there, ring->target);
    const float rate =
        glm::dot(theirs.value, direction_of(there - ring->target)) - glm::dot(own.value, direction);
    return {direction, stiffness * (length - link.rest), damping * rate};
  }
  const Vec3 offset = there - at;
  const float squared = length_squared(offset);
  const float inverse = inverse_sqrt(greater(squared, 1e-36F));
  return {offset * inverse, stiffness * (squared * inverse - link.rest),
          damping * inverse * glm::dot(theirs.value - own.value, offset)};
}

}  // namespace throng
