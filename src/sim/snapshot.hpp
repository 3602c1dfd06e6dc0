// All that affects a run's future, on the host and in a file.
#pragma once

#include "compile/scene_view.hpp"
#include "kernels/core/clock.hpp"
#include "runtime/host_particles.hpp"
#include "runtime/snapshot_parts.hpp"

namespace throng {

struct Snapshot {
  Scenario scenario;  ///< as edits and events have left it
  RunInvariants invariants{};
  Clock clock{};
  uint64_t events_done = 0;  ///< the events of all earlier steps have been applied
  HostParticles particles{};
  SnapshotParts parts{};
  std::vector<std::string> warnings{};
  std::vector<std::string> overrides{};  ///< those of the command line, which a resumed run need not repeat

  /// About what it takes in memory.
  [[nodiscard]] size_t bytes() const;

  /// With the behaviours that are loaded now. State whose layout has changed is zero.
  [[nodiscard]] Snapshot with_latest_behaviours() const;

  /// The file holds the scenario's plans and tables too. It is written atomically.
  void save(const fs::path& file) const;

  /// Whether the file begins as a snapshot does.
  static bool is_one(const fs::path& file);

  /// Throws InputError for a file that is damaged, newer or no snapshot.
  static Snapshot load(const fs::path& file) { return parse(read_file(file, SIZE_MAX), file); }
  static Snapshot parse(std::string_view bytes, const fs::path& file);
};

}  // namespace throng
