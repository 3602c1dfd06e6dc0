// Takes pictures of a run with no window.
#pragma once

#include "output/png.hpp"
#include "render/direct_splats.hpp"
#include "render/headless.hpp"
#include "render/renderer.hpp"
#include "ui/shell/overlay.hpp"

namespace throng {

class Studio {
 public:
  Studio(glm::ivec2 size, bool share_buffer) : size_(size), renderer_(share_buffer) {}

  /// A frame of the film, with its motion blur.
  Pixels film(const Simulation& simulation, double lag);

  /// Draws the run as its scenario's `view` says, as it was `lag` seconds ago, and waits for the picture.
  void draw(const Simulation& simulation, double lag = 0, double exposure = 0);
  [[nodiscard]] Pixels read() const { return splats_ ? splats_->read() : picture_.read(); }

  [[nodiscard]] const Renderer& renderer() const { return renderer_; }

 private:
  HeadlessContext context_;
  glm::ivec2 size_;
  Frame frame_;
  Renderer renderer_;
  gl::Target picture_;
  std::optional<DirectSplats> splats_;  ///< while they make the picture
  ui::FilmOverlay overlay_;
};

}  // namespace throng
