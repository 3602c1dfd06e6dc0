#include "kernels/step/columns.hpp"

#include "kernels/backend/launcher.hpp"
#include "kernels/step/stepper.hpp"

namespace throng {

// NOLINTNEXTLINE(readability-non-const-parameter): the pass writes it
void mark_living(const StepContext& context, uint32_t count, uint32_t* marks) {
  Launcher<ColumnPasses>(context.backend).run(MarkLiving{marks}, count);
}

void read_column(const StepContext& context, uint32_t count, const ColumnRequest& request) {
  const Launcher<ColumnPasses> passes(context.backend);
  if (request.quantity <= Quantity::own) {
    passes.run(ReadStored{request}, count);
  } else {
    passes.run_for<ReadDerived>(context.params.features, count, request);
  }
}

}  // namespace throng
