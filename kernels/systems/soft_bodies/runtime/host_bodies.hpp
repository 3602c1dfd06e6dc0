// The soft bodies' state on the host, and what an edit or a snapshot does with it.
#pragma once

#include "kernels/systems/soft_bodies/compile/topology.hpp"
#include "runtime/snapshot_parts.hpp"

namespace throng {

struct CompiledScene;

/// What a run has made of its SoftBodyTopology.
struct HostBodies {
  std::vector<VertexPosition> positions;
  std::vector<VertexVelocity> velocities;
  std::vector<uint32_t> torn;  ///< the links that have broken, in order
  std::vector<Pin> pins;
  std::vector<Pin> rings;
  std::vector<Strain> strains;      ///< by piece
  std::vector<uint32_t> first_ids;  ///< by piece
  std::vector<RigidState> rigid;

  /// Throws std::invalid_argument.
  static HostBodies from(const SnapshotParts& parts);
  void save(SnapshotParts& parts) const;
  [[nodiscard]] bool fits(const CompiledScene& scene) const;
  [[nodiscard]] uint64_t hash() const;
};

/// The state for `scene`. Bodies that keep their name and shape keep theirs, with their pins as they stood. New
/// ones take ids from `next_id` on. `earlier` is null at the start of a run.
HostBodies rearranged(const HostBodies& from, const SoftBodyTopology* earlier, const CompiledScene& scene,
                      uint32_t& next_id);

}  // namespace throng
