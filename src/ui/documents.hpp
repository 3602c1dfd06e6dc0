// Opening and saving, with care for unsaved work.
#pragma once

#include "ui/file_chooser.hpp"
#include "ui/workspace.hpp"

namespace throng::ui {

class Documents {
 public:
  explicit Documents(Workspace& workspace);

  /// A scenario, a snapshot or a shipped scene's name. Asks first if that would lose work.
  void open(const std::string& name);
  void open_empty();
  void choose_and_open();
  void save();
  void save_as();
  void save_snapshot();

  /// Does `action` at once, or after asking what to do with unsaved work.
  void guard(std::function<void()> action);

  /// Call it for each frame.
  void show();

  [[nodiscard]] bool modified() const { return workspace_.report.revision != saved_revision_; }
  [[nodiscard]] const fs::path& file() const { return file_; }
  [[nodiscard]] const std::vector<std::string>& recent() const { return recent_; }

 private:
  void write(const fs::path& file);
  void remember(const fs::path& file);
  void follow_session();
  void show_question();

  Workspace& workspace_;
  FileChooser chooser_;
  fs::path file_;  ///< empty for a scene that has no file of its own
  uint64_t scene_ = 0;
  uint64_t saved_revision_ = 0;
  std::vector<std::string> recent_;
  std::function<void()> postponed_;  ///< until the question has been answered and any save is done
  bool asking_ = false;
  std::future<std::pair<fs::path, uint64_t>> saving_;
};

}  // namespace throng::ui
