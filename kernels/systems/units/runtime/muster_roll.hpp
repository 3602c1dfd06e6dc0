// The units' state on the host, in a form that does not depend on the tables. Edits and snapshots go through
// it.
#pragma once

#include "kernels/systems/units/compile/army_tables.hpp"
#include "runtime/snapshot_parts.hpp"

namespace throng {

/// The state as the passes have it, for one ArmyTables.
struct ArmyState {
  std::vector<Unit> units;
  std::vector<Corner> corners;
  std::vector<OrderState> orders;
  std::vector<Arrow> arrows;
};

struct MusterRoll {
  /// An order that has been given, or whose condition has held.
  struct GivenOrder {
    uint64_t crowd;
    uint64_t key;
    OrderState state;
  };
  struct ShotArrow {
    Arrow arrow;
    uint32_t archer;
    uint32_t turn;  ///< in its quiver
    uint64_t unused;
  };

  MusterRoll() = default;
  MusterRoll(const ArmyTables& tables, const ArmyState& state);
  /// Throws std::invalid_argument if a part is of the wrong type.
  explicit MusterRoll(const SnapshotParts& parts);

  /// `new_indices` are those of its crowds in `tables`, or kNone. Orders that are gone leave their units
  /// holding.
  [[nodiscard]] ArmyState state_for(const ArmyTables& tables, const std::vector<uint32_t>& new_indices) const;
  void save(SnapshotParts& parts) const;
  /// Whether a run could have made it.
  [[nodiscard]] bool is_sound(size_t crowds) const;
  [[nodiscard]] uint64_t hash() const;

  std::vector<Unit> units;      ///< for each crowd, without their indices
  std::vector<Corner> corners;  ///< of each in turn
  std::vector<GivenOrder> orders;
  std::vector<ShotArrow> arrows;
};

}  // namespace throng
