// What the panels share: the run, how it is shown, what is selected, and the history of edits.
#pragma once

#include <set>

#include "render/renderer.hpp"
#include "sim/session.hpp"

namespace throng::ui {

class Workspace {
 public:
  Workspace(const BackendChoice& backend, std::function<void()> wake) : session(backend, std::move(wake)) {}

  /// Takes over a newly published report.
  void adopt(Report latest);

  /// Sends an edit and remembers how to undo it. Edits of one path within one drag are undone as one.
  void edit(const Edit& change);
  void end_gesture() { gesture_open_ = false; }
  /// Edits sent to the session between these two are a performance in time, which is undone by going back to
  /// its start.
  void begin_performance();
  void end_performance();
  void undo() { step_history(undo_, redo_); }
  void redo() { step_history(redo_, undo_); }
  [[nodiscard]] bool can_undo() const { return !undo_.empty(); }
  [[nodiscard]] bool can_redo() const { return !redo_.empty(); }

  void set_speed(double speed);
  /// Watches the particle that the ray points at, or none.
  void pick(const Ray& ray);
  void watch(std::optional<uint32_t> id);
  /// Moves the camera with its keys, or with the particle that it follows.
  void aim_camera();
  void reset_camera();
  void set_camera_key();
  /// The view with the camera as it now stands, less the values that are defaults.
  [[nodiscard]] Json view_to_save() const;

  void set_playing(bool playing);
  void step_once();

  [[nodiscard]] bool has_scene() const { return report.tables != nullptr; }
  [[nodiscard]] const Tables& tables() const { return *report.tables; }
  [[nodiscard]] const Scenario& scenario() const { return report.tables->scenario; }
  [[nodiscard]] const Settings& settings() const { return scenario().settings(); }
  [[nodiscard]] uint64_t last_step() const;

  /// What the scenario itself says at `path` now, and what it said when it was opened.
  [[nodiscard]] Json given(const std::string& path) const;
  [[nodiscard]] Json original(const std::string& path) const;
  /// With defaults filled in. `values` leaves out the crowds.
  [[nodiscard]] const Json& values() const { return values_; }
  const Json& crowd_values(size_t crowd);

  /// `stem`, or the same with the lowest number that makes it new among `taken`.
  static std::string fresh_name(const std::string& stem, const std::vector<std::string>& taken);

  Session session;
  Report report;
  View view;
  Look look;
  std::set<std::string> selected;  ///< crowds
  std::set<std::string> hidden;
  bool following = false;
  bool on_keys = false;

 private:
  [[nodiscard]] Edit inverse_of(const Edit& change) const;
  struct Change {
    Edit edit;
    std::shared_ptr<Timeline::Branch> branch;  ///< in place of the edit; only the session's thread looks inside
  };
  using History =
      std::vector<std::pair<Change, Change>>;  ///< the change to make, and the one that takes it back

  void step_history(History& from, History& to);
  [[nodiscard]] Change note_branch();
  void set_view(const View& changed);
  [[nodiscard]] Shot shot() const;

  Json opened_;
  Json values_;
  std::map<size_t, Json> crowd_values_;
  History undo_;
  History redo_;
  Change performance_start_;
  bool gesture_open_ = false;
};

}  // namespace throng::ui
