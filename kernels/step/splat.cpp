#include "kernels/step/splat.hpp"

#include "kernels/backend/launcher.hpp"
#include "kernels/step/stepper.hpp"

namespace throng {

void splat_particles(const StepContext& context, uint32_t count, const Splatting& to, OwnNumber own,
                     float lag) {
  const Launcher<SplatPasses> passes(context.backend);
  if (to.scale.y == 0) {
    passes.run(AddSplats<true>{to, own, lag}, count);
  } else {
    passes.run(AddSplats<false>{to, own, lag}, count);
  }
  passes.run(DevelopSplats{to}, to.size.x * to.size.y);
}

}  // namespace throng
