// The passes that make NearLists and keep them up.
#pragma once

#include "kernels/neighbours/near_list.hpp"
#include "kernels/neighbours/sort.hpp"
#include "kernels/step/particle_view.hpp"

namespace throng {

/// Runs over particles after a sort. After a quick substep the next pass may read either state, so both get
/// the particles.
template <Features Set>
struct MakeNearLists {
  static constexpr const char* kLabel = "lists";
  static constexpr uint32_t kGrain = 256;
  NearLists lists;
  Hop hop = Hop::plain;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index == 0) {
      lists.state->is_stale = 0;
      sim.clock->drift = lists.leeway();
      sim.clock->is_in_next = sim.clock->halt == Halt::none ? hop == Hop::outward : sim.clock->is_in_next;
    }
    if (index >= sim.active()) {
      return;
    }
    const Position own = lists.anchors[index] = Position(sim.now.position[index]);
    if (hop != Hop::plain) {
      copy_particle(sim.now, index, sim.next, index);
    }
    const CrowdRow& crowd = sim.crowds[own.tag.crowd()];
    const float reach = radius_of(crowd, own.tag) + lists.skin;
    uint32_t size = 0;
    Quartet latest{};
    const auto add = [&](uint32_t other, uint32_t place) {
      latest = {latest.members[1], latest.members[2], latest.members[3], other};
      if (place % 4 == 3 && place < NearLists::kMost) {
        lists.set_quartet(index, place - 3, latest);
      }
    };
    for_each_listed<Set>(
        sim, vector_of<kDimsOf<Set>>(own), {crowd.contact.enabled ? reach + sim.largest_radius : 0, 0}, index,
        [&](uint32_t other, Tag tag, Vec<kDimsOf<Set>> offset, float) {
          if (length_squared(offset) < square(reach + radius_of(sim.crowds[tag.crowd()], tag))) {
            add(other, size++);
          }
        });
    lists.sizes[index] = size;
    THRONG_NO_UNROLL
    for (uint32_t place = size; place % 4 != 0 || (kFillsUp && place < NearLists::kMost); ++place) {
      add(index, place);
    }
  }

 private:
  /// SphereLanes reads on to the end of the tile's longest list.
#ifdef __CUDA_ARCH__
  static constexpr bool kFillsUp = false;
#else
  static constexpr bool kFillsUp = Set == feature::kSpheres;
#endif
};

/// Runs over the particles that AdvanceGrains has moved, before a sort.
struct ClaimCells {
  static constexpr const char* kLabel = "sort";

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index >= sim.active()) {
      return;
    }
    if (Tag& tag = sim.next.position[index].tag; tag.has_left()) {
      tag.bits &= ~Tag::kLeft;  // so that Reorder counts it
      sim.grid.cell_slots[index] = {kNone, 0};
    } else {
      claim_cell_slot(sim, index);
    }
  }
};

/// Ends a substep that needs no sort. It runs over the particles after a plain one, and else on one thread.
struct KeepPlaces {
  static constexpr const char* kLabel = "sort";
  float leeway;  ///< m
  Hop hop;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (hop == Hop::plain) {
      CopyBack{}(sim, index);
    } else {
      Tick{hop == Hop::outward}(sim, index);
    }
    if (index == 0) {
      sim.clock->drift = leeway;
    }
  }
};

/// Runs over particles after a halt, which may have come between two quick substeps. Whoever has left since the
/// last sort is not yet counted, and so stays.
struct RecoverGrains {
  static constexpr const char* kLabel = "sort";

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index < sim.clock->count) {
      (sim.clock->is_in_next ? sim.next : sim.now).position[index].tag.bits &= ~Tag::kLeft;
      if (sim.clock->is_in_next) {
        copy_particle(sim.next, index, sim.now, index);
      }
    }
  }
};

/// Runs over particles, and notes whether any is faster than `speed`.
struct FindHaste {
  static constexpr const char* kLabel = "lists";
  float speed;  ///< m/s
  NearListState* state;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index >= sim.active()) {
      return;
    }
    const Velocity own = sim.now.velocity[index];
    if (length_squared(Vec3(own.x, own.y, (sim.features & feature::k3D) != 0 ? own.z : 0)) > square(speed)) {
      shared_store(state->is_anyone_hasty, 1);
    }
  }
};

using NearListPasses =
    PassList<MakeNearLists<feature::kSpheres>, MakeNearLists<feature::kSolids2D>,
             MakeNearLists<feature::kSolids3D>, ClaimCells, KeepPlaces, RecoverGrains, FindHaste>;

}  // namespace throng
