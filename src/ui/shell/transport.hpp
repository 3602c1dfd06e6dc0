// The bar below the scene: play, the timeline, the speed, and the status line.
#pragma once

#include "ui/shell/filming.hpp"

namespace throng::ui {

/// How particles reach the screen, and why.
struct DrawingPath {
  std::string name;
  std::string reason;
};

void show_transport(Workspace& workspace, Filming& filming, const DrawingPath& path);

}  // namespace throng::ui
