#include "kernels/step/advance.hpp"

#include "kernels/backend/launcher.hpp"
#include "kernels/step/stepper.hpp"

namespace throng {

void move_particles(const StepContext& context) {
  Launcher<AdvancePasses>(context.backend).run_for<Advance>(context.params.features, context.capacity);
}

}  // namespace throng
