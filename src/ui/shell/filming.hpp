// Recording from the window.
#pragma once

#include "output/exposure.hpp"
#include "output/recorder.hpp"
#include "ui/shell/overlay.hpp"
#include "ui/shell/workspace.hpp"

namespace throng::ui {

class Filming {
 public:
  /// `plan` fills the dialog at first.
  explicit Filming(const RecordingPlan& plan);

  void open_dialog() { dialog_open_ = true; }
  /// Call it for each frame.
  void show(Workspace& workspace);

  /// With `goes_on`, a resumed run adds to what its earlier legs have recorded there.
  void start(Workspace& workspace, const RecordingPlan& plan, bool goes_on = true);
  void stop(Workspace& workspace);
  /// Until a recording that has been stopped is whole.
  void wait() const;

  /// Records the frame that the renderer holds.
  void add_frame(Workspace& workspace, Renderer& renderer);

  [[nodiscard]] bool active() const { return recorder_ != nullptr; }
  [[nodiscard]] bool has_room() const { return !recorder_ || recorder_->has_room(); }
  [[nodiscard]] bool is_finishing() const { return finishing_.valid(); }
  [[nodiscard]] uint64_t frames() const { return frames_; }

 private:
  [[nodiscard]] RecordingPlan planned() const;

  bool dialog_open_ = false;
  bool from_start_ = false;
  std::string path_;
  glm::ivec2 size_;
  double fps_;
  uint64_t frames_ = 0;
  uint64_t first_due_ = 0;  ///< the step before which an earlier leg has recorded the frames
  std::unique_ptr<Recorder> recorder_;
  std::future<Notice> finishing_;
  gl::Target picture_;
  Exposure exposure_;
  FilmOverlay overlay_;
};

}  // namespace throng::ui
