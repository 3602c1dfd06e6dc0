// The bar below the scene: play, the timeline, the speed, the takes and cues, and the status line.
#pragma once

#include "ui/shell/cue_track.hpp"
#include "ui/shell/filming.hpp"

namespace throng::ui {

/// How particles reach the screen, and why.
struct DrawingPath {
  std::string name;
  std::string reason;
};

void show_transport(Workspace& workspace, Filming& filming, CueTrack& cues, const DrawingPath& path);

}  // namespace throng::ui
