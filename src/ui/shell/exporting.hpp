// Writes a USD stage or a point cache from the window. A second run replays the scene with its edits, beside
// the one on show.
#pragma once

#include <future>

#include "output/point_cache.hpp"
#include "ui/shell/workspace.hpp"

namespace throng::ui {

class Exporting {
 public:
  /// All that the second run needs in order to repeat the one on show.
  struct Replay {
    Scenario script;
    std::shared_ptr<const Snapshot> origin;  ///< null unless the run was resumed from it
  };

  explicit Exporting(BackendChoice backend) : backend_(std::move(backend)) {}
  Exporting(const Exporting&) = delete;
  Exporting& operator=(const Exporting&) = delete;
  ~Exporting() { cancel({}); }

  void open_dialog() { dialog_open_ = true; }
  /// Call it for each frame.
  void show(Workspace& workspace);
  /// Returns whether the writing has stopped within that time.
  bool cancel(std::chrono::seconds patience);
  /// Null unless it is writing.
  [[nodiscard]] Progress* progress() const { return writing_.valid() ? progress_.get() : nullptr; }

 private:
  void show_choices(const Workspace& workspace);

  BackendChoice backend_;
  bool dialog_open_ = false;
  std::string path_;
  PointCachePlan plan_;
  std::future<Replay> replay_;
  std::unique_ptr<Progress> progress_;
  std::future<Notice> writing_;
};

}  // namespace throng::ui
