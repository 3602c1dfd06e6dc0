#include "kernels/step/stepper.hpp"

#include "kernels/step/sim_params.hpp"

namespace throng {

namespace {

void take_substep(const Schedule& schedule, const StepContext& context) {
  schedule.run(Stage::constrain, context);
  schedule.run(Stage::sense, context);
  move_particles(context);
  schedule.run(Stage::follow, context);
  schedule.run(Stage::release, context);
  end_substep(context);
}

}  // namespace

void advance_steps(const Schedule& schedule, StepContext context, uint64_t to) {
  while (context.step < to) {
    schedule.run(Stage::decide, context);
    const uint64_t until = std::min(to, schedule.next_due(context.step));
    context.backend.repeat((until - context.step) * context.params.substeps,
                           [&] { take_substep(schedule, context); });
    context.step = until;
    schedule.run(Stage::measure, context);
    schedule.run(Stage::replan, context);
  }
}

}  // namespace throng
