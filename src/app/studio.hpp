// Takes pictures of a run with no window.
#pragma once

#include "render/headless.hpp"
#include "render/renderer.hpp"

namespace throng {

class Studio {
 public:
  Studio(glm::ivec2 size, bool share_buffer) : size_(size), renderer_(share_buffer) {}

  /// Draws the run as its scenario's `view` says, as it was `lag` seconds ago.
  const gl::Target& draw(const Simulation& simulation, double lag = 0) {
    const View& view = simulation.scenario().settings().view;
    frame_.capture(simulation, view, !renderer_.particles().shares_buffer(), static_cast<float>(lag));
    renderer_.upload(frame_);
    renderer_.draw({Camera::of(view, *frame_.tables), view.color_max, {}}, size_, picture_);
    return picture_;
  }

  [[nodiscard]] const ParticleLayer& particles() const { return renderer_.particles(); }

 private:
  HeadlessContext context_;
  glm::ivec2 size_;
  Frame frame_;
  Renderer renderer_;
  gl::Target picture_;
};

}  // namespace throng
