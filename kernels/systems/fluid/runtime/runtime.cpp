// Fluids in a run: the densities of each substep.
#include "kernels/backend/launcher.hpp"
#include "kernels/systems/fluid/passes.hpp"
#include "runtime/system_runtime.hpp"

namespace throng {

namespace {

using FluidLauncher = Launcher<FluidPasses>;

bool notes_neighbours(const CompiledScene& scene) {
  constexpr float kWidest = 2.25F;              // spacings, within which about 48 lie
  constexpr uint64_t kMostParticles = 1 << 24;  // whose notes take 4.25 GiB
  return (scene.params.features & ~feature::kApart) == feature::kLiquid && scene.planned <= kMostParticles &&
         std::ranges::all_of(scene.rows, [&](const CrowdRow& row) {
           return is_liquid(row) && row.fluid.smoothing <= kWidest &&
                  row.fluid_kernel.support == scene.params.largest_support;
         });
}

class FluidRuntime final : public SystemRuntime {
 public:
  using SystemRuntime::SystemRuntime;

  static size_t bytes_needed(const CompiledScene& scene) {
    return (scene.uses(feature::kFluid) ? scene.planned * sizeof(FluidSample) : 0) +
           (notes_neighbours(scene) ? NotedNeighbours::words_for(scene.planned) * sizeof(uint32_t) : 0);
  }

  void upload(const CompiledScene& scene, uint64_t /*step*/, SimParams& /*params*/) override {
    has_notes_ = notes_neighbours(scene);
  }

  void reserve(uint32_t capacity, SimParams& params) override {
    params.fluid = samples_.fit((params.features & feature::kFluid) != 0 ? capacity : 0);
    params.noted = noted_.fit(has_notes_ ? NotedNeighbours::words_for(capacity) : 0);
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
  Array<uint32_t> noted_{backend_};
  bool has_notes_ = false;
};

}  // namespace

extern const RuntimeKind kFluidRuntime = kind_of<FluidRuntime>();

}  // namespace throng
