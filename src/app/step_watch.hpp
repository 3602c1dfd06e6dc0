// Lets Ctrl-C end a run in the middle of a very long step.
#pragma once

#include <condition_variable>
#include <thread>

#include "base/stopwatch.hpp"
#include "sim/simulation.hpp"

namespace throng {

/// A step cannot be stopped half way and leave a state to go on from. So a snapshot is taken before each step
/// that may be long, and if one outlasts an interrupt, a second thread completes the run's files from that.
class StepWatch {
 public:
  /// `give_up` is called on the second thread, while the first is kept inside `advance`. It must end the
  /// program.
  explicit StepWatch(std::function<void(const Snapshot&)> give_up);
  StepWatch(const StepWatch&) = delete;
  StepWatch& operator=(const StepWatch&) = delete;
  ~StepWatch();

  /// Takes up to `most` steps: as many as fit in about a tenth of a second, which keeps a GPU busy.
  void advance(Simulation& simulation, uint64_t most);

  /// Spent in steps, so far.
  [[nodiscard]] double seconds() const { return seconds_; }

 private:
  [[nodiscard]] bool needs_checkpoint(const Simulation& simulation, bool has_event) const;
  void hold(std::optional<Snapshot> checkpoint);
  void watch();

  std::function<void(const Snapshot&)> give_up_;
  uint64_t batch_ = 1;
  double seconds_ = 0;
  std::optional<double> step_seconds_;  ///< of the last batch
  double checkpoint_seconds_ = 0;       ///< what the last one took
  Stopwatch since_checkpoint_;

  std::mutex mutex_;  // guards the next two
  std::optional<Snapshot> checkpoint_;
  bool closing_ = false;
  std::condition_variable closed_;
  std::thread thread_;
};

}  // namespace throng
