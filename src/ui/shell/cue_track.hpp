// The track under the timeline, on which orders, events and camera keys are dragged, edited and deleted.
#pragma once

#include "ui/shell/workspace.hpp"

namespace throng::ui {

class CueTrack {
 public:
  static float height();

  /// At the cursor, as wide as the timeline above it. `seconds` is the time at its right end.
  void show(Workspace& workspace, float width, double seconds);
  /// The cue in hand, in a plate whose lower left corner is at that point.
  static void show_editor(Workspace& workspace, glm::vec2 corner);

 private:
  struct Cue {
    std::string path;
    double at;  ///< s
    std::string label;
    std::string help;
    uint32_t color;
    bool is_faint;                     ///< an order of a unit that is not selected
    std::optional<double> until = {};  ///< s; the end of a ramp, or when an order that waited was given
  };

  static std::vector<Cue> cues_of(const Workspace& workspace);
  void handle(Workspace& workspace, const Cue* pointed, double seconds_per_pixel, double seconds);

  std::string held_;  ///< the path of the cue that is being dragged
  double held_at_ = 0;
  double dragged_to_ = 0;
};

}  // namespace throng::ui
