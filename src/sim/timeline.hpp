// A run with a past: live edits are logged by step, and any earlier step can be returned to.
#pragma once

#include "sim/choose_backend.hpp"
#include "sim/simulation.hpp"

namespace throng {

class Timeline {
 public:
  struct Entry {
    uint64_t step;
    Edit edit;

    bool operator==(const Entry& other) const {
      return step == other.step && edit.path == other.edit.path && edit.value == other.edit.value;
    }
  };

  /// The log and the present step of one start.
  struct Branch {
    uint64_t start;
    uint64_t step;
    std::vector<Entry> log;
  };

  /// Checkpoints take at most `budget` bytes of the host's memory, beside the first.
  Timeline(const Scenario& scenario, BackendChoice backend, size_t budget = size_t{1} << 30U);
  /// Its past reaches back to the snapshot.
  Timeline(const Snapshot& snapshot, BackendChoice backend);

  /// Replays logged edits on the way. Stops where the run halts.
  void advance(uint64_t steps);

  /// Goes to the latest checkpoint that is not after `step`, unless the present is nearer.
  void rewind_towards(uint64_t step);

  /// At step 0, or if a run cannot take it, the edit changes the start. Otherwise the run branches
  /// here: what was logged for later is dropped. Throws InputError, and then changes nothing.
  void edit(const Edit& edit);

  /// What no step reads, so that it can change for the whole run at once.
  static bool is_outside_time(const Edit& edit);
  [[nodiscard]] Branch branch() const {
    return {starts_, simulation_->step(), {log_.begin(), log_.begin() + static_cast<std::ptrdiff_t>(applied_)}};
  }
  /// Takes that log in place of its own, and goes back to where the two part. Returns false, and does nothing,
  /// if the run has started anew since.
  bool switch_to(const Branch& branch);
  /// Starts again, with the edits made so far as starting values.
  void restart();

  /// Goes on from the last checkpoint on the CPU, after the GPU has failed.
  void move_to_cpu();

  /// The scenario with the logged edits as events. A run of it is this run.
  [[nodiscard]] Scenario script() const;

  [[nodiscard]] const Simulation& simulation() const { return *simulation_; }
  [[nodiscard]] const Scenario& start() const { return start_; }
  [[nodiscard]] const std::vector<Entry>& log() const { return log_; }
  [[nodiscard]] uint64_t first_step() const { return checkpoints_.front().snapshot.clock.step; }
  [[nodiscard]] uint64_t last_step() const { return start_.settings().step_at(start_.settings().duration); }
  /// The farthest that this branch has been run.
  [[nodiscard]] uint64_t horizon() const { return horizon_; }
  [[nodiscard]] size_t checkpoint_bytes() const;

 private:
  struct Checkpoint {
    Snapshot snapshot;
    size_t applied;
    size_t bytes;
  };

  void start_from(const Scenario& scenario);
  [[nodiscard]] Scenario with_edits_so_far() const;
  void replay_due();
  void keep_checkpoint();

  BackendChoice backend_;
  Scenario start_;
  std::unique_ptr<Simulation> simulation_;
  std::vector<Entry> log_;
  size_t applied_ = 0;  ///< entries of the log that the simulation has had
  std::vector<Checkpoint> checkpoints_;
  size_t budget_ = size_t{1} << 30U;
  uint64_t starts_ = 0;
  uint64_t horizon_ = 0;
  double work_ = 0;             ///< s of stepping since the last checkpoint
  double checkpoint_cost_ = 0;  ///< s
};

}  // namespace throng
