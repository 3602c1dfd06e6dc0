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

/// Adds the source's strength over the squared distance, towards the source (Plummer's softening).
THRONG_HD void add_pull(const PointSource& source, float softening_squared, const PointSource& at, float& x,
                        float& y, float& z) {
  const float dx = source.x - at.x;
  const float dy = source.y - at.y;
  const float dz = source.z - at.z;
  const float inverse = inverse_sqrt(softening_squared + dx * dx + dy * dy + dz * dz);
  const float weight = (source.strength * inverse) * (inverse * inverse);
  x += weight * dx;
  y += weight * dy;
  z += weight * dz;
}

/// One sum over all pairs. The sources are cut into slices, so that a few thousand still fill a GPU.
struct PairSum {
  PointSource* sources = nullptr;  ///< null if this law is not in use
  PointSource* sums = nullptr;     ///< a row of `stride` pulls for each slice
  const uint32_t* count = nullptr;
  uint32_t stride = 0;
  uint32_t slices = 1;
  float softening_squared = 0;  ///< never 0, so that a particle's pull on itself is
  float inverse_strongest = 0;
  float scale = 0;  ///< from the sum to V/m or m/s²; 0 if this law is not in use

  /// Whole tiles, and the same for a given count whatever the capacity, so that sums repeat.
  static constexpr uint32_t kTile = 128;
  [[nodiscard]] THRONG_HD uint32_t slice_length() const {
    return ((*count + kTile - 1) / kTile + slices - 1) / slices * kTile;
  }

  [[nodiscard]] THRONG_HD Vec3 field_at(uint32_t index) const {
    Vec3 sum(0.0F);
    for (uint32_t slice = 0; sources != nullptr && slice < slices; ++slice) {
      sum += vector_of<3>(sums[size_t{slice} * stride + index]);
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

/// What the fields and gravity add to `velocity` in one substep.
template <class Body>
THRONG_HD Vec3 field_kick(const Body& self, Vec3 velocity) {
  const Fields& fields = self.sim.fields;
  const float h = self.sim.substep;
  const float charge_per_mass = self.crowd.charge / self.mass();
  const Vec3 midway = widen(self.position + 0.5F * h * self.velocity);
  const Vec3 kick = h * (charge_per_mass * (fields.electric + fields.coulomb.field_at(self.index)) +
                         fields.newton.field_at(self.index) + self.sim.gravity -
                         (fields.trap_stiffness / self.mass()) * (midway - fields.trap_centre));
  const Vec3 half_turn = (0.5F * h * charge_per_mass) * fields.magnetic;
  const Vec3 before = velocity + 0.5F * kick;
  return kick +
         glm::cross(before + glm::cross(before, half_turn), half_turn) * (2 / (1 + length_squared(half_turn)));
}

}  // namespace throng
