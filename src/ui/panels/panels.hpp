// The tabs of the side panel. Each lives in a file of its own.
#pragma once

#include "ui/shell/workspace.hpp"

namespace throng::ui {

/// Lists the crowds, and edits the selected ones side by side or together.
class CrowdsPanel {
 public:
  void show(Workspace& workspace);

 private:
  void show_list(Workspace& workspace);
  void show_row(Workspace& workspace, size_t crowd);
  void show_parameters(Workspace& workspace);

  std::string filter_;
  size_t anchor_ = 0;  ///< where a range selected with Shift starts
  bool together_ = false;
};

/// Shows one coefficient for every pair of crowds as a matrix, and edits the chosen pair.
class PairsPanel {
 public:
  void show(Workspace& workspace);

 private:
  void show_matrix(Workspace& workspace);
  void show_pair(Workspace& workspace) const;

  int coefficient_ = 0;
  std::pair<size_t, size_t> chosen_ = {0, 1};
};

/// The Plots tab. It keeps the history of the figures for which a Summary has only the present value.
class MeasuresPanel {
 public:
  /// Call it for each report, shown or not.
  void record(const Workspace& workspace);
  void show(const Workspace& workspace) const;

 private:
  void show_crowds(const Workspace& workspace) const;

  uint64_t scene_ = 0;
  std::vector<double> times_;
  std::map<std::string, std::vector<float>> series_;
};

/// The scene's own values, the world's, and the events.
class WorldPanel {
 public:
  void show(Workspace& workspace);

 private:
  std::string filter_;
};

/// How the scene is shown, and the camera.
class ViewPanel {
 public:
  void show(Workspace& workspace);

 private:
  std::string filter_;
};

/// In ms, smoothed over the last frames.
struct FrameTimes {
  double drawing = 0;
  double layout = 0;  ///< the part of `drawing` before OpenGL is given the interface
  double swap = 0;
};

void show_bodies(Workspace& workspace);
void show_places(Workspace& workspace);
void show_profile(const Workspace& workspace, FrameTimes frame);

}  // namespace throng::ui
