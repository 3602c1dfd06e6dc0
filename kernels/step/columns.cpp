#include "kernels/step/columns.hpp"

#include "kernels/backend/launcher.hpp"
#include "kernels/step/stepper.hpp"

namespace throng {

// NOLINTBEGIN(readability-non-const-parameter): the passes write them
void index_living(const StepContext& context, uint32_t count, uint32_t* indices, uint32_t* dead) {
  Launcher<ColumnPasses>(context.backend).run(IndexLiving{indices, dead}, count);
}

void mark_living(const StepContext& context, uint32_t ids, const uint32_t* indices, uint32_t* marks) {
  Launcher<ColumnPasses>(context.backend).run(MarkLiving{indices, marks}, ids);
}
// NOLINTEND(readability-non-const-parameter)

void read_column(const StepContext& context, uint32_t count, uint32_t ids, const ColumnRequest& request) {
  const Launcher<ColumnPasses> passes(context.backend);
  if (request.quantity <= Quantity::own) {
    passes.run(ReadStored{request}, ids);
  } else {
    passes.run_for<ReadDerived>(context.params.features, count, request);
  }
}

}  // namespace throng
