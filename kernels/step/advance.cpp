#include "kernels/step/advance.hpp"

#include "kernels/backend/launcher.hpp"
#include "kernels/step/stepper.hpp"

namespace throng {

void move_particles(const StepContext& context) {
  Launcher<AdvancePasses>(context.backend).run_for<Advance>(context.params.features, context.capacity);
}

void move_and_list(const StepContext& context, Hop hop) {
  Launcher<AdvancePasses>(context.backend)
      .run_for<Advance>(context.params.features | feature::kListing, context.capacity, hop);
}

void move_by_lists(const StepContext& context, Hop hop, bool is_carried, uint32_t late) {
  // Only a decision reads the agenda.
  Launcher<ListedPasses>(context.backend)
      .run_for<Advance>((context.params.features & ~feature::kAgenda) | feature::kListed, context.capacity, hop,
                        is_carried, static_cast<uint8_t>(late));
}

}  // namespace throng
