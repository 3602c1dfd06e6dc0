#include "kernels/step/inspect.hpp"

#include "kernels/backend/launcher.hpp"
#include "kernels/step/stepper.hpp"

namespace throng {

const uint32_t* publish_sprites(const StepContext& context, uint32_t count, bool any_left, Sprite* sprites,
                                Shade shade, OwnNumber own, float lag) {
  const Launcher<ObservePasses> passes(context.backend);
  const Grid& grid = context.params.grid;
  uint32_t* places = nullptr;
  if (any_left) {
    // The sort's arrays are scratch between substeps.
    places = reinterpret_cast<uint32_t*>(grid.cell_slots);
    passes.run(MarkPresent{grid.members}, count);
    context.backend.scan(grid.members, places, count);
  }
  passes.run_for<Publish>(context.params.features, count, sprites, places, shade, own, lag);
  return places;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the pass writes it
void pick_particle(const StepContext& context, uint32_t count, const Ray& ray, const uint8_t* hidden,
                   uint64_t* best) {
  Launcher<ObservePasses>(context.backend).run(PickParticle{ray, hidden, best}, count);
}

void inspect_particle(const StepContext& context, uint32_t count, uint32_t id, ParticleReadout* readout) {
  Launcher<ObservePasses>(context.backend)
      .run_for<InspectParticle>(context.params.features, count, id, readout);
}

}  // namespace throng
