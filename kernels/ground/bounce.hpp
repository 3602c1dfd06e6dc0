// A bounce off a rigid wall within one substep.
//
// The substep's move has gone `depth` into the wall. Under a steady acceleration g towards the wall, the speed
// at the wall was w = √(V² − 2 g depth), where V is the speed at the substep's end, and that was
// τ = 2 depth / (V + w) ago. The particle left at e w and has flown for τ since. So an elastic bounce keeps the
// energy whatever the step, and a particle that would have fallen back within τ lies at rest.
#pragma once

#include "kernels/core/math.hpp"

namespace throng {

/// A substep's motion towards a wall. All are in m/s.
struct Impact {
  float speed;  ///< as it is stored
  float kick;   ///< what forces have added to it in this substep
  float lead;   ///< by which V is higher, since a semi-implicit step stores the speed of half a substep ago
};

/// Where a particle is at the end of the substep in which it bounced. All zero means at rest on the wall.
struct Rebound {
  float height = 0;  ///< m from the wall
  float speed = 0;   ///< m/s away from it, as it is stored
};

THRONG_HD Rebound rebound_from(Impact impact, float depth, float substep, float restitution) {
  const float acceleration = impact.kick / substep;
  const float at_end = positive(impact.speed + impact.lead);
  // What started inside the wall has not fallen all that way.
  depth = lesser(depth, positive(at_end - 0.5F * impact.kick) * substep);
  const float at_wall = std::sqrt(positive(square(at_end) - 2 * acceleration * depth));
  const float since = 2 * depth / greater(at_end + at_wall, 1e-30F);
  const float leaving = restitution * at_wall;
  const float height = (leaving - 0.5F * acceleration * since) * since;
  if (height < 0 || leaving == 0) {
    return {};
  }
  return {height, leaving - acceleration * since + impact.lead};
}

}  // namespace throng
