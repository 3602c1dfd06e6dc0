// The whole of the window's contents.
#pragma once

#include "ui/panels/panels.hpp"
#include "ui/shell/exporting.hpp"
#include "ui/shell/gallery.hpp"
#include "ui/shell/studying.hpp"
#include "ui/shell/transport.hpp"
#include "ui/shell/viewport.hpp"

namespace throng::ui {

/// What the command line asks of the window at its start.
struct Launch {
  BackendChoice backend;
  bool interop = true;
  bool playing = true;
  RecordingPlan recording;  ///< starts with the first scene, if it names a file or a folder
};

/// Needs a current OpenGL context and an ImGui context, for as long as it lives.
class Interface {
 public:
  Interface(const Launch& launch, std::function<void()> wake);
  Interface(const Interface&) = delete;
  Interface& operator=(const Interface&) = delete;
  ~Interface() { filming_.stop(workspace); }

  /// Takes what the run has published, and records it if that is due. It must be called while the
  /// window is minimised too. Returns whether there was anything.
  bool receive();
  [[nodiscard]] bool is_recording() const { return filming_.active(); }
  /// For encoders, a building's reader or a study. Nothing wakes the window when they are done.
  [[nodiscard]] bool is_waiting() const {
    return !filming_.has_room() || documents_.is_reading_building() || studying_.is_active();
  }

  /// Between ImGui::NewFrame and ImGui::Render.
  void show(FrameTimes frame);

  /// GLFW's codes.
  void press(int key, int modifiers);
  /// Several plans are a building's storeys, in the order of their names.
  void drop(std::vector<fs::path> files);
  void open_plan(const fs::path& plan, const std::vector<Edit>& edits) { documents_.open_plan(plan, edits); }
  void ask_to_quit();
  /// For quitting without asking: completes a recording, and keeps unsaved work for the next start. Returns
  /// false if a run is still in a long step, which the destructor would wait for.
  bool interrupt();

  [[nodiscard]] bool quitting() const { return quitting_; }
  [[nodiscard]] std::string title() const;
  /// For scripts that drive the window.
  [[nodiscard]] Json describe() const;

  Workspace workspace;

 private:
  /// One action, from which its menu item, its shortcut and its line in the help all follow.
  struct Command {
    const char* menu;
    const char* label;
    const char* shortcut;
    int key;
    int modifiers;
    std::function<void()> action;
    std::function<bool()> enabled = nullptr;
  };
  /// A notice on screen, with its age so that remarks can expire.
  struct Toast {
    Notice notice;
    Stopwatch age;
  };

  std::vector<Command> make_commands();
  void show_menus();
  void show_side_panel(FrameTimes frame);
  void show_toasts(Vec2 corner, float width);
  void show_work();
  void show_help();
  [[nodiscard]] DrawingPath drawing_path() const;

  Launch launch_;
  std::string reason_for_cpu_;
  Renderer renderer_;
  Behaviours behaviours_{workspace, launch_.backend};
  Documents documents_{workspace, behaviours_};
  Filming filming_;
  Exporting exporting_{launch_.backend};
  Studying studying_{launch_.backend};
  Viewport viewport_;
  CueTrack cues_;
  Gallery gallery_;
  CrowdsPanel crowds_;
  PairsPanel pairs_;
  WorldPanel world_;
  ViewPanel view_;
  MeasuresPanel measures_;
  std::vector<Command> commands_ = make_commands();
  std::vector<Toast> toasts_;
  Stopwatch since_idle_;
  Stopwatch since_frame_;
  float panel_ems_ = 27;
  bool panel_shown_ = true;
  bool help_open_ = false;
  bool quitting_ = false;
};

}  // namespace throng::ui
