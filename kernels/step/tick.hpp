// The clock's tick at the end of a substep.
//
// The quick substeps of walkers go without it, and a later tick counts them too. A substep's `late` says how
// many such came before it. They come in pairs, so the first of them ends in `next`.
#pragma once

#include "kernels/step/sim_params.hpp"

namespace throng {

namespace detail {

/// `clock` is a copy, which a GPU keeps in registers.
THRONG_HD bool count_substep(const SimParams& sim, Clock& clock, bool sorts, uint32_t late, uint32_t gone) {
  if (clock.halt == Halt::none && clock.fault != 0 && clock.halts_after <= late + 1) {
    clock.halt = Halt::failed;
  }
  if (clock.halt != Halt::none) {
    return false;
  }
  if (sorts) {
    clock.count = sim.grid.starts[sim.grid.cell_count];
  } else {
    clock.drift += sim.longest_move();
  }
  const uint32_t present = clock.count - gone;
  clock.any_left = clock.any_left || gone > 0 || present < clock.written;
  sim.marks.settle_turnstiles(sim.substep);
  if (++clock.substep >= sim.substeps) {
    clock.substep = 0;
    ++clock.step;
    if (present == 0 && clock.any_left && sim.ends_if_empty(sorts)) {
      clock.halt = Halt::emptied;
    }
  }
  return true;
}

}  // namespace detail

/// Ends a substep, and returns whether it counts. No other thread of its pass may read what it writes, which is
/// all of the clock but `written` and `fault`.
THRONG_HD bool tick(const SimParams& sim, bool sorts, uint32_t late) {
  Clock& stored = *sim.clock;
  Clock clock = stored;
  bool counts = true;
  THRONG_NO_UNROLL
  for (uint32_t turn = 0; turn <= late; ++turn) {
    counts = detail::count_substep(sim, clock, sorts && turn == late, turn, stored.gone[turn]);
    clock.is_in_next = counts && late > 0 ? turn % 2 == 0 && turn < late : clock.is_in_next;
  }
  stored.step = clock.step;
  stored.substep = clock.substep;
  stored.count = clock.count;
  stored.drift = clock.drift;
  stored.is_in_next = clock.is_in_next;
  stored.any_left = clock.any_left;
  stored.halt = clock.halt;
  stored.halts_after = 0;
  stored.longest_move = 0;
  for (uint32_t& gone : stored.gone) {
    gone = 0;
  }
  if ((sim.features & feature::kWalk) != 0 && !sim.lists.are_used()) {
    stored.decides = sim.decisions.is_due(clock.step, clock.substep);
  }
  return counts;
}

/// Ends a quick substep. One thread runs it.
struct Tick {
  static constexpr const char* kLabel = "sort";
  bool ends_in_next;
  uint32_t late = 0;

  THRONG_HD void operator()(const SimParams& sim, uint32_t /*thread*/) const {
    if (tick(sim, false, late)) {
      sim.clock->is_in_next = ends_in_next;
    }
  }
};

}  // namespace throng
