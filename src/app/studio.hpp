// Takes pictures of a run with no window.
#pragma once

#include "output/exposure.hpp"
#include "render/camera_path.hpp"
#include "render/headless.hpp"
#include "render/renderer.hpp"
#include "ui/shell/overlay.hpp"

namespace throng {

class Studio {
 public:
  Studio(glm::ivec2 size, bool share_buffer) : size_(size), renderer_(share_buffer) {}

  /// A frame of the film, with its motion blur.
  Pixels film(const Simulation& simulation, double lag) {
    Exposure exposure;
    for (const double before : exposures_of(simulation.scenario().settings().view, simulation.time() - lag)) {
      exposure.add(draw(simulation, lag, before).read());
    }
    return exposure.develop();
  }

  /// Draws the run as its scenario's `view` says, as it was `lag` seconds ago.
  const gl::Target& draw(const Simulation& simulation, double lag = 0, double exposure = 0) {
    const View& view = simulation.scenario().settings().view;
    frame_.capture(simulation, view, !renderer_.uses_interop(), static_cast<float>(lag),
                   static_cast<float>(exposure));
    renderer_.upload(frame_, simulation.scenario());
    const Look look{
        camera_at(view, *frame_.scene, frame_.subjects, frame_.time, frame_.stamp), view.color_max, {}};
    renderer_.draw(look, size_, picture_);
    if (view.overlays) {
      overlay_.draw(renderer_, look, size_);
    }
    return picture_;
  }

  [[nodiscard]] const Renderer& renderer() const { return renderer_; }

 private:
  HeadlessContext context_;
  glm::ivec2 size_;
  Frame frame_;
  Renderer renderer_;
  gl::Target picture_;
  ui::FilmOverlay overlay_;
};

}  // namespace throng
