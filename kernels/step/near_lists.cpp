#include "kernels/backend/launcher.hpp"
#include "kernels/neighbours/near_list_upkeep.hpp"
#include "kernels/step/stepper.hpp"

namespace throng {

using NearListLauncher = Launcher<NearListPasses>;

void make_near_lists(const StepContext& context) {
  NearListLauncher(context.backend)
      .run_for<MakeNearLists>(context.params.features, context.capacity, context.near);
}

void sort_if_stale(const StepContext& context, Hop hop) {
  const NearListLauncher passes(context.backend);
  context.backend.branch(
      &context.near.state->is_stale,
      [&] {
        passes.run(ClaimCells{}, context.capacity);
        end_substep(context, Hop::closing);
        passes.run_for<MakeNearLists>(context.params.features, context.capacity, context.near, hop);
      },
      [&] { passes.run(KeepPlaces{context.near.leeway(), hop}, hop == Hop::plain ? context.capacity : 1); });
}

bool is_anyone_hasty(const StepContext& context, NearListState* state, float metres) {
  context.backend.clear(&state->is_anyone_hasty, sizeof state->is_anyone_hasty);
  NearListLauncher(context.backend).run(FindHaste{metres / context.params.substep, state}, context.capacity);
  NearListState found{};
  context.backend.download(&found, state, sizeof found);
  return found.is_anyone_hasty != 0;
}

void recover_grains(const StepContext& context) {
  NearListLauncher(context.backend).run(RecoverGrains{}, context.capacity);
}

}  // namespace throng
