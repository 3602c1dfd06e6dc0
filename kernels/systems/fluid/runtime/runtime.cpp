// Fluids in a run: the densities of each substep.
#include "kernels/backend/launcher.hpp"
#include "kernels/systems/fluid/passes.hpp"
#include "runtime/system_runtime.hpp"

namespace throng {

namespace {

using FluidLauncher = Launcher<FluidPasses>;

class FluidRuntime final : public SystemRuntime {
 public:
  using SystemRuntime::SystemRuntime;

  static size_t bytes_needed(const CompiledScene& scene) {
    return scene.uses(feature::kFluid) ? scene.planned * sizeof(FluidSample) : 0;
  }

  void reserve(uint32_t capacity, SimParams& params) override {
    params.fluid = samples_.fit((params.features & feature::kFluid) != 0 ? capacity : 0);
  }

  void schedule(const CompiledScene& scene, Schedule& schedule) override {
    if (scene.uses(feature::kFluid)) {
      schedule.each_substep(Stage::sense, [](const StepContext& context) {
        FluidLauncher(context.backend).run_for<Density>(context.params.features, context.capacity);
      });
    }
  }

 private:
  Array<FluidSample> samples_{backend_};
};

}  // namespace

extern const RuntimeKind kFluidRuntime = kind_of<FluidRuntime>();

}  // namespace throng
