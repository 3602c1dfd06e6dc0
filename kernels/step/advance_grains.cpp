#include "kernels/step/advance_grains.hpp"

#include "kernels/backend/launcher.hpp"
#include "kernels/step/stepper.hpp"

namespace throng {

void make_near_lists(const StepContext& context, bool are_empty) {
  if (context.near.are_used()) {
    *context.near.state = {0, are_empty};
    Launcher<GrainPasses>(context.backend)
        .run_for<MakeNearLists>(context.params.features, context.capacity, context.near);
  }
}

void move_grains(const StepContext& context) {
  Launcher<GrainPasses>(context.backend)
      .run_for<AdvanceGrains>(context.params.features, context.capacity / NearLists::kTile + 1, context.near);
}

void sort_if_stale(const StepContext& context) {
  const Launcher<GrainPasses> passes(context.backend);
  const Clock& clock = *context.params.clock;
  const NearListState& state = *context.near.state;
  // Only a sort finds that a scene with sources has emptied.
  if (state.is_stale == 0 && clock.written == clock.count && clock.count > 0) {
    if (state.are_empty) {
      make_near_lists(context, false);  // `now` is still as the sort left it
    }
    passes.run(KeepPlaces{context.near.leeway()}, context.capacity);
    return;
  }
  // Lists that last for one substep cost more than they save.
  const bool has_just_sorted = clock.drift == 0;
  passes.run(ClaimCells{}, context.capacity);
  end_substep(context, Hop::closing);
  make_near_lists(context, has_just_sorted);
}

}  // namespace throng
