// Loads the users' behaviours into the window, and again whenever one's file is saved.
#pragma once

#include "ui/shell/workspace.hpp"

namespace throng::ui {

class Behaviours {
 public:
  /// It watches the files of those that are loaded already.
  Behaviours(Workspace& workspace, BackendChoice backend);

  static bool is_behaviour_file(const fs::path& file);

  /// Compiles it on a thread of its own, while the run goes on.
  void load(const std::string& file);

  /// Call it before each frame. Returns whether a behaviour has been loaded.
  bool update();

  /// The file that is being compiled, or an empty string.
  [[nodiscard]] const std::string& compiling() const { return compiling_; }

 private:
  void take(const OwnBehaviour& behaviour);

  Workspace& workspace_;
  BackendChoice backend_;
  std::map<std::string, fs::file_time_type> watched_;  ///< with the last change that was noticed
  std::set<std::string> waiting_;
  std::string compiling_;
  std::future<const OwnBehaviour*> result_;
  Stopwatch since_look_;
};

}  // namespace throng::ui
