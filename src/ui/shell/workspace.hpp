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

  /// The edits of one gesture are undone as one.
  void edit(const Edit& change);
  void end_gesture() { gesture_ += performing_ ? 0 : 1; }
  /// Plays the run, and makes all edits until the end one gesture.
  void begin_performance();
  void end_performance() { performing_ = false; }
  /// Whether the report shows every change that was asked for.
  [[nodiscard]] bool is_current() const { return report.changes_done == session.changes_asked(); }

  void set_speed(double speed);
  /// Watches the particle that the ray points at, or none.
  void pick(const Ray& ray);
  void watch(std::optional<uint32_t> id);
  /// Moves the camera with its keys, or with the particle that it follows.
  void aim_camera();
  void reset_camera();
  void set_camera_key();
  /// Lets the camera keep its place in metres, or its zoom.
  void place_camera(bool is_placed);
  /// Changes between the lit view and the plain one.
  void switch_style();
  /// The view with the camera as it now stands, less the values that are defaults.
  [[nodiscard]] Json view_to_save() const;

  void set_playing(bool playing);
  void step_once();

  [[nodiscard]] bool has_scene() const { return report.scene != nullptr; }
  [[nodiscard]] const SceneView& scene() const { return *report.scene; }
  [[nodiscard]] const Scenario& scenario() const { return report.scene->scenario; }
  [[nodiscard]] const Settings& settings() const { return scenario().settings(); }
  /// The level that the tools draw on. It is null in a scene without levels.
  [[nodiscard]] const DeckPlan* level() const;
  /// Whether that is the one which an item names.
  [[nodiscard]] bool is_at_hand(const std::string& name) const {
    return level() == nullptr || scenario().building()->decks_of(name).data() == level();
  }

  [[nodiscard]] uint64_t last_step() const { return report.last_step; }

  /// What the scenario itself says at `path` now, and what it said when it was opened.
  [[nodiscard]] Json given(const std::string& path) const;
  const Json& original(const std::string& path);
  /// With defaults filled in. `values` leaves out the crowds.
  [[nodiscard]] const Json& values() const { return values_; }
  const Json& crowd_values(size_t crowd);
  /// How each of the crowd's orders is expected to go.
  const std::vector<OrderSketch>& sketches(size_t crowd);
  /// Adds an event that changes nothing yet, and opens it as the cue in hand.
  void add_event();
  /// Crowds have other keys now.
  void forget_values() { crowd_values_.clear(); }

  /// `stem` without its dots, or the same with the lowest number that makes it new among `taken`.
  static std::string fresh_name(std::string stem, const std::vector<std::string>& taken);

  Session session;
  Report report;
  View view;
  Look look;
  glm::ivec2 picture_size{1};
  Subjects subjects;
  std::optional<Quality> chosen_quality;  ///< else it follows the machine
  double stamp = 0;                       ///< s; see Frame
  std::set<std::string> selected;         ///< crowds
  std::set<std::string> hidden;
  std::string cue;  ///< the path of the one that is being edited, if any
  bool following = false;
  bool on_keys = false;

 private:
  void set_view(const View& changed);
  [[nodiscard]] Shot shot() const;

  Json opened_;
  std::map<std::string, Json> originals_;  ///< by path, since finding a crowd by its name is slow among many
  Json values_;
  std::map<size_t, Json> crowd_values_;
  std::map<size_t, std::vector<OrderSketch>> sketches_;
  uint64_t gesture_ = 0;
  bool performing_ = false;
};

}  // namespace throng::ui
