// A rigid body: its mass, its state and Euler's equations.
#pragma once

#include <glm/mat3x3.hpp>
#include <glm/vec4.hpp>

#include "kernels/core/atomics.hpp"

namespace throng {

/// A unit quaternion, with its real part in w.
using Orientation = glm::dvec4;

THRONG_HD Vec3 rotated(glm::vec4 by, Vec3 vector) {
  const Vec3 twice = 2.0F * glm::cross(Vec3(by), vector);
  return vector + by.w * twice + glm::cross(Vec3(by), twice);
}

/// After a further small turn, given as its axis times its angle.
THRONG_HD Orientation turned(Orientation from, Vec3 turn) {
  const glm::dvec3 half = 0.5 * glm::dvec3(turn);
  const glm::dvec3 axis(from);
  const Orientation to(axis + from.w * half + glm::cross(half, axis), from.w - glm::dot(half, axis));
  return to / std::sqrt(glm::dot(to, to));
}

/// How a rigid body's mass is spread, as it lies at its rest place.
struct RigidShape {
  glm::mat3 inverse_inertia;  ///< 1/m²; times its mass
  Vec3 centre;                ///< of mass
  float inverse_mass;         ///< 0 if it is fixed
  float size;                 ///< m from the centre to the farthest vertex
  uint32_t first_vertex;

  /// In rad/s: the spin that goes with an angular momentum over the mass.
  [[nodiscard]] THRONG_HD Vec3 spin_of(glm::vec4 orientation, Vec3 momentum) const {
    return rotated(orientation, inverse_inertia * rotated({Vec3(orientation), -orientation.w}, momentum));
  }

  /// The sum over three axes of what a push at this lever moves its point by turning, over what it moves the
  /// centre. The lever is given as at the rest place.
  [[nodiscard]] THRONG_HD float turning_give(Vec3 lever) const {
    float sum = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const Vec3 moment = glm::cross(lever, Vec3(axis == 0 ? 1 : 0, axis == 1 ? 1 : 0, axis == 2 ? 1 : 0));
      sum += glm::dot(moment, inverse_inertia * moment);
    }
    return sum;
  }
};

struct RigidState {
  Orientation orientation;  ///< from the rest place
  glm::dvec3 centre;        ///< m from the world's centre
  Vec3 velocity;
  Vec3 momentum;  ///< m²/s; the angular one about the centre, over the mass
  Vec3 spin;      ///< rad/s; it follows from the momentum
  uint32_t unused;

  [[nodiscard]] THRONG_HD Vec3 velocity_at(Vec3 lever) const { return velocity + glm::cross(spin, lever); }

  /// Flies freely, by the midpoint rule.
  THRONG_HD void coast(const RigidShape& shape, float seconds) {
    centre += glm::dvec3(seconds * velocity);
    const Orientation midway = turned(orientation, 0.5F * seconds * spin);
    orientation = turned(orientation, seconds * shape.spin_of(midway, momentum));
    spin = shape.spin_of(orientation, momentum);
  }
};

/// A change of velocity, summed as integers so that the order of its terms does not matter.
struct Kick {
  glm::vec<3, int64_t> units;

  THRONG_HD void add(Vec3 change, float unit) {
    for (int axis = 0; axis < 3; ++axis) {
      atomic_add(units[axis], static_cast<int64_t>(bounded(change[axis] / unit, -0x1p52F, 0x1p52F)));
    }
  }

  /// Leaves it at zero.
  THRONG_HD Vec3 take(float unit) {
    const Vec3 change = Vec3(units) * unit;
    units = {0, 0, 0};
    return change;
  }
};

/// What has pushed a rigid body since it last moved.
struct RigidLoad {
  Kick velocity;
  Kick momentum;        ///< over the body's size
  uint32_t collisions;  ///< that share its mass
  uint32_t touches;     ///< likewise

  /// `impulse` is in N·s.
  THRONG_HD void add(const RigidShape& shape, Vec3 lever, Vec3 impulse, float unit) {
    if (shape.inverse_mass > 0) {
      velocity.add(shape.inverse_mass * impulse, unit);
      momentum.add(glm::cross(lever / shape.size, shape.inverse_mass * impulse), unit);
    }
  }
};

}  // namespace throng
