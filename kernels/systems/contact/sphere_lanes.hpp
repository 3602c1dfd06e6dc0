// The contacts of plain spheres with those in their NearLists, for a tile of them at once in a CPU's vectors.
#pragma once

#include "kernels/neighbours/near_list.hpp"
#include "kernels/systems/contact/contact_lanes.hpp"

namespace throng {

class SphereLanes {
  static_assert(kLanes == NearLists::kTile);

 public:
  /// Sums the contacts of the tile that starts at the particle `first`.
  SphereLanes(const SimParams& sim, const NearLists& lists, uint32_t first) {
    const ParticleLanes own = ParticleLanes::from(sim.now, first);
    Lanes sizes;
    uint32_t longest = 0;
    for (uint32_t lane = 0; lane < kLanes; ++lane) {
      const uint32_t size = lists.sizes[first + lane];
      left_out_ |= size > NearLists::kMost ? 1U << lane : 0;
      sizes.all[lane] = static_cast<float>(size);
      longest = std::max(longest, size > NearLists::kMost ? 0 : size);
    }
    ContactLanes<3> contacts(sim, own);
    for (uint32_t place = 0; place < longest; ++place) {
      const uint32_t* members = &lists.member(first, place);
      const ParticleLanes other(sim.now, [&](uint32_t lane) { return members[lane]; });
      contacts.meet(other, (sizes > static_cast<float>(place)) & !other.has(Tag::kDead));
    }
    force_ = contacts.force();
    left_out_ |= contacts.left_out();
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
  ContactLanes<3>::Vector force_;
  uint32_t left_out_ = 0;  ///< a bit for each lane
};

}  // namespace throng
