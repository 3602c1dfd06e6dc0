// A timeline on a thread of its own. The window sends it edits and draws what it publishes.
#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <thread>

#include "base/progress.hpp"
#include "base/stopwatch.hpp"
#include "sim/frame.hpp"
#include "sim/takes.hpp"

namespace throng {

/// How the run stood when a frame was published.
struct Report {
  std::shared_ptr<const SceneView> scene;  ///< null until a scene has been opened
  std::optional<Scenario> start;
  Summary summary;
  double time = 0;            ///< s, of the frame, which may lie a little before the step
  uint64_t scene_number = 0;  ///< counts the scenes opened
  uint64_t revision = 0;      ///< counts the edits made to this one
  uint64_t first_step = 0;
  uint64_t horizon = 0;
  std::vector<uint64_t> edit_steps;
  uint32_t count = 0;
  bool on_gpu = false;
  bool for_film = false;   ///< the frame is the next of a recording
  bool ends_frame = true;  ///< with motion blur, whether it is that frame's last exposure
  double ms_per_step = 0;
  size_t checkpoint_bytes = 0;
  PassTimes passes;  ///< ms a step, while profiling
  std::string device;
  std::optional<uint64_t> hash;  ///< once the run has ended
  std::optional<ParticleDetails> watched;
  std::optional<uint64_t> sought;  ///< the step that the run is on its way to
  uint64_t last_step = 0;
  uint64_t changes_done = 0;  ///< see Session::changes_asked
  bool can_undo = false;
  bool can_redo = false;
  std::vector<std::string> takes;
  size_t take = 0;
};

/// What the window wants of the run.
struct Controls {
  bool playing = false;
  bool via_host = false;
  bool profiling = false;
  double film_interval = 0;         ///< simulated seconds between recorded frames; 0 if not recording
  std::optional<uint32_t> watched;  ///< a particle's id
  View view;
};

/// A message for the user. An error stays on screen until it is dismissed.
struct Notice {
  std::string text;
  bool is_error = false;
  std::string subject = {};  ///< if it has one, it takes the place of earlier notices on the same
  bool stays = false;        ///< until it is dismissed, as an error does
};

/// The future's value, once. Nothing while it is not ready, or if its task failed.
template <class T>
std::optional<T> answer(std::future<T>& future) {
  try {
    return future.valid() && future.wait_for(std::chrono::seconds(0)) == std::future_status::ready
               ? std::optional<T>(future.get())
               : std::nullopt;
  } catch (const std::future_error&) {
    return std::nullopt;
  }
}

/// Keeps the window responsive: it queues work for the simulation's thread, and hands frames back.
class Session {
 public:
  using Task = std::function<void(Timeline&)>;

  /// `wake` is called, from any thread, when there is news.
  Session(BackendChoice backend, std::function<void()> wake);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  /// Loads beside the open scene, which stays if that fails or is cancelled.
  void open(std::function<Timeline(const BackendChoice&)> make);
  void cancel_open();
  /// Null unless a scene is loading.
  [[nodiscard]] std::shared_ptr<Progress> opening() const;

  /// Edits, tasks and seeks happen in order, to the scene last received or not at all. What they throw becomes
  /// a notice. Edits in a row with one `gesture` are undone as one.
  void edit(const Edit& edit, uint64_t gesture = 0);
  /// These pause the run and go back to the moment before the change, or to that of the undoing.
  void undo() { step_history(&Takes::Take::undo, &Takes::Take::redo); }
  void redo() { step_history(&Takes::Take::redo, &Takes::Take::undo); }
  /// A copy of the present take, or with a file that scenario.
  void add_take(const fs::path& file = {});
  void switch_take(size_t index);
  void rename_take(const std::string& name);
  void remove_take();
  /// For tasks.
  [[nodiscard]] Takes& takes() { return takes_; }
  void post(Task task);
  /// A task with a result. `answer` reads it.
  template <class Question>
  auto ask(const Question& question) {
    const auto reply = std::make_shared<std::promise<std::invoke_result_t<Question, const Timeline&>>>();
    post([question, reply](const Timeline& timeline) { reply->set_value(question(timeline)); });
    return reply->get_future();
  }
  void seek(uint64_t step);
  void cancel_seek();
  void restart();
  /// The number of edits, restarts and undoings asked for.
  [[nodiscard]] uint64_t changes_asked() const { return changes_asked_; }
  /// For tasks: the number of edits made to the open scene.
  [[nodiscard]] uint64_t revision() const { return revision_; }
  /// Whether everything asked for has been done and published.
  [[nodiscard]] bool caught_up() const;

  [[nodiscard]] Controls controls() const;
  void control(const std::function<void(Controls&)>& change);

  /// Hands over the frame published since the last call, if there is one.
  bool receive(const std::function<void(const Frame&, Report)>& take);

  void notify(Notice notice);
  std::vector<Notice> take_notices();

 private:
  /// A task that waits for the simulation's thread, and the scene that it was meant for.
  struct Job {
    std::string key;  ///< a later job with the same key, if it has one, makes this one pointless
    Task task;
    uint64_t change = 0;  ///< its number, if it is one
    uint64_t scene_number = 0;
  };
  using History = Takes::History Takes::Take::*;

  void queue(Job job);
  void step_history(History from_member, History to_member);
  void change_takes(bool is_edit, std::function<std::optional<uint64_t>(Timeline&, uint64_t step)> change);
  void remember(Timeline::Branch before);
  void adopt(Timeline timeline);
  void work();
  void do_jobs(std::deque<Job>& jobs);
  /// Returns the seconds for which there is nothing to do.
  double play(const Controls& controls);
  void film(const Controls& controls);
  void take_steps(uint64_t most, const Controls& controls);
  void publish(const Controls& controls, bool for_film, double lag);
  void attempt(const std::function<void()>& action);

  BackendChoice backend_;
  std::function<void()> wake_;

  mutable std::mutex mutex_;  // guards the next group
  std::condition_variable changed_;
  Controls controls_;
  std::deque<Job> jobs_;
  std::vector<Notice> notices_;
  std::optional<Timeline> loaded_;
  std::shared_ptr<Progress> opening_;
  bool fresh_ = false;  ///< the frame and the report are the window's until it has received them
  bool stale_ = false;  ///< the run has moved on from what was published
  bool nudged_ = false;
  bool quitting_ = false;
  uint64_t received_scene_ = 0;

  uint64_t changes_asked_ = 0;  // the window's thread's own

  Frame frame_;
  Report report_;

  // The simulation thread's own.
  std::optional<Timeline> timeline_;
  std::optional<uint64_t> sought_;
  std::optional<FrameClock> film_clock_;
  size_t exposure_ = 0;  ///< of the frame that is due
  uint64_t scene_number_ = 0;
  uint64_t published_scene_ = 0;
  uint64_t revision_ = 0;
  uint64_t changes_done_ = 0;
  Takes takes_;
  std::optional<uint64_t> gesture_;  ///< that of the last change
  Stopwatch since_play_;
  double owed_steps_ = 0;
  double step_seconds_ = 1;
  PassTimes passes_;
  Stopwatch since_profile_;

  std::vector<std::future<void>> loaders_;
  std::thread thread_;
};

}  // namespace throng
