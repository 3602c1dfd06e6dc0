// Contact in a run: the sums for large bodies among small ones.
#include "kernels/backend/launcher.hpp"
#include "kernels/systems/contact/passes.hpp"
#include "runtime/system_runtime.hpp"

namespace throng {

namespace {

using ContactLauncher = Launcher<ContactPasses>;

class ContactRuntime final : public SystemRuntime {
 public:
  using SystemRuntime::SystemRuntime;

  void reserve(uint32_t /*capacity*/, SimParams& params) override {
    params.partial_forces = partial_forces_.fit(params.grid.contact_jobs);
  }

  void schedule(const CompiledScene& scene, Schedule& schedule) override {
    if (scene.params.grid.contact_jobs > 0) {
      schedule.each_substep(Stage::sense, [](const StepContext& context) {
        ContactLauncher(context.backend)
            .run_for<SumLargeContacts>(context.params.features, context.params.grid.contact_jobs);
      });
    }
  }

 private:
  Array<PartialForce> partial_forces_{backend_};
};

}  // namespace

extern const RuntimeKind kContactRuntime = kind_of<ContactRuntime>();

}  // namespace throng
