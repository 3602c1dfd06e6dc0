// What keeps the contact lists whole when a particle does not move as they assume. contact_list.hpp has the
// idea.
#pragma once

#include "kernels/step/particle_view.hpp"

namespace throng {

/// m/s by which a particle may leave the velocity in its list's head, which is rounded.
inline constexpr float kSureLeeway = kLeeway - 1 / ListHead::kUnits;

/// Ends the substep of a particle that has moved to `to`, in a cycle that goes on.
template <Features Set>
THRONG_HD void watch_for_straying(const ParticleView<Set>& self, Vec2 to) {
  const SimParams& sim = self.sim;
  const Vec2 move = to - self.position;
  const ListHead head = self.list.head;
  if (!head.has(ListHead::kStrayed) &&
      length_squared(move - sim.substep * head.velocity()) <= square(kSureLeeway * sim.substep)) {
    return;
  }
  if (const float length = glm::length(move); length > sim.usual_move()) {
    atomic_max(sim.clock->longest_move, bits_of(length));  // positive floats rank as their bits do
  }
  if (head.has(ListHead::kForgotten)) {
    return;
  }
  sim.lists.head(self.index).bits = head.bits | ListHead::kStrayed;
  // Anyone who moves farther than this has strayed too, and needs no telling.
  const float their_move = (kFastestListed + kLeeway) * sim.substep;
  for_each_in_stale_grid<Set>(
      sim, self.source().position, to, self.radius + sim.largest_radius + their_move, self.drift(),
      [&](uint32_t other, Position) { shared_store(sim.lists.head(other).is_void, 1); });
}

}  // namespace throng
