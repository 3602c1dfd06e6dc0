// Opening and saving, with care for unsaved work.
#pragma once

#include "ui/shell/behaviours.hpp"
#include "ui/shell/importing.hpp"
#include "ui/shell/recovery.hpp"
#include "ui/shell/workspace.hpp"
#include "ui/widgets/file_chooser.hpp"

namespace throng::ui {

class Documents {
 public:
  Documents(Workspace& workspace, Behaviours& behaviours);

  /// A scenario, a snapshot, a plan or a shipped scene's name. Asks first if that would lose work. A mesh or a
  /// file of trajectories is added instead.
  void open(const std::string& name);
  /// Starts a scene that fits it, without asking.
  void open_plan(const fs::path& plan, const std::vector<Edit>& overrides);
  /// A model, a map, or a drawing for each storey. Without files, it asks for one.
  void import_building(const std::vector<fs::path>& files);
  [[nodiscard]] bool is_reading_building() const { return importing_.is_reading(); }
  /// Its size is in m, and its duration in s.
  void open_empty(glm::ivec2 size, int duration);
  void choose_take();
  void choose_and_open();
  void choose_behaviour();
  void save();
  void save_as();
  void save_snapshot();

  /// Does `action` at once, or after asking what to do with unsaved work.
  void guard(std::function<void()> action);

  /// Call it for each frame.
  void show();
  /// Offers to reload, if `changed_on_disk`.
  void show_change_on_disk();
  /// On the way out, once `guard` has let it through.
  void close() { recovery_.forget(); }
  /// On the way out with no time to ask: unsaved work is offered at the next start.
  void abandon() { recovery_.keep_now(modified(), file_); }

  [[nodiscard]] bool modified() const {
    return workspace_.report.revision != saved_revision_ || !workspace_.is_current();
  }
  [[nodiscard]] std::string title() const;
  [[nodiscard]] bool changed_on_disk() const { return changed_on_disk_; }
  [[nodiscard]] const fs::path& file() const { return file_; }
  [[nodiscard]] const std::vector<std::string>& recent() const { return recent_; }

 private:
  void write(const fs::path& file);
  void remember(const fs::path& file);
  void follow_session();
  void introduce_plan();
  void show_question();
  void ask_about_behaviour();
  /// Whether the file, or one that it names, was written since the last look.
  bool look_for_changes();

  Workspace& workspace_;
  Behaviours& behaviours_;
  FileChooser chooser_;
  Importing importing_;
  Recovery recovery_{workspace_};
  bool recovering_ = false;
  std::string offered_behaviour_;  ///< a file that was dropped or opened, until the user has agreed to run it
  std::future<Edit> mesh_;
  std::map<fs::path, fs::file_time_type> known_changes_;
  bool changed_on_disk_ = false;
  Stopwatch since_look_;
  fs::path file_;  ///< empty for a scene that has no file of its own
  uint64_t scene_ = 0;
  uint64_t saved_revision_ = 0;
  std::vector<std::string> recent_;
  std::function<void()> postponed_;  ///< until the question has been answered and any save is done
  bool asking_ = false;
  std::future<std::pair<fs::path, uint64_t>> saving_;
};

}  // namespace throng::ui
