// What collisions between bodies, and rigid bodies, need to have compiled.
#pragma once

#include "kernels/systems/soft_bodies/compile/topology.hpp"

namespace throng {

class Problems;

/// Whether a body is rigid, or meets other bodies or people who stand in a 3D world.
bool any_collide(const Settings& settings);

std::vector<ElementRow> rows_of_elements(const SoftBodyTopology& topology);

/// In m²/kg, among the rigid bodies that move and touch particles.
double most_area_to_mass(const Settings& settings, const SoftBodyTopology& topology);

/// It is empty if no body collides.
struct CollisionTables {
  CollisionTables() = default;
  /// Makes the parts of rigid bodies rigid.
  CollisionTables(const Settings& settings, const SoftBodyTopology& topology, std::vector<Part>& parts,
                  Problems& problems);

  /// In s: the longest spring substep with which no skin gives way to the weights and the pulls in the scene,
  /// or to a blow at `speed`.
  [[nodiscard]] double longest_substep(const SoftBodyTopology& topology, const std::vector<Part>& parts,
                                       double gravity, double speed) const;

  std::vector<BodyRow> bodies;  ///< by piece
  std::vector<RigidShape> shapes;
  std::vector<Vec3> spins;     ///< rad/s, of the rigid bodies at their start
  std::vector<double> masses;  ///< kg, by piece
  uint32_t room = 0;           ///< for pairs in a list
};

}  // namespace throng
