// What differs between the GPU and the CPU: memory, how a pass is launched, the scan, the sort and the sum over
// all pairs.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "kernels/backend/key_sort.hpp"
#include "kernels/backend/memory.hpp"
#include "kernels/backend/own_launch.hpp"
#include "kernels/backend/pass_handle.hpp"

namespace throng {

struct PairSum;

/// Milliseconds by the passes' labels.
using PassTimes = std::map<std::string, double>;

/// Memory that a script is given. It may outlive its back end.
struct Loan {
  std::byte* data = nullptr;
  /// Whether all work on it is queued in the GPU's default stream. Only then is it lent again at once.
  bool is_in_default_stream = true;
  /// On a GPU, it makes a cudaStream_t wait until the numbers are written.
  std::function<void(std::uintptr_t)> hold_up = {};
};

/// A processor that runs passes, and its memory.
class Backend : public Memory {
 public:
  /// The processor's name.
  [[nodiscard]] virtual std::string device() const = 0;

  /// Which GPU it is, or -1 for the CPU.
  [[nodiscard]] virtual int gpu() const { return -1; }
  /// A GPU's compute capability, such as 90.
  [[nodiscard]] virtual int architecture() const { return 0; }
  /// Its bytes are not cleared.
  virtual std::shared_ptr<Loan> lend(size_t bytes) = 0;
  /// A loan is written by the work that is queued so far. Call it before a script gets one on a GPU.
  virtual void seal_loans() {}
  /// On a GPU, later work waits for all that is queued in the default stream.
  virtual void follow_default_stream() {}

  /// What all later passes see.
  virtual void set_params(const SimParams& params) = 0;

  /// Exchanges `now` and `next` for all later passes. Until a second call, only those that MaySwap can run, and
  /// those in a `branch`.
  virtual void swap_states() = 0;

  /// Calls the pass for each index below `count`. A Launcher does this by the type of the pass.
  virtual void run(const PassHandle& handle, const void* pass, uint32_t count) = 0;

  virtual void run_own(const OwnLaunch& launch, uint32_t count) = 0;

  /// The exclusive prefix sum. Both arrays are aligned to 16 bytes.
  virtual void scan(const uint32_t* values, uint32_t* sums, uint32_t count) = 0;

  /// Equal keys keep their order. `label` names its timer.
  virtual void sort(const KeySort& job, const char* label) = 0;

  /// Fills `sum.sums`.
  virtual void sum_pairs(const PairSum& sum) = 0;
  /// Does `work` that many times. It may be recorded once and replayed until the params change, so
  /// it must be the same work in every call with this `kind`.
  virtual void repeat(uint32_t kind, uint64_t times, const std::function<void()>& work) = 0;
  /// Does `work`, whose passes are each too short to be worth a launch. A GPU may then round differently, so
  /// the scenario alone must decide whether to call this.
  virtual void run_together(const char* /*label*/, const std::function<void()>& work) { work(); }
  /// Does `work` if the word in the back end's memory is then set, and else `otherwise`. The host does not
  /// wait.
  virtual void branch(const uint32_t* condition, const std::function<void()>& work,
                      const std::function<void()>& otherwise) = 0;

  /// While `times` is set, each pass is waited for and its time added there.
  virtual void time_passes(PassTimes* times) = 0;
};

}  // namespace throng
