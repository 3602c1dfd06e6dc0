#include "app/studio.hpp"

#include "output/exposure.hpp"
#include "render/camera_path.hpp"

namespace throng {

Pixels Studio::film(const Simulation& simulation, double lag) {
  Exposure exposure;
  for (const double before : exposures_of(simulation.scenario().settings().view, simulation.time() - lag)) {
    draw(simulation, lag, before);
    exposure.add(read());
  }
  return exposure.develop();
}

void Studio::draw(const Simulation& simulation, double lag, double exposure) {
  const View& view = simulation.scenario().settings().view;
  const auto whole_lag = static_cast<float>(lag + exposure);
  const double stamp = simulation.time() - lag;
  const Look look{
      camera_at(view, *simulation.scene(), Subjects::of(simulation, view, whole_lag), stamp - exposure, stamp),
      view.color_max,
      {}};
  const Lens lens = look.camera.lens(*simulation.scene(), size_);
  frame_.needs_sprites = !DirectSplats::suits(lens, simulation);
  frame_.capture(simulation, view, !renderer_.uses_interop(), static_cast<float>(lag),
                 static_cast<float>(exposure));
  renderer_.upload(frame_, simulation.scenario());
  if (frame_.needs_sprites) {
    splats_.reset();
    renderer_.draw(look, size_, picture_);
    if (view.overlays) {
      overlay_.draw(renderer_, look, size_);
    }
    glFinish();
    return;
  }
  if (renderer_.draw_backdrop(look, size_, picture_, !splats_)) {
    (splats_ ? *splats_ : splats_.emplace(simulation.backend())).set_backdrop(picture_.read());
  }
  splats_.value().draw(simulation, lens, frame_.shade, renderer_.particle_scale(look), whole_lag);
}

}  // namespace throng
