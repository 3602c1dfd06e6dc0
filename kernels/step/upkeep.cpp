#include "kernels/step/upkeep.hpp"

#include "kernels/backend/launcher.hpp"
#include "kernels/step/particle_view.hpp"
#include "kernels/step/stepper.hpp"

namespace throng {

namespace {

using Upkeep = Launcher<UpkeepPasses>;

void sort(const StepContext& context, bool ends_substep, uint32_t late = 0) {
  const Grid& grid = context.params.grid;
  context.backend.scan(grid.counts, grid.starts, grid.cell_count + 1);
  Upkeep(context.backend).run(FillCells{ends_substep, late}, FillCells::kAhead + context.capacity);
  Upkeep(context.backend).run(Reorder{}, context.capacity);
  if (!context.params.own_columns.empty()) {
    Upkeep(context.backend).run(ReorderOwn{}, context.capacity);
  }
}

}  // namespace

void end_substep(const StepContext& context, Hop hop, uint32_t late) {
  if (hop == Hop::closing) {
    sort(context, true, late);
  } else if (hop == Hop::plain) {
    Upkeep(context.backend).run(CopyBack{late}, context.capacity);
  } else {
    Upkeep(context.backend).run(Tick{hop == Hop::outward, late}, 1);
  }
}

void forget_lists(const StepContext& context) {
  if (context.params.lists.are_used()) {
    context.backend.clear(context.params.near_exit.count, sizeof(uint32_t));
    Upkeep(context.backend).run(ForgetLists{}, context.capacity);
  }
}

void sort_again(const StepContext& context) {
  Upkeep(context.backend).run(Rebin{}, context.capacity);
  sort(context, false);
  forget_lists(context);
}

void take_census(const StepContext& context) {
  const SimParams& params = context.params;
  if (!params.crowds.empty()) {
    context.backend.clear(params.census, params.crowds.size * sizeof(Census));
    Upkeep(context.backend).run(SumPhases{}, params.edges.is_periodic() ? census_chunks(context.capacity) : 0);
    Upkeep(context.backend).run(TakeCensus{}, census_chunks(context.capacity));
  }
}

void mix_pairs(const StepContext& context, Span<const uint32_t> row_crowds,
               Span<const PairOverride> overrides) {
  const Pitched<PairRow>& pairs = context.params.pairs;
  Upkeep(context.backend).run(MixPairs{row_crowds.data}, pairs.rows * pairs.columns);
  Upkeep(context.backend).run(OverridePairs{overrides.data}, overrides.size);
}

void redraw_traits(const StepContext& context) {
  Upkeep(context.backend).run(RedrawTraits{}, context.capacity);
}

}  // namespace throng
