// The picture of the scene, with the camera's controls and the drawing tools.
#pragma once

#include "ui/shell/quality_governor.hpp"
#include "ui/tools/tools.hpp"

namespace throng::ui {

class Viewport {
 public:
  /// Fills the current window.
  void show(Workspace& workspace, Renderer& renderer);

  /// Says that the renderer has a new frame.
  void invalidate() { drawn_.reset(); }

  Tools tools;

 private:
  gl::Target picture_;
  std::optional<Look> drawn_;
  glm::ivec2 drawn_size_{0};
  QualityGovernor governor_;
};

}  // namespace throng::ui
