// Lets one thread watch and cancel the long work of another.
#pragma once

#include <atomic>
#include <functional>
#include <stdexcept>
#include <utility>

namespace throng {

/// Unwinds the watched work after another thread has called Progress::cancel.
struct Cancelled : std::runtime_error {
  Cancelled() : std::runtime_error("cancelled") {}
};

/// The stage and the share done of one job. It is found by thread, so deep code need not be handed it.
class Progress {
 public:
  /// Does `work`, whose reports go to this object.
  template <class Work>
  decltype(auto) watch(Work&& work) {
    struct Scope {
      Progress* outer;
      ~Scope() { current = outer; }
    } const scope{std::exchange(current, this)};
    return work();
  }

  /// Does nothing unless this thread is being watched. Throws Cancelled, so call it where the work can be
  /// dropped.
  static void report(const char* stage, double share) {
    if (current != nullptr) {
      current->stage_ = stage;
      current->share_ = share;
      if (current->cancelled_ || (current->listener && !current->listener(stage, share))) {
        throw Cancelled();
      }
    }
  }

  /// If it is set, the watched thread calls it with each report. It cancels the work by returning false.
  std::function<bool(const char* stage, double share)> listener;

  void cancel() { cancelled_ = true; }
  [[nodiscard]] const char* stage() const { return stage_; }
  [[nodiscard]] double share() const { return share_; }

 private:
  static inline thread_local Progress* current = nullptr;
  std::atomic<const char*> stage_ = "Reading";
  std::atomic<double> share_ = 0;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace throng
