// Takes pictures of a run with no window.
#pragma once

#include "render/camera_path.hpp"
#include "render/headless.hpp"
#include "render/renderer.hpp"
#include "ui/shell/overlay.hpp"

namespace throng {

class Studio {
 public:
  Studio(glm::ivec2 size, bool share_buffer) : size_(size), renderer_(share_buffer) {}

  /// Draws the run as its scenario's `view` says, as it was `lag` seconds ago.
  const gl::Target& draw(const Simulation& simulation, double lag = 0) {
    const View& view = simulation.scenario().settings().view;
    frame_.capture(simulation, view, !renderer_.uses_interop(), static_cast<float>(lag));
    renderer_.upload(frame_, view.trails);
    const Look look{camera_at(view, *frame_.scene, frame_.time), view.color_max, {}};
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
