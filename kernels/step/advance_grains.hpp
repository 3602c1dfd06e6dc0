// The move of a substep while there are NearLists.
#pragma once

#include "kernels/neighbours/near_list.hpp"
#include "kernels/step/advance.hpp"

namespace throng {

/// A particle that finds its neighbours in its list, and keeps its place in storage.
template <Features Set>
struct GrainView : ParticleView<Set> {
  using Base = ParticleView<Set>;
  static constexpr bool kMeetsAll = Set == feature::kSpheres;
  static constexpr bool kMayMeetLarge = false;
  const NearLists& lists;
  bool is_summed;  ///< its contacts are in its Motion already
  // Loaded early, so that they are on their way with the particle's own records.
  uint32_t size = load_once(lists.sizes[this->index]);
  Quartet first_four = lists.quartet<kMeetsAll>(this->index, 0);
  Position anchor = load_once(lists.anchors[this->index]);

  THRONG_HD GrainView(const SimParams& params, uint32_t at, const NearLists& near, bool summed = false)
      : Base(params, at), lists(near), is_summed(summed) {}

  template <class Visit, class Fetch>
  THRONG_HD void for_each_neighbour(Vec2 ranges, Visit&& visit, Fetch&& /*fetch*/) const {
    if (size > NearLists::kMost) {
      search_grid(ranges.x, visit);
    } else if constexpr (kMeetsAll) {
      meet_all(visit);
    } else {
      meet_those_in_touch(ranges.x, visit);
    }
  }

  /// Takes the place of the claim of a slot.
  THRONG_HD void end_move(bool stays, typename Base::Vector reached, Tag& new_tag) const {
    new_tag.bits |= stays ? 0 : Tag::kLeft;
    if (stays ? length_squared(nearest(reached - vector_of<Base::kDims>(anchor))) > square(lists.leeway())
              : ends_step()) {
      shared_store(lists.state->is_stale, 1);
    }
  }

  [[nodiscard]] THRONG_HD bool ends_step() const { return this->sim.clock->substep + 1 == this->sim.substeps; }

 private:
  [[nodiscard]] THRONG_HD typename Base::Vector nearest(typename Base::Vector offset) const {
    return this->uses(feature::kWrap) ? this->sim.edges.nearest_image(offset) : offset;
  }
  [[nodiscard]] THRONG_HD typename Base::Vector offset_to(const Position& other) const {
    return nearest(vector_of<Base::kDims>(other) - this->position);
  }

  /// Where the law is cheap, the loads are what counts. Those of four neighbours overlap.
  template <class Visit>
  THRONG_HD void meet_all(Visit&& visit) const {
    Quartet four = first_four;
    THRONG_NO_UNROLL
    for (uint32_t first = 0; first < size; first += 4) {
      const Quartet next_four = first + 4 < size ? lists.quartet<kMeetsAll>(this->index, first + 4) : four;
      Position positions[4];   // NOLINT(modernize-avoid-c-arrays): std::array is not device code
      Velocity velocities[4];  // NOLINT(modernize-avoid-c-arrays)
      THRONG_UNROLL
      for (uint32_t k = 0; k < 4; ++k) {
        positions[k] = this->sim.now.position[four.members[k]];
        velocities[k] = this->sim.now.velocity[four.members[k]];
      }
      THRONG_UNROLL
      for (uint32_t k = 0; k < 4; ++k) {
        if (first + k < size && !positions[k].tag.has(Tag::kDead)) {
          this->meet(four.members[k], positions[k].tag, velocities[k], offset_to(positions[k]), visit);
        }
      }
      four = next_four;
    }
  }

  /// Where it is costly, those who may touch are picked out first. That keeps a warp's lanes together, and
  /// spares a CPU the branches that it could not predict.
  template <class Visit>
  THRONG_HD void meet_those_in_touch(float range, Visit&& visit) const {
    uint32_t in_touch = 0;  // a bit for each place in the list
    Quartet four = first_four;
    THRONG_NO_UNROLL
    for (uint32_t first = 0; first < size; first += 4) {
      const Quartet next_four = first + 4 < size ? lists.quartet<kMeetsAll>(this->index, first + 4) : four;
      uint32_t touching = 0;
      THRONG_UNROLL
      for (uint32_t k = 0; k < 4; ++k) {
        const Position other = this->sim.now.position[four.members[k]];
        const float reach =
            other.tag.crowd() == this->tag.crowd() ? this->radius + radius_of(this->crowd, other.tag) : range;
        touching |= length_squared(offset_to(other)) < 1.0001F * square(reach) ? 1U << k : 0;
      }
      in_touch |= touching << first;
      four = next_four;
    }
    THRONG_NO_UNROLL
    for (in_touch &= (1U << size) - 1; in_touch != 0; in_touch &= in_touch - 1) {
      const uint32_t member = lists.member(this->index, lowest_bit(in_touch));
      const Position other = this->sim.now.position[member];
      // Whoever has left is put out of reach. A branch would part the loads.
      auto offset = offset_to(other);
      offset.x = other.tag.has(Tag::kDead) ? 1e15F : offset.x;
      this->meet(member, other.tag, offset, visit);
    }
  }

  /// The cells are those of the anchors.
  template <class Visit>
  THRONG_HD void search_grid(float range, Visit&& visit) const {
    GridRuns<Base::kDims, Base::may(feature::kWrap)> runs(this->sim.grid.levels[0], this->sim.grid.starts,
                                                          this->position, range + lists.leeway());
    THRONG_NO_UNROLL
    for (uint32_t member = 0, end = 0; member != end || runs.any_left();) {
      if (member == end) {
        runs.next(member, end);
        continue;
      }
      if (const Position other = this->sim.now.position[member];
          member != this->index && !other.tag.has(Tag::kDead)) {
        this->meet(member, other.tag, offset_to(other), visit);
      }
      ++member;
    }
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

template <Features Set>
THRONG_HD void advance_grain(const GrainView<Set>& self, Motion<kDimsOf<Set>> motion = {}) {
  if (!self.tag.has_left()) {
    advance_particle(self, motion);
    return;
  }
  self.sim.next.position[self.index] = self.stored_position;
  if (self.ends_step()) {
    shared_store(self.lists.state->is_stale, 1);
  }
}

/// Advances each particle by a substep.
template <Features Set>
struct AdvanceGrains {
  static constexpr const char* kLabel = Advance<Set>::kLabel;
  static constexpr uint32_t kGrain = 256;
  static constexpr int kBlocks = Set == feature::kSpheres ? 7 : 6;
  static constexpr bool kMaySwap = true;
  NearLists lists;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    const uint32_t count = sim.active();
    if (index == 0) {
      sim.clock->written = count;
    }
    if (index == 0 && count == 0) {
      lists.state->is_stale = 1;  // only a sort finds that a scene with sources has emptied
    }
    if (index < count) {
      advance_grain(GrainView<Set>(sim, index, lists));
    }
  }
};

using AdvanceGrainPasses = PassList<AdvanceGrains<feature::kSpheres>, AdvanceGrains<feature::kBalls>,
                                    AdvanceGrains<feature::kSolids2D>, AdvanceGrains<feature::kSolids3D>>;

}  // namespace throng
