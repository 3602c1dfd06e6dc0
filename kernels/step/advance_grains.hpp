// The passes of a substep in a scene with NearLists. Only a CPU runs them.
#pragma once

#include "kernels/neighbours/near_list.hpp"
#include "kernels/step/advance.hpp"
#include "kernels/systems/contact/sphere_lanes.hpp"

namespace throng {

/// Runs over particles after a sort.
template <Features Set>
struct MakeNearLists {
  static constexpr const char* kLabel = "lists";
  static constexpr uint32_t kGrain = 256;
  static constexpr bool kIsForCpu = true;
  NearLists lists;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index >= sim.active()) {
      return;
    }
    const Position own = lists.anchors[index] = sim.now.position[index];
    if (lists.state->are_empty) {
      lists.sizes[index] = NearLists::kMost + 1;
      return;
    }
    const CrowdRow& crowd = sim.crowds[own.tag.crowd()];
    const float reach = radius_of(crowd, own.tag) + lists.skin;
    uint32_t size = 0;
    for_each_listed<Set>(
        sim, vector_of<kDimsOf<Set>>(own), {crowd.contact.enabled ? reach + sim.largest_radius : 0, 0}, index,
        [&](uint32_t other, Tag tag, Vec<kDimsOf<Set>> offset, float) {
          if (size < NearLists::kMost) {
            lists.member(index, size) = other;
          }
          size += length_squared(offset) < square(reach + radius_of(sim.crowds[tag.crowd()], tag)) ? 1 : 0;
        });
    lists.sizes[index] = size;
    // SphereLanes reads on to the end of the tile's longest list.
    for (uint32_t place = size; Set == feature::kSpheres && place < NearLists::kMost; ++place) {
      lists.member(index, place) = index;
    }
  }
};

/// A particle that finds its neighbours in its list, and keeps its place in storage.
template <Features Set>
struct GrainView : ParticleView<Set> {
  using Base = ParticleView<Set>;
  const NearLists& lists;
  bool is_summed;  ///< its contacts are in its Motion already

  THRONG_HD GrainView(const SimParams& params, uint32_t at, const NearLists& near, bool summed = false)
      : Base(params, at), lists(near), is_summed(summed) {}

  template <class Visit, class Fetch>
  THRONG_HD void for_each_neighbour(Vec2 ranges, Visit&& visit, Fetch&& fetch) const {
    const uint32_t size = lists.sizes[this->index];
    if (size > NearLists::kMost) {
      // The cells and the keys are those of the anchors.
      Base::for_each_neighbour({ranges.x > 0 ? ranges.x + this->sim.clock->drift : 0, 0}, visit, fetch);
      return;
    }
    // Those in range are picked out first, without a branch that a CPU could not predict.
    std::array<uint32_t, NearLists::kMost> in_range;
    uint32_t count = 0;
    for (uint32_t place = 0; place < size; ++place) {
      in_range[count] = lists.member(this->index, place);
      count += length_squared(offset_to(this->sim.now.position[in_range[count]])) < 1.001F * square(ranges.x)
                   ? 1
                   : 0;
    }
    for (uint32_t place = 0; place < count; ++place) {
      const Position other = this->sim.now.position[in_range[place]];
      this->meet(in_range[place], other.tag, offset_to(other), visit);
    }
  }

  /// Takes the place of the claim of a slot.
  THRONG_HD void end_move(bool stays, typename Base::Vector reached) const {
    this->sim.grid.cell_slots[this->index].cell = stays ? 0 : kNone;
    const auto moved =
        this->sim.edges.nearest_image(reached - vector_of<Base::kDims>(lists.anchors[this->index]));
    if (!stays || length_squared(moved) > square(lists.leeway())) {
      shared_store(lists.state->is_stale, 1);
    }
  }

 private:
  [[nodiscard]] THRONG_HD typename Base::Vector offset_to(const Position& other) const {
    const auto offset = vector_of<Base::kDims>(other) - this->position;
    return this->uses(feature::kWrap) ? this->sim.edges.nearest_image(offset) : offset;
  }
};

/// Contact is a plain sphere's only law, so nothing is left to do once that is summed.
template <Features Set, class... Each>
THRONG_HD void behave(const GrainView<Set>& self, Motion<kDimsOf<Set>>& motion,
                      SystemList<Each...> /*systems*/) {
  if (self.is_summed) {
    motion.speed_cap = self.sim.speed_cap;
  } else {
    apply_laws(self, motion, typename Each::template Law<GrainView<Set>>(self)...);
  }
}

/// Runs over tiles of particles, and advances each particle by a substep.
template <Features Set>
struct AdvanceGrains {
  static constexpr const char* kLabel = Advance<Set>::kLabel;
  static constexpr uint32_t kGrain = 32;
  static constexpr bool kIsForCpu = true;
  static constexpr bool kUsesLanes = Set == feature::kSpheres;
  NearLists lists;

  void operator()(const SimParams& sim, uint32_t tile) const {
    const uint32_t count = sim.active();
    const uint32_t first = tile * NearLists::kTile;
    if (first == 0) {
      sim.clock->written = count;
    }
    if constexpr (kUsesLanes) {
      if (first + NearLists::kTile <= count) {
        const SphereLanes sums(sim, lists, first);
        for (uint32_t lane = 0; lane < kLanes; ++lane) {
          advance_particle(GrainView<Set>(sim, first + lane, lists, sums.has(lane)), sums.motion_of(lane));
        }
        return;
      }
    }
    for (uint32_t index = first; index < std::min(first + NearLists::kTile, count); ++index) {
      advance_particle(GrainView<Set>(sim, index, lists));
    }
  }
};

/// Runs over the particles that AdvanceGrains has moved, before a sort.
struct ClaimCells {
  static constexpr const char* kLabel = "sort";
  static constexpr bool kIsForCpu = true;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index < sim.active() && sim.grid.cell_slots[index].cell != kNone) {
      claim_cell_slot(sim, index);
    }
  }
};

/// Ends a substep that needs no sort.
struct KeepPlaces {
  static constexpr const char* kLabel = "sort";
  static constexpr bool kIsForCpu = true;
  float leeway;  ///< m

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    CopyBack{}(sim, index);
    if (index == 0) {
      sim.clock->drift = leeway;
    }
  }
};

using GrainPasses =
    PassList<MakeNearLists<feature::kSpheres>, MakeNearLists<feature::kSolids2D>,
             MakeNearLists<feature::kSolids3D>, AdvanceGrains<feature::kSpheres>,
             AdvanceGrains<feature::kSolids2D>, AdvanceGrains<feature::kSolids3D>, ClaimCells, KeepPlaces>;

}  // namespace throng
