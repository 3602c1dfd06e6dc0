#include "kernels/step/stepper.hpp"

#include <utility>

#include "kernels/step/particle_view.hpp"

namespace throng {

namespace {

/// All of a substep but its end.
template <class Move>
void begin_substep(const Schedule& schedule, const StepContext& context, Hop hop, Move&& move) {
  schedule.run(Stage::constrain, context);
  schedule.run(Stage::sense, context);
  move();
  schedule.run(Stage::follow, context);
  if (hop == Hop::closing || context.near.are_used()) {
    schedule.run(Stage::release, context);
  }
}

/// A task of another system would not know where a quick substep has left the particles.
bool may_be_quick(const Schedule& schedule) {
  return !schedule.has(Stage::constrain) && !schedule.has(Stage::sense) && !schedule.has(Stage::follow);
}

void take_substeps_of_grains(const Schedule& schedule, const StepContext& context, uint64_t substeps) {
  const auto take = [&](Hop hop) {
    begin_substep(schedule, context, hop, [&] { move_grains(context); });
    sort_if_stale(context, hop);
  };
  const uint64_t pairs = may_be_quick(schedule) ? substeps / 2 : 0;
  context.backend.repeat(1, pairs, [&] {
    for (const Hop hop : {Hop::outward, Hop::back}) {
      take(hop);
      context.backend.swap_states();
    }
  });
  context.backend.repeat(2, substeps - 2 * pairs, [&] { take(Hop::plain); });
}

/// Takes the substeps of a cycle from `first` up to `end`.
void take_part_of_cycle(const Schedule& schedule, const StepContext& context, uint32_t first, uint32_t end) {
  const uint32_t closing = context.params.lists.substeps - 1;
  // Then no other pass comes between the decision and any substep here.
  const bool is_carried = first == 0 && may_be_quick(schedule);
  // Turnstiles are settled at each tick, and sources read the clock.
  const bool may_be_late = context.params.marks.turnstiles.empty();
  const uint32_t on_time = std::min(end, schedule.has(Stage::release) ? closing : end);
  uint32_t late = 0;
  Hop hop = Hop::plain;
  for (uint32_t substep = first; substep < end; ++substep) {
    if (hop == Hop::outward) {
      hop = Hop::back;
    } else if (substep == closing) {
      hop = Hop::closing;
    } else {
      hop = may_be_quick(schedule) && substep + 1 < std::min(end, closing) ? Hop::outward : Hop::plain;
    }
    begin_substep(schedule, context, hop, [&] {
      substep == 0 ? move_and_list(context, hop) : move_by_lists(context, hop, is_carried, late);
    });
    // A pair is not parted, so the next must have room as a whole.
    const bool may_wait = hop == Hop::outward || (hop == Hop::back && substep + 1 < on_time &&
                                                  late + (substep + 1 == closing ? 1 : 2) <= Clock::kMostLate);
    if (may_be_late && may_wait) {
      ++late;
    } else {
      end_substep(context, hop, std::exchange(late, 0));
    }
  }
}

void take_steps(const Schedule& schedule, const StepContext& context, uint64_t steps) {
  const SimParams& params = context.params;
  uint64_t left = steps * params.substeps;
  if (context.near.are_used()) {
    take_substeps_of_grains(schedule, context, left);
    return;
  }
  if (!params.lists.are_used()) {
    context.backend.repeat(0, left, [&] {
      begin_substep(schedule, context, Hop::closing, [&] { move_particles(context); });
      end_substep(context, Hop::closing);
    });
    return;
  }
  const uint32_t cycle = params.lists.substeps;
  for (auto first = static_cast<uint32_t>(context.step % params.decisions.steps * params.substeps); left > 0;
       first = 0) {
    const auto end = static_cast<uint32_t>(std::min<uint64_t>(cycle, first + left));
    const uint64_t times = end - first == cycle ? left / cycle : 1;
    context.backend.repeat(first * cycle + end, times,
                           [&] { take_part_of_cycle(schedule, context, first, end); });
    left -= times * (end - first);
  }
}

}  // namespace

void advance_steps(const Schedule& schedule, StepContext context, uint64_t to) {
  while (context.step < to) {
    schedule.run(Stage::decide, context);
    const uint64_t until = std::min(to, schedule.next_due(context.step));
    take_steps(schedule, context, until - context.step);
    context.step = until;
    schedule.run(Stage::measure, context);
    schedule.run(Stage::replan, context);
  }
}

}  // namespace throng
