// A run with a past: live edits are logged by step, and any earlier step can be returned to.
#pragma once

#include "sim/choose_backend.hpp"
#include "sim/simulation.hpp"

namespace throng {

class Timeline {
 public:
  /// A live edit, and the step at which a replay must make it again.
  struct Entry {
    uint64_t step;
    Edit edit;

    bool operator==(const Entry& other) const {
      return step == other.step && edit.path == other.edit.path && edit.value == other.edit.value;
    }
  };

  /// All that it takes to come back to a run as it stood.
  struct Branch {
    Scenario start;
    std::shared_ptr<const Snapshot> origin;  ///< null unless the run was resumed from it
    uint64_t start_number;                   ///< the same while the checkpoints hold
    std::vector<Entry> log;
    uint64_t step;

    /// The scenario with the logged edits as events. A run of it is this run.
    [[nodiscard]] Scenario script() const;
  };

  /// 1 GiB, or a quarter of the usable memory if that is less.
  static size_t usual_budget();

  /// Checkpoints take at most `budget` bytes of the host's memory, beside the first.
  Timeline(const Scenario& scenario, BackendChoice backend, size_t budget = usual_budget());
  /// Its past reaches back to the snapshot.
  Timeline(const Snapshot& snapshot, BackendChoice backend);

  /// Replays logged edits on the way. Stops where the run halts.
  void advance(uint64_t steps);

  /// Keeps what that view's pictures need. Returns the step to run ahead to, if it has gone back to draw
  /// trails.
  std::optional<uint64_t> watch(const View& view);

  /// Adds the present state to the checkpoints, unless a later one is there. `advance` does so as often as is
  /// cheap.
  void keep_checkpoint();

  /// Goes to the latest checkpoint that is not after `step`, unless the present is nearer.
  void rewind_towards(uint64_t step);

  /// A change to a cue, which is an event or an order, redoes the run from the cue's time and keeps the log. At
  /// step 0, or if it `starts_again`, any other edit changes the start. Otherwise the run branches here: what
  /// was logged for later is dropped. Throws InputError, and then changes nothing. Returns the step to run
  /// ahead to, if the past must be worked out again.
  std::optional<uint64_t> edit(const Edit& edit);

  /// Whether a run cannot go on through this edit. The edits logged so far then become events at their times.
  [[nodiscard]] bool starts_again(const Edit& edit) const;
  [[nodiscard]] bool is_cue(const Edit& edit) const;
  /// What changes for the whole run at once.
  static bool is_outside_time(const Edit& edit);
  [[nodiscard]] Branch branch() const { return {start_, origin_, start_number_, log_, simulation_->step()}; }
  /// Of another scenario, at the present step.
  [[nodiscard]] Branch branch_for(const Scenario& scenario) {
    return {scenario, nullptr, ++starts_, {}, simulation_->step()};
  }
  /// Goes back to where that branch parts from its own, and returns the step to run ahead to. Where the two
  /// differ only outside time, it stays and returns nothing.
  std::optional<uint64_t> switch_to(const Branch& branch);
  /// Starts again, with the edits made so far as starting values.
  void restart();

  /// Goes on with the behaviours that are loaded now, and replays the past with them too. Throws InputError,
  /// and then changes nothing.
  void reload_behaviours();

  /// Goes on from the last checkpoint on the CPU, after the GPU has failed.
  void move_to_cpu();

  [[nodiscard]] Scenario script() const { return branch().script(); }
  [[nodiscard]] Snapshot snapshot() const;

  [[nodiscard]] const Simulation& simulation() const { return *simulation_; }
  [[nodiscard]] const Scenario& start() const { return start_; }
  /// Null unless the run was resumed from it.
  [[nodiscard]] const std::shared_ptr<const Snapshot>& origin() const { return origin_; }
  [[nodiscard]] const std::vector<Entry>& log() const { return log_; }
  /// Whether edits are logged for later than now, as after a rewind.
  [[nodiscard]] bool has_edits_ahead() const { return applied_ < log_.size(); }
  [[nodiscard]] uint64_t first_step() const { return checkpoints_.front().snapshot.clock.step; }
  [[nodiscard]] uint64_t last_step() const;
  /// The farthest that this branch has been run.
  [[nodiscard]] uint64_t horizon() const { return horizon_; }
  [[nodiscard]] size_t checkpoint_bytes() const;

 private:
  /// A state to rewind to. `applied` counts the entries of the log that it has had.
  struct Checkpoint {
    Snapshot snapshot;
    size_t applied;
    size_t bytes;
    double trails;  ///< s, of those that it holds
  };

  void start_from(const Scenario& scenario);
  void begin_again(const Scenario& scenario, std::shared_ptr<const Snapshot> origin);
  [[nodiscard]] Scenario with_edits_so_far() const;
  [[nodiscard]] std::optional<Branch> with_cue(const Edit& edit) const;
  [[nodiscard]] std::optional<uint64_t> step_where_it_parts(const Branch& branch) const;
  void keep_past(const Scenario& start, uint64_t until);
  void restore(const Snapshot& snapshot);
  void replay_due();

  BackendChoice backend_;
  Scenario start_;
  std::shared_ptr<const Snapshot> origin_;
  std::unique_ptr<Simulation> simulation_;
  std::vector<Entry> log_;
  size_t applied_ = 0;  ///< entries of the log that the simulation has had
  std::vector<Checkpoint> checkpoints_;
  size_t budget_ = usual_budget();
  uint64_t starts_ = 0;
  uint64_t start_number_ = 0;
  uint64_t horizon_ = 0;
  double work_ = 0;             ///< s of stepping since the last checkpoint
  double checkpoint_cost_ = 0;  ///< s
};

}  // namespace throng
