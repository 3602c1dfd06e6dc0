// Rigid bodies and the collisions between bodies in a run: their arrays on the back end, and their passes.
#pragma once

#include "kernels/systems/soft_bodies/rigid_touches.hpp"
#include "runtime/system_runtime.hpp"

namespace throng {

class CollisionSolver {
 public:
  explicit CollisionSolver(Backend& backend) : backend_(backend) {}

  static size_t bytes_needed(const CompiledScene& scene);
  static bool fits(const CompiledScene& scene, const SnapshotParts& parts);

  [[nodiscard]] bool is_used() const { return all_.leaves > 0; }

  /// For a new topology, or a snapshot. No pair is near after it.
  void install(const CompiledScene& scene, const std::vector<RigidState>& states);
  /// After any edit.
  void take_values(const CompiledScene& scene, const CompiledScene* earlier);
  void reserve(uint32_t capacity, const SimParams& params);
  /// Makes the tree and the list anew, between steps.
  void renew(const SimParams& params) const;

  /// Once a substep, after ListTouches.
  void list_touches(const StepContext& context) const;
  /// Before StepSprings, which it gives `forces`.
  void press(const SimParams& params, uint32_t spring_substep, Vec3* forces, bool has_bending) const;
  /// After the vertices have moved.
  void follow(const SimParams& params, uint32_t spring_substep) const;
  /// Once a substep, after the densities.
  void wet(const StepContext& context) const;

  void save(SnapshotParts& parts) const;
  /// After `install`.
  void restore(const SnapshotParts& parts);
  [[nodiscard]] std::vector<RigidState> rigid_states() const { return states_.read(); }
  [[nodiscard]] bool has_overflowed() const {
    return is_used() && books_.read().front().grace.has_overflowed != 0;
  }

 private:
  void list(const SimParams& params, const Vertices& state) const;

  Backend& backend_;
  Collisions all_;
  Table<BodyRow> bodies_{backend_};
  Array<ElementRow> elements_{backend_};
  Array<Vec3> insets_{backend_};
  Table<RigidShape> shapes_{backend_};
  Array<RigidState> states_{backend_};
  Array<RigidLoad> rigid_loads_{backend_};
  Array<VertexLoad> vertex_loads_{backend_};
  Array<Core> cores_{backend_};
  Array<Anchor> anchors_{backend_};
  Array<TreeNode> nodes_{backend_};
  Array<uint32_t> arrivals_{backend_};
  Array<uint64_t> keys_{backend_};     ///< before the sort, and then after it
  Array<uint32_t> indices_{backend_};  ///< likewise
  Array<ListState> books_{backend_};
  Array<Collision> lists_{backend_};
  Array<uint32_t> heads_{backend_};
  Array<TreeTouches> tree_touches_{backend_};
};

}  // namespace throng
