// Keeps a copy of unsaved work while the window is open, and finds the copies that a crash has left.
#pragma once

#include "base/stopwatch.hpp"
#include "ui/shell/workspace.hpp"

namespace throng::ui {

/// Where the window keeps its own files.
fs::path state_folder();

class Recovery {
 public:
  /// Looks for work that an earlier window left.
  explicit Recovery(Workspace& workspace);

  /// Call it for each frame. `saved_as` is the file that a save would go to, or empty.
  void keep(bool modified, const fs::path& saved_as);
  /// The same, without waiting for the next interval.
  void keep_now(bool modified, const fs::path& saved_as);
  /// Offers what was left. Returns true when the user takes it, and it starts to load.
  bool show_offer();
  /// On the way out, once the user has saved or discarded the work.
  void forget();

 private:
  Workspace& workspace_;
  fs::path own_;
  fs::path left_;
  std::string left_title_;
  bool offering_ = false;
  std::optional<std::pair<uint64_t, uint64_t>> kept_;  ///< scene and revision
  Stopwatch since_kept_;
};

}  // namespace throng::ui
