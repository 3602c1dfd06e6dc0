// The contact law for spheres with no friction, for a tile of particles at once in a CPU's vectors. Each lane
// takes the steps of ContactLaw in their order, so it gives the same bits.
#pragma once

#include <array>

#include "kernels/core/lanes.hpp"
#include "kernels/neighbours/near_list.hpp"
#include "kernels/step/sim_params.hpp"

namespace throng {

class SphereLanes {
  static_assert(kLanes == NearLists::kTile);
  static_assert(offsetof(PairRow, attraction) == 3 * sizeof(float) &&
                offsetof(Distribution, max) == sizeof(float));

 public:
  /// Sums the contacts of the tile that starts at the particle `first`.
  SphereLanes(const SimParams& sim, const NearLists& lists, uint32_t first) {
    const Spheres own(sim, [&](uint32_t lane) { return first + lane; });
    Facing facing(sim, own, own);
    const Lanes radius = facing.radius_of(own);
    Lanes sizes;
    uint32_t longest = 0;
    for (uint32_t lane = 0; lane < kLanes; ++lane) {
      const uint32_t size = lists.sizes[first + lane];
      left_out_ |= size > NearLists::kMost ? 1U << lane : 0;
      sizes.all[lane] = static_cast<float>(size);
      longest = std::max(longest, size > NearLists::kMost ? 0 : size);
    }
    LaneMask coincide{};
    for (uint32_t place = 0; place < longest; ++place) {
      const uint32_t* members = &lists.member(first, place);
      const Spheres other(sim, [&](uint32_t lane) { return members[lane]; });
      if (LaneMask{other.crowds != facing.crowds}.bits() != 0) {
        facing = Facing(sim, own, other);
      }
      const auto& [spring, damping, shear, attraction] = facing.pair;
      const Triple offset = each([&](size_t axis) { return other.position[axis] - own.position[axis]; });
      const Lanes squared = dot(offset, offset);
      const Lanes inverse = inverse_sqrt(greater(squared, 1e-36F));
      const Lanes distance = squared * inverse;
      const Lanes overlap = radius + facing.radius_of(other) - distance;
      const LaneMask touches =
          (sizes > static_cast<float>(place)) & (overlap > 0.0F) & LaneMask{(other.tags & Tag::kDead) == 0};
      coincide = coincide | (touches & (squared < 2e-36F));

      const Triple normal = each([&](size_t axis) { return offset[axis] * inverse; });
      const Triple velocity = each([&](size_t axis) { return other.velocity[axis] - own.velocity[axis]; });
      const Lanes parting = dot(velocity, normal);
      const Lanes pull = attraction * distance - positive(spring * overlap - damping * parting);
      force_ = each([&](size_t axis) {
        const Lanes drag = shear * (velocity[axis] - parting * normal[axis]);
        return force_[axis] + pick(touches, pull * normal[axis] + drag, 0.0F);
      });
    }
    left_out_ |= coincide.bits();
  }

  /// It has no sum for a sphere whose list has overflowed, or that lies right on another.
  [[nodiscard]] bool has(uint32_t lane) const { return (left_out_ >> lane & 1U) == 0; }

  [[nodiscard]] Motion<3> motion_of(uint32_t lane) const {
    Motion<3> motion;
    if (has(lane)) {
      motion.force = {force_[0].all[lane], force_[1].all[lane], force_[2].all[lane]};
    }
    return motion;
  }

 private:
  using Triple = std::array<Lanes, 3>;
  using Words [[gnu::vector_size(4 * kLanes)]] = uint32_t;

  template <class OnAxis>
  static Triple each(OnAxis&& on_axis) {
    return {on_axis(0), on_axis(1), on_axis(2)};
  }

  static Lanes dot(const Triple& a, const Triple& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

  /// A particle in each lane.
  struct Spheres {
    std::array<Lanes, 4> position;
    std::array<Lanes, 4> velocity;
    Words tags = Words(position[3].all);
    Words crowds = tags & (Tag::kMaxCrowds - 1);

    template <class IndexOf>
    Spheres(const SimParams& sim, IndexOf&& index_of)
        : position(transposed([&](uint32_t lane) { return sim.now.position + index_of(lane); })),
          velocity(transposed([&](uint32_t lane) { return sim.now.velocity + index_of(lane); })) {}
  };

  /// The values of the crowds that were met last. Most neighbours are of the same ones.
  struct Facing {
    Words crowds;
    std::array<Lanes, 4> pair;   ///< the start of a PairRow
    std::array<Lanes, 4> radii;  ///< the start of a Distribution

    Facing(const SimParams& sim, const Spheres& own, const Spheres& other)
        : crowds(other.crowds),
          pair(transposed(
              [&](uint32_t lane) { return &sim.pairs[sim.crowds[own.crowds[lane]].pair_row][crowds[lane]]; })),
          radii(transposed([&](uint32_t lane) { return &sim.crowds[crowds[lane]].radius; })) {}

    [[nodiscard]] Lanes radius_of(const Spheres& spheres) const {
      const Lanes steps(
          __builtin_convertvector(LaneMask::Vector(spheres.tags >> Tag::kSizeShift), Lanes::Vector));
      return radii[0] + steps / Tag::kSizeSteps * (radii[1] - radii[0]);
    }
  };

  Triple force_;
  uint32_t left_out_ = 0;  ///< a bit for each lane
};

}  // namespace throng
