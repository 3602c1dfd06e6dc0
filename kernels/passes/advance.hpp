// The passes of a substep that visit neighbours: density, then forces and motion.
#pragma once

#include "kernels/passes/departure.hpp"
#include "kernels/passes/integrate.hpp"
#include "kernels/passes/sort.hpp"

namespace throng {

template <Features Set>
struct Density {
  static constexpr const char* kLabel = "density";
  static constexpr uint32_t kGrain = 128;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index < sim.active()) {
      sim.fluid[index] = sample_fluid(Body<Set>(sim, index));
    }
  }
};

/// One neighbour visit serves all laws. A law's range is one for both levels of the grid, or one for each.
template <class Self, class... Laws>
THRONG_HD Motion<Self::kDims> apply_laws(const Self& self, Laws... laws) {
  Vec2 ranges(0.0F);
  const auto extend = [&](Vec2 own) { ranges = {greater(ranges.x, own.x), greater(ranges.y, own.y)}; };
  (extend(Vec2(laws.range())), ...);
  self.for_each_neighbour(ranges, [&](const Neighbour<Self::kDims>& other) { (laws.meet(other), ...); });
  Motion<Self::kDims> motion;
  motion.speed_cap = self.sim.speed_cap;
  (laws.finish(motion), ...);
  return motion;
}

template <class Self, class... Each>
THRONG_HD Motion<Self::kDims> behave(const Self& self, const BehaviourSet<Each...>& /*behaviours*/) {
  return apply_laws(self, typename Each::template Law<Self>(self)...);
}

template <Features Set>
THRONG_HD void advance_particle(const Body<Set>& self) {
  using Self = Body<Set>;
  const SimParams& sim = self.sim;
  const uint32_t index = self.index;
  if (Self::may(feature::kCombat) && self.tag.has(Tag::kDead) && !self.has_left()) {
    copy_particle(sim.now, index, sim.next, index);
    take_ticket<Self::may(feature::kWrap)>(sim, index, self.tag, self.position);
    return;
  }
  auto motion = behave(self, self.crowd);

  Integrator<Set> integrator(self);
  Crossings crossings = self.uses(feature::kLines) ? sim.now.crossings[index] : Crossings{};
  auto reached = self.position;  // before it is wrapped
  bool is_inside = true;
  if (!self.crowd.fixed) {
    if (integrator.accelerate(motion)) {
      integrator.travel(crossings);
      reached = integrator.position();
      is_inside = integrator.wrap();
    } else {
      const bool began_here = std::isnan(length_squared(self.velocity) + length_squared(self.position));
      atomic_max(sim.clock->fault, (self.id + 1) | (began_here ? Clock::kFaultBeganHere : 0));
    }
  }
  Tag tag = self.tag;
  bool stays = is_inside && !motion.leaves;
  if constexpr (Self::may(feature::kExits)) {
    stays = settle_departure(self, reached, is_inside, motion, tag);
  }
  integrator.store(tag, motion.heading);
  if (self.uses(feature::kLines)) {
    sim.next.crossings[index] = crossings;
  }
  if (stays) {
    take_ticket<Self::may(feature::kWrap)>(sim, index, tag, integrator.position());
  } else {
    sim.grid.tickets[index] = {kNone, 0};
  }
}

/// The few near an exit take code of their own, so that the many pay nothing for it. They are its lead jobs,
/// since they take longest.
template <Features Set>
struct Advance {
  static constexpr const char* kLabel = "forces and motion";
  static constexpr uint32_t kGrain = 128;
  static constexpr bool kHasLead = (Set & feature::kWalk) != 0 && (Set & feature::kExits) == 0;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    const uint32_t count = sim.active();
    if (index == 0) {
      sim.clock->written = count;
    }
    if (index >= count) {
      return;
    }
    const Body<Set> self(sim, index);
    // One test of both, so that the two loads overlap. The flag alone would say the same.
    if (!kHasLead || (sim.near_exit.flags[index] | (self.tag.bits & Tag::kAtExit)) == 0) {
      advance_particle(self);
    }
  }

  [[nodiscard]] THRONG_HD static uint32_t lead_jobs(const SimParams& sim) {
    return sim.active() > 0 ? *sim.near_exit.count : 0;
  }

  THRONG_HD void lead(const SimParams& sim, uint32_t job) const {
    constexpr Features kAtExit = Set | feature::kExits | feature::kPlaces | feature::kLines;
    advance_particle(Body<kAtExit>(sim, sim.near_exit.indices[job]));
  }
};

}  // namespace throng
