// The picture of the scene, with the camera's controls and the drawing tools.
#pragma once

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
};

}  // namespace throng::ui
