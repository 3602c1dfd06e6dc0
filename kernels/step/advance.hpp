// The pass at the heart of a substep: the laws decide and meet the neighbours, and then the particle moves.
#pragma once

#include "kernels/core/caching.hpp"
#include "kernels/law_list.hpp"
#include "kernels/neighbours/sort.hpp"
#include "kernels/step/integrate.hpp"
#include "kernels/step/law_calls.hpp"
#include "kernels/step/straying.hpp"
#include "kernels/systems/levels/portals.hpp"
#include "kernels/systems/walking/departure.hpp"

namespace throng {

template <class Self, class... Each>
THRONG_HD void behave(const Self& self, Motion<Self::kDims>& motion, SystemList<Each...> /*systems*/) {
  apply_laws(self, motion, typename Each::template Law<Self>(self)...);
}

/// Moves a particle by a substep, and claims its slot if a sort follows. `Self` is a ParticleView.
template <class Self>
THRONG_HD void advance_particle(const Self& self, Motion<Self::kDims> motion = {}) {
  const SimParams& sim = self.sim;
  const uint32_t index = self.index;
  if (Self::may(feature::kCombat) && self.tag.has(Tag::kDead) && !self.has_left()) {
    copy_particle(sim.now, index, sim.next, index);
    claim_grave<Self::may(feature::kWrap)>(sim, index, self.position);
    return;
  }
  // No 3D law carries the walkers' columns over.
  if (Self::kDims == 3 && self.uses(feature::kStanding)) {
    copy_other_columns(sim.now, index, sim.next, index);
  }
  behave(self, motion, Systems());

  Integrator<Self::kSet> integrator(self);
  const bool may_cross = self.uses(feature::kLines) && (!self.is_on_open_floor() || self.is_at_exit());
  Crossings crossings = may_cross ? sim.now.crossings[index] : Crossings{};
  auto reached = self.position;  // before it is wrapped
  bool is_inside = true;
  if (!self.crowd.fixed) {
    if (integrator.accelerate(motion)) {
      integrator.travel(crossings);
      reached = integrator.position();
      is_inside = self.is_on_open_floor() || integrator.wrap();
    } else {
      const bool began_here = std::isnan(length_squared(self.velocity) + length_squared(self.position));
      atomic_max(sim.clock->fault, (self.id + 1) | (began_here ? Clock::kFaultBeganHere : 0));
      if constexpr (Self::kHasList) {
        sim.clock->halt_after(self.late);
      }
    }
  }
  Tag tag = self.tag;
  bool stays = is_inside && !motion.leaves;
  if constexpr (Self::may(feature::kExits)) {
    stays = settle_departure(self, reached, is_inside, motion, tag);
  }
  if constexpr (Self::may(feature::kLevels)) {
    integrator.move_by(keep_to_deck(self, integrator.position(), stays && !tag.has_left()));
  }
  if constexpr (requires { &Self::end_move; }) {
    self.end_move(stays, integrator.position(), tag);
  }
  integrator.store(tag, motion.heading);
  if (may_cross) {
    self.write(&State::crossings, crossings);
  }
  if constexpr (Self::kHasList) {
    if (!self.is_closing()) {
      watch_for_straying(self, integrator.position());
      return;
    }
    sim.lists.head(index).is_void = 0;
  }
  if constexpr (!requires { &Self::end_move; }) {
    if (stays) {
      claim_cell_slot<Self::may(feature::kWrap)>(sim, index, tag, integrator.position());
    } else {
      sim.grid.cell_slots[index] = {kNone, 0};
    }
  }
}

/// Measured on an H100.
template <Features Set>
inline constexpr int kAdvanceBlocks = 6;
template <>
inline constexpr int kAdvanceBlocks<feature::kPeople | feature::kListing> = 6;
template <>
inline constexpr int kAdvanceBlocks<feature::kPeopleWithAgenda | feature::kListing> = 7;
template <>
inline constexpr int kAdvanceBlocks<feature::kPeople | feature::kListed> = 7;
template <>
inline constexpr int kAdvanceBlocks<feature::kDiscs> = 8;
template <>
inline constexpr int kAdvanceBlocks<feature::kPeopleInTheOpen | feature::kListing> = 7;
template <>
inline constexpr int kAdvanceBlocks<feature::kPeopleInTheOpen | feature::kListed> = 8;
template <>
inline constexpr int kAdvanceBlocks<feature::kSpheres> = 9;
template <>
inline constexpr int kAdvanceBlocks<feature::kLiquid> = 7;
template <>
inline constexpr int kAdvanceBlocks<feature::kArmies> = 9;

// See `in_lanes` in pass.hpp.
uint32_t decide_in_lanes(const SimParams& sim, uint32_t first, Hop hop);
uint32_t go_on_in_lanes(const SimParams& sim, uint32_t first, Hop hop, bool is_carried);

/// Advances each particle by a substep. The few near an exit take code of their own, so that the many pay
/// nothing for it. They are its lead jobs, since they take longest.
template <Features Set>
struct Advance {
  static constexpr const char* kLabel = (Set & feature::kListing) != 0 ? "decisions" : "forces and motion";
  static constexpr uint32_t kGrain = (Set & feature::kListed) != 0 ? 512 : 128;
  static constexpr bool kUsesLanes = (Set & feature::kWalk) != 0;
  static constexpr int kBlocks = kAdvanceBlocks<Set>;
  static constexpr bool kHasLead = (Set & feature::kWalk) != 0 && (Set & feature::kExits) == 0;
  Hop hop = Hop::closing;
  bool is_carried = false;  ///< only lead jobs have changed their other columns since the cycle's decision
  uint8_t late = 0;

