// Forces at a distance.
//
// A particle of charge q (C) and mass m (kg) at x feels q (E + v × B) + m g − K (x − c) in N, where K (N/m) and
// c are the trap's stiffness and centre. Each other particle, at the offset r, adds (G m m′ − k q q′) r / (r² +
// ε²)^1.5. These are Newton's and Coulomb's laws with Plummer's softening ε (m).
//
// The forces are taken half a substep ahead and the move uses the mean of the velocities before and after. That
// is the drift-kick-drift leapfrog, with Boris's (1970) rotation as the kick. The Integrator applies them.
#pragma once

#include "kernels/systems/long_range/long_range.hpp"

namespace throng {

/// In m/s², from gravity and from every field but the magnetic one.
template <class Self>
THRONG_HD Vec3 field_acceleration(const Self& self) {
  const Fields& fields = self.sim.fields;
  const Vec3 midway = widen(self.position + 0.5F * self.sim.substep * self.velocity);
  const Vec3 mutual =
      self.crowd.charge != 0 ? fields.coulomb.field_at(fields.rank_of_charge(self.index)) : Vec3(0.0F);
  return (self.crowd.charge / self.mass()) * (fields.electric + mutual) + fields.newton.field_at(self.index) +
         self.sim.gravity - (fields.trap_stiffness / self.mass()) * (midway - fields.trap_centre);
}

/// What the magnetic field adds in one substep to `velocity`, which has had half of the other forces' kick.
/// It acts for as long as they do under drag, so the drift at which all of them cancel is exact at any step.
template <class Self>
THRONG_HD Vec3 magnetic_turn(const Self& self, Vec3 velocity) {
  const Vec3 half_turn =
      (0.5F * self.sim.drag_kick * (self.crowd.charge / self.mass())) * self.sim.fields.magnetic;
  return glm::cross(velocity + glm::cross(velocity, half_turn), half_turn) *
         (2 / (1 + length_squared(half_turn)));
}

}  // namespace throng
