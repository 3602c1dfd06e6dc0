// Recording from the window.
#pragma once

#include "output/recorder.hpp"
#include "ui/overlay.hpp"
#include "ui/workspace.hpp"

namespace throng::ui {

class Filming {
 public:
  /// `plan` fills the dialog at first.
  explicit Filming(const RecordingPlan& plan);

  void open_dialog() { dialog_open_ = true; }
  void show_dialog(Workspace& workspace);

  void start(Workspace& workspace, const RecordingPlan& plan);
  void stop(Workspace& workspace);

  /// Records the frame that the renderer holds.
  void add_frame(Workspace& workspace, Renderer& renderer);

  [[nodiscard]] bool active() const { return recorder_.has_value(); }
  [[nodiscard]] uint64_t frames() const { return frames_; }

 private:
  [[nodiscard]] RecordingPlan planned() const;

  bool dialog_open_ = false;
  bool from_start_ = false;
  std::string path_;
  glm::ivec2 size_;
  double fps_;
  uint64_t frames_ = 0;
  std::optional<Recorder> recorder_;
  gl::Target picture_;
  FilmOverlay overlay_;
};

}  // namespace throng::ui
