// What the systems want done in each stage of a step, and how often.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "kernels/backend/backend.hpp"
#include "kernels/core/pass.hpp"
#include "kernels/neighbours/near_list.hpp"

namespace throng {

/// What a task needs in order to launch passes.
struct StepContext {
  Backend& backend;  ///< it has been given `params`
  const SimParams& params;
  uint32_t capacity;    ///< the most particles that there can be meanwhile
  uint64_t step = 0;    ///< for the stages between steps
  NearLists near = {};  ///< while they are in use
};

/// The tasks of a step. Within a stage, they run in the order in which they were added.
class Schedule {
 public:
  using Task = std::function<void(const StepContext&)>;

  /// For a stage of the substep. The task is recorded once and replayed, so it must always launch the same.
  void each_substep(Stage stage, Task task) { entries_.push_back({stage, 0, std::move(task)}); }
  /// For a stage between steps. The task is due at the multiples of `steps`.
  void every(uint64_t steps, Stage stage, Task task) { entries_.push_back({stage, steps, std::move(task)}); }

  /// Runs the stage's tasks that are due.
  void run(Stage stage, const StepContext& context) const {
    for (const Entry& entry : entries_) {
      if (entry.stage == stage && (entry.period == 0 || context.step % entry.period == 0)) {
        entry.task(context);
      }
    }
  }

  [[nodiscard]] bool has(Stage stage) const { return std::ranges::count(entries_, stage, &Entry::stage) > 0; }

  /// The first step after `step` at which a task between steps is due.
  [[nodiscard]] uint64_t next_due(uint64_t step) const {
    uint64_t next = UINT64_MAX;
    for (const Entry& entry : entries_) {
      if (entry.period > 0) {
        next = std::min(next, (step / entry.period + 1) * entry.period);
      }
    }
    return next;
  }

 private:
  /// A task, and when it is due.
  struct Entry {
    Stage stage;
    uint64_t period;  ///< steps; 0 in a stage of the substep
    Task task;
  };

  std::vector<Entry> entries_;
};

}  // namespace throng
