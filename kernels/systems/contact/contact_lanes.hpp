// The contact law with no spin and no history, for a particle in each of a CPU's lanes. Each lane takes the
// steps of ContactLaw in their order, so it gives the same bits.
#pragma once

#include "kernels/step/particle_lanes.hpp"

namespace throng {

/// In a 2D world it is that of walkers, who have friction. In a 3D world it is that of plain spheres.
template <int Dims>
class ContactLanes {
  static_assert(offsetof(PairRow, attraction) == 3 * sizeof(float) &&
                offsetof(PairRow, friction) == 4 * sizeof(float) &&
                offsetof(Distribution, max) == sizeof(float));

 public:
  using Vector = std::array<Lanes, Dims>;

  ContactLanes(const SimParams& sim, const ParticleLanes& own)
      : sim_(sim), own_(own), facing_(sim, own, own), radius_(facing_.radius_of(own)) {}

  /// Only the lanes in `counts` meet their other.
  void meet(const ParticleLanes& other, const LaneMask& counts) {
    if (in_any_lane(LaneMask{other.crowds() != facing_.crowds})) {
      facing_ = Facing(sim_, own_, other);
    }
    const auto& [spring, damping, shear, attraction] = facing_.pair;
    const Vector offset = each([&](size_t axis) { return other.position[axis] - own_.position[axis]; });
    const Lanes squared = dot(offset, offset);
    const Lanes inverse = inverse_sqrt(greater(squared, 1e-36F));
    const Lanes distance = squared * inverse;
    const Lanes overlap = radius_ + facing_.radius_of(other) - distance;
    LaneMask touches = counts & (overlap > 0.0F);
    if constexpr (kWalks) {
      touches = touches & (distance - radius_ < sim_.largest_radius + sim_.grid.extra_radius);
    }
    coincide_ = coincide_ | (touches & (squared < 2e-36F));

    const Vector normal = each([&](size_t axis) { return offset[axis] * inverse; });
    const Vector velocity = each([&](size_t axis) { return other.velocity[axis] - own_.velocity[axis]; });
    const Lanes parting = dot(velocity, normal);
    const Lanes push = positive(spring * overlap - damping * parting);
    Vector drag = each([&](size_t axis) { return shear * (velocity[axis] - parting * normal[axis]); });
    if constexpr (kWalks) {
      const PlaneLanes whole{drag[0], drag[1]};
      const PlaneLanes held =
          pick(facing_.friction > 0.0F, limit_length(whole, facing_.friction * push), whole);
      drag = {held.x, held.y};
      load_ += pick(touches, spring * overlap, 0.0F);
    }
    const Lanes pull = attraction * distance - push;
    force_ =
        each([&](size_t axis) { return force_[axis] + pick(touches, pull * normal[axis] + drag[axis], 0.0F); });
  }

  [[nodiscard]] const Vector& force() const { return force_; }  ///< N
  [[nodiscard]] const Lanes& load() const { return load_; }     ///< N, of walkers
  /// A bit for each lane that has no sums, since its particle lies right on another.
  [[nodiscard]] uint32_t left_out() const { return coincide_.bits(); }

 private:
  static constexpr bool kWalks = Dims == 2;

  template <class OnAxis>
  static Vector each(OnAxis&& on_axis) {
    if constexpr (Dims == 2) {
      return {on_axis(0), on_axis(1)};
    } else {
      return {on_axis(0), on_axis(1), on_axis(2)};
    }
  }

  static Lanes dot(const Vector& a, const Vector& b) {
    const Lanes in_plane = a[0] * b[0] + a[1] * b[1];
    return Dims == 2 ? in_plane : in_plane + a.back() * b.back();
  }

  /// The values of the crowds that were met last. Most neighbours are of the same ones.
  struct Facing {
    Words crowds;
    std::array<Lanes, 4> pair;   ///< the start of a PairRow
    std::array<Lanes, 4> radii;  ///< the start of a Distribution
    Lanes friction;

    Facing(const SimParams& sim, const ParticleLanes& own, const ParticleLanes& other)
        : crowds(other.crowds()) {
      const auto pair_of = [&](uint32_t lane) {
        return &sim.pairs[sim.crowds[own.crowds()[lane]].pair_row][crowds[lane]];
      };
      pair = transposed(pair_of);
      radii = transposed([&](uint32_t lane) { return &sim.crowds[crowds[lane]].radius; });
      if constexpr (kWalks) {
        friction = transposed([&](uint32_t lane) { return &pair_of(lane)->friction; })[0];
      }
    }

    [[nodiscard]] Lanes radius_of(const ParticleLanes& those) const { return those.radius(radii[0], radii[1]); }
  };

  const SimParams& sim_;
  const ParticleLanes& own_;
  Facing facing_;
  Lanes radius_;
  Vector force_;
  Lanes load_;
  LaneMask coincide_{};
};

}  // namespace throng
