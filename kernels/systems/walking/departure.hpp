// The books of a walker at an exit, after its move. leaving.hpp has the model.
#pragma once

#include "kernels/step/particle_view.hpp"
#include "kernels/systems/walking/goals.hpp"
#include "kernels/systems/walking/leaving.hpp"

namespace throng {

/// Counts the walker as having left, unless that has been done. `zone` is kNone at an open edge.
template <Features Set>
THRONG_HD void count_as_left(const ParticleView<Set>& self, uint32_t zone, Tag& tag) {
  const SimParams& sim = self.sim;
  if (tag.has_left()) {
    return;
  }
  tag.bits |= Tag::kLeft;
  Ledger& ledger = sim.ledgers[tag.crowd()];
  atomic_add(ledger.exited, 1);
  shared_store(ledger.last_exit_step, static_cast<uint32_t>(self.step()) + 1);
  if (zone != kNone) {
    atomic_add(sim.marks.tallies[sim.marks.zones[zone].tally], 1);
  }
}

/// If the move to `to` crosses a threshold of the walker's exit, it leaves and goes straight on from there.
template <Features Set>
THRONG_HD void cross_threshold(const ParticleView<Set>& self, Vec2 to, Motion<2>& motion) {
  const SimParams& sim = self.sim;
  Walker& walker = self.written().walker[self.index];
  if (walker.is_past_exit()) {
    return;
  }
  const uint32_t field = field_of(sim, sim.legs[self.crowd.first_leg + walker.leg()], walker.choice());
  for_each_threshold(sim, field, self.position, [&](uint32_t zone, Segment line) {
    if (line.crossed_between(self.position, to)) {
      motion.exit = zone;
      motion.heading = way_across(line, self.position);
      walker.pass_exit();
    }
  });
}

/// Updates the tag of a particle that has moved to `to`, and returns whether it is still to be simulated.
template <Features Set>
THRONG_HD bool settle_departure(const ParticleView<Set>& self, Vec2 to, bool is_inside, Motion<2>& motion,
                                Tag& tag) {
  const SimParams& sim = self.sim;
  tag.bits = (tag.bits & ~Tag::kAtExit) | (motion.at_exit ? Tag::kAtExit : 0);
  if (!self.crowd.walk.enabled) {
    return is_inside && !self.has_left() && !motion.leaves;
  }
  if (self.is_at_exit() && motion.at_exit) {
    cross_threshold(self, to, motion);
  }
  if (motion.exit != kNone) {
    count_as_left(self, motion.exit, tag);
  }
  if (!is_inside && !(tag.has_left() && self.written().walker[self.index].is_past_exit())) {
    count_as_left(self, kNone, tag);
    motion.heading = length_squared(motion.heading) > 0 ? motion.heading : direction_of(to - self.position);
    self.written().walker[self.index].pass_exit();
  }
  if (!tag.has_left()) {
    return !motion.leaves;
  }
  // An edit may have taken the exit from someone who was still on the way to its threshold.
  const bool stays = !motion.leaves && (motion.at_exit || self.written().walker[self.index].is_past_exit());
  if (stays ? !sim.marks.apply_to_leavers(to) : !self.is_closing()) {
    Clock& clock = *sim.clock;
    if (atomic_add(clock.gone[self.late], 1) + 1 == clock.count && self.is_quick() &&
        (clock.substep + self.late + 1) % sim.substeps == 0 && sim.ends_if_empty(false)) {
      clock.halt_after(self.late);
    }
  }
  return stays;
}

}  // namespace throng
