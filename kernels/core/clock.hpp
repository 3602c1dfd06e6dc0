// A run's progress and each crowd's totals, as the device keeps them.
#pragma once

#include "kernels/core/atomics.hpp"

namespace throng {

/// Why a run has stopped before its time.
enum class Halt : uint8_t { none, emptied, stalled, failed };

/// The run's progress. It lives on the device, so that many steps need no word from the host.
struct Clock {
  /// In `fault`, it ranks a particle above the neighbours that it has spoilt.
  static constexpr uint32_t kFaultBeganHere = 1U << 31U;
  /// The clock may be left behind by so many quick substeps, which spares a GPU a launch after each.
  static constexpr uint32_t kMostLate = 4;
  uint64_t step = 0;
  uint32_t substep = 0;
  uint32_t count = 0;    ///< particles in `now`
  uint32_t written = 0;  ///< particles in `next`
  uint32_t next_id = 0;
  uint32_t to_come = 0;  ///< particles that sources have yet to release
  uint32_t fault = 0;    ///< 1 + the id of a particle that went non-finite, or 0
  /// For each substep that is yet to be counted: those who have left, and whom no line will count any more.
  uint32_t gone[kMostLate + 1] = {};  // NOLINT(modernize-avoid-c-arrays): std::array is not device code
  float drift = 0;                    ///< m that any particle may have moved since the last sort
  uint32_t longest_move = 0;          ///< the bits of a float: m in any of those, if that is more than usual
  bool decides = false;               ///< whether walkers decide in this substep
  bool is_in_next = false;  ///< the positions and velocities are in `next`, between two quick substeps
  bool any_left = false;
  Halt halt = Halt::none;   ///< once set, passes leave the state alone
  uint8_t halts_after = 0;  ///< so many of the substeps that are yet to be counted, or 0

  /// Whether a substep may run that comes `late` after the last one counted.
  [[nodiscard]] THRONG_HD bool lets_run(uint32_t late) {
    const uint32_t last = shared_load(halts_after);  // this substep may be setting it, to `late` + 1
    return halt == Halt::none && (last == 0 || last > late);
  }
  THRONG_HD void halt_after(uint32_t late) { shared_store(halts_after, static_cast<uint8_t>(late + 1)); }
};

/// A crowd's running totals.
struct Ledger {
  uint32_t spawned = 0;
  uint32_t exited = 0;
  uint32_t last_exit_step = 0;
  uint32_t peak_load = 0;  ///< N
  uint32_t next_site = 0;  ///< of a source; of any other crowd, how many were left out for want of room
  uint32_t reached = 0;    ///< by a beacon
  double owed = 0;         ///< particles due from its source and not yet released
  uint32_t added = 0;      ///< by a script, beside those spawned
  uint32_t removed = 0;    ///< by a script

  /// Those in the scene, the dead included.
  [[nodiscard]] THRONG_HD uint32_t present() const { return spawned + added - exited - removed; }
};

}  // namespace throng
