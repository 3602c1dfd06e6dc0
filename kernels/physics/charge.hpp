// Forces at a distance: Coulomb's and Newton's laws over all pairs, uniform fields and a harmonic trap.
//
// They are taken half a substep ahead and the move uses the mean of the velocities before and after, which
// is the drift-kick-drift leapfrog, with Boris's (1970) rotation as the kick.
#pragma once

#include "kernels/core/particle.hpp"

namespace throng {

/// A charge or a mass. Lengths are in world sizes and the strongest is 1, so floats serve at any scale.
struct alignas(16) PointSource {
  float x, y, z;
  float strength;
};

/// The pull of a source of strength 1: towards it, by the inverse square of the distance (Plummer's softening).
struct UnitPull {
  float dx, dy, dz;
  float weight;

  THRONG_HD UnitPull(const PointSource& source, float softening_squared, const PointSource& at)
      : dx(source.x - at.x), dy(source.y - at.y), dz(source.z - at.z) {
    const float inverse = inverse_sqrt(softening_squared + dx * dx + dy * dy + dz * dz);
    weight = inverse * inverse * inverse;
  }

  THRONG_HD void add(float strength, float& x, float& y, float& z) const {
    const float factor = strength * weight;
    x += factor * dx;
    y += factor * dy;
    z += factor * dz;
  }
};

/// One sum over all pairs. It is made in parts, so that a few thousand sources still fill a GPU. The parts
/// follow from the count and never from the capacity, so that sums repeat.
struct PairSum {
  static constexpr uint32_t kTile = 512;  ///< sources that the GPU takes together

  PointSource* sources = nullptr;  ///< null if this law is not in use
  PointSource* sums = nullptr;     ///< a row of `stride` pulls for each part
  const uint32_t* count = nullptr;
  uint32_t stride = 0;
  uint32_t rows = 2;            ///< even
  float softening_squared = 0;  ///< never 0, so that a particle's pull on itself is
  float inverse_strongest = 0;
  float scale = 0;  ///< from the sum to V/m or m/s²; 0 if this law is not in use

  [[nodiscard]] THRONG_HD Vec3 field_at(uint32_t index) const {
    Vec3 sum(0.0F);
    for (uint32_t row = 0; sources != nullptr && row < rows; ++row) {
      sum += vector_of<3>(sums[size_t{row} * stride + index]);
    }
    return scale * sum;
  }
};

struct Fields {
  PairSum coulomb;
  PairSum newton;
  float inverse_size = 0;  ///< 1/m; a power of two, so that scaling rounds nothing
  float dither = 0;        ///< world sizes by which sources are shaken, which parts those at one point
  Vec3 electric{0.0F};     ///< V/m
  Vec3 magnetic{0.0F};     ///< T
  Vec3 trap_centre{0.0F};
  Vec3 trap_stiffness{0.0F};  ///< N/m
};

/// What rounding has dropped from a particle's position and velocity. Orbits take many small steps.
struct alignas(16) Residue {
  Vec3 position;
  Vec3 velocity;
  glm::uvec2 unused;  ///< zero; it takes the place of padding, which could hold anything
};

/// In m/s², from gravity and from every field but the magnetic one.
template <class Body>
THRONG_HD Vec3 field_acceleration(const Body& self) {
  const Fields& fields = self.sim.fields;
  const Vec3 midway = widen(self.position + 0.5F * self.sim.substep * self.velocity);
  return (self.crowd.charge / self.mass()) * (fields.electric + fields.coulomb.field_at(self.index)) +
         fields.newton.field_at(self.index) + self.sim.gravity -
         (fields.trap_stiffness / self.mass()) * (midway - fields.trap_centre);
}

/// What the magnetic field adds in one substep to `velocity`, which has had half of the other forces' kick.
/// It acts for as long as they do under drag, so the drift at which all of them cancel is exact at any step.
template <class Body>
THRONG_HD Vec3 magnetic_turn(const Body& self, Vec3 velocity) {
  const Vec3 half_turn =
      (0.5F * self.sim.drag_kick * (self.crowd.charge / self.mass())) * self.sim.fields.magnetic;
  return glm::cross(velocity + glm::cross(velocity, half_turn), half_turn) *
         (2 / (1 + length_squared(half_turn)));
}

}  // namespace throng
