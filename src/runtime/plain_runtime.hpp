// The runtime of a system that has no tables or scratch of its own.
#pragma once

#include "kernels/backend/launcher.hpp"
#include "runtime/system_runtime.hpp"

namespace throng {

template <class System, class List>
class PlainRuntime;

/// While a crowd needs the system, each of its passes runs over all particles in the stage that it names.
template <class System, class... Passes>
class PlainRuntime<System, PassList<Passes...>> final : public SystemRuntime {
 public:
  using SystemRuntime::SystemRuntime;

  void schedule(const CompiledScene& scene, Schedule& schedule) override {
    if (scene.uses(Systems::own_feature<System>())) {
      (add<Passes>(scene, schedule), ...);
    }
  }

 private:
  template <class Pass>
  static void add(const CompiledScene& scene, Schedule& schedule) {
    const auto task = [](const StepContext& context) {
      Launcher<PassList<Passes...>>(context.backend).run(Pass{}, context.capacity);
    };
    if constexpr (Pass::kStage >= Stage::constrain && Pass::kStage <= Stage::release) {
      schedule.each_substep(Pass::kStage, task);
    } else {
      schedule.every(scene.steps_in(Pass::kSeconds), Pass::kStage, task);
    }
  }
};

}  // namespace throng
