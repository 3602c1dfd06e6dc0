// Runs a study from the window, beside the run on show, and writes its report.
#pragma once

#include <future>

#include "study/study.hpp"
#include "ui/shell/workspace.hpp"
#include "ui/widgets/file_chooser.hpp"

namespace throng::ui {

class Studying {
 public:
  explicit Studying(BackendChoice backend) : backend_(std::move(backend)) {}
  Studying(const Studying&) = delete;
  Studying& operator=(const Studying&) = delete;
  ~Studying() { cancel({}); }

  void open_dialog() { dialog_open_ = true; }
  /// Call it for each frame.
  void show(Workspace& workspace);
  /// Returns whether it has stopped within that time. The runs that have ended stay for the next start.
  bool cancel(std::chrono::seconds patience);
  [[nodiscard]] bool is_active() const { return running_.valid(); }
  /// A bar with a button that cancels.
  void show_progress();

 private:
  /// What the study's thread and the window tell each other.
  struct Watch {
    std::mutex mutex;
    std::string stage = "Starting the study";
    double share = 0;
    bool is_cancelled = false;
  };

  void show_choices(const Workspace& workspace);
  void start(std::function<study::Study()> make);

  BackendChoice backend_;
  bool dialog_open_ = false;
  bool is_of_file_ = false;
  std::string file_;
  std::string folder_;
  double seeds_ = 10;
  bool settles_ = false;
  FileChooser chooser_;
  std::future<Scenario> script_;
  std::shared_ptr<Watch> watch_;
  std::future<Notice> running_;
};

}  // namespace throng::ui
