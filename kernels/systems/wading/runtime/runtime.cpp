// Wading in a run.
#include "kernels/backend/launcher.hpp"
#include "kernels/systems/wading/passes.hpp"
#include "runtime/system_runtime.hpp"

namespace throng {

namespace {

class WadingRuntime final : public SystemRuntime {
 public:
  using SystemRuntime::SystemRuntime;

  static size_t bytes_needed(const CompiledScene& scene) {
    return scene.uses(feature::kStanding) ? scene.planned * sizeof(Wash) : 0;
  }

  void reserve(uint32_t capacity, SimParams& params) override {
    washes_.resize((params.features & feature::kStanding) != 0 ? capacity : 0);
  }

  void schedule(const CompiledScene& scene, Schedule& schedule) override {
    if (scene.uses(feature::kStanding)) {
      schedule.each_substep(Stage::sense, [this](const StepContext& context) {
        const Launcher<WadingPasses> passes(backend_);
        passes.run(MeetPeople{washes_.data()}, context.capacity);
        passes.run(KeepFooting{washes_.data()}, context.capacity);
      });
    }
  }

 private:
  Array<Wash> washes_{backend_};
};

}  // namespace

extern const RuntimeKind kWadingRuntime = kind_of<WadingRuntime>();

}  // namespace throng