  [[nodiscard]] THRONG_HD bool runs_backwards() const {
    return (Set & feature::kListed) != 0 && hop == Hop::back;
  }

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    const uint32_t count = active(sim);
    if (index == 0) {
      sim.clock->written = count;
    }
    if (index >= count || !sim.serves<Set>(sim.now.position[index])) {
      return;
    }
    const ParticleView<Set> self(sim, index, hop, late);
    const uint32_t flag = kHasLead ? sim.near_exit.flags[index] : 0;
    // One test of all, so that the loads overlap. The flag alone would say the same.
    if (!kHasLead ||
        ((flag | (self.tag.bits & Tag::kAtExit) | load_records(self)) == 0 && !load_row(self, count))) {
      carry_over(self, is_carried);
      advance_particle(self);
    }
  }

#ifndef __CUDACC__
  [[nodiscard]] uint32_t in_lanes(const SimParams& sim, uint32_t first) const
    requires(ParticleView<Set>::kHasList && (Set & feature::kLevels) == 0)
  {
    if (first == 0 || first + kLanes > active(sim)) {
      return 0;
    }
    return (Set & feature::kListed) != 0 ? go_on_in_lanes(sim, first, hop, is_carried)
                                         : decide_in_lanes(sim, first, hop);
  }
#endif

  [[nodiscard]] THRONG_HD uint32_t lead_jobs(const SimParams& sim) const {
    return active(sim) > 0 ? *sim.near_exit.count : 0;
  }

  THRONG_HD void lead(const SimParams& sim, uint32_t job) const {
    constexpr Features kAtExit = Set | feature::kExits | feature::kPlaces | feature::kLines;
    const ParticleView<kAtExit> self(sim, sim.near_exit.indices[job], hop, late);
    carry_over(self, false);
    advance_particle(self);
  }

 private:
  [[nodiscard]] THRONG_HD uint32_t active(const SimParams& sim) const {
    const uint32_t count = sim.clock->count;
    return (Set & feature::kListed) == 0 ? sim.active() : (sim.clock->lets_run(late) ? count : 0);
  }

  /// Returns 0, once those that the laws will read are in the first-level cache.
  THRONG_HD static uint32_t load_records(const ParticleView<Set>& self) {
    const State& now = self.sim.now;
    if constexpr ((Set & feature::kListed) != 0) {
      return is_never_set(self.id, self.list.offsets, static_cast<std::int16_t>(now.drive[self.index].x));
    } else if constexpr ((Set & feature::kListing) != 0) {
      return is_never_set(self.id, now.walker[self.index].waited,
                          static_cast<std::int16_t>(now.convergence[self.index].units));
    }
    return 0;
  }

  /// Returns false. A small crowd's threads all start at once, and would all wait for each part of their
  /// crowd's row in turn. So each lane of a warp first loads another sector of it.
  THRONG_HD static bool load_row([[maybe_unused]] const ParticleView<Set>& self,
                                 [[maybe_unused]] uint32_t count) {
#ifdef __CUDA_ARCH__
    constexpr uint32_t kSmall = 150000;
    if (ParticleView<Set>::kHasList && count < kSmall) {
      const auto* const words = reinterpret_cast<const uint32_t*>(&self.crowd);
      const auto word_of = [&](uint32_t sector) {
        return words[glm::min<uint32_t>(8 * sector, sizeof(CrowdRow) / 4 - 1)];
      };
      return is_never_set(self.id, word_of(threadIdx.x % 32), word_of(32 + threadIdx.x % 32));
    }
#endif
    return false;
  }

  /// Between decisions, the laws leave that to this pass.
  template <class Self>
  THRONG_HD static void carry_over(const Self& self, bool is_done) {
    if (Self::may(feature::kListed) && !self.is_quick() && !is_done) {
      copy_other_columns<Set | feature::kAgenda | feature::kApart>(self.sim.now, self.index, self.sim.next,
                                                                   self.index);
    }
  }
};

using AdvancePasses = PassList<Advance<feature::kSpheres>, Advance<feature::kLiquid>, Advance<feature::kGrains>,
                               Advance<feature::kDiscs>, Advance<feature::kPeopleInTheOpen | feature::kListing>,
                               Advance<feature::kPeople | feature::kListing>,
                               Advance<feature::kPeopleWithAgenda | feature::kListing>,
                               Advance<feature::kPeopleOnLevels | feature::kListing>, Advance<feature::kArmies>,
                               Advance<feature::kIons>, Advance<feature::kAll2D>, Advance<feature::kAll3D>>;
using ListedPasses = PassList<Advance<feature::kPeopleInTheOpen | feature::kListed>,
                              Advance<feature::kPeople | feature::kListed>,
                              Advance<feature::kPeopleOnLevels | feature::kListed>>;

}  // namespace throng
