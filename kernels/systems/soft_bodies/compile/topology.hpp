// The shapes of all strands, meshes and colliders, as one set of vertices, springs and elements.
#pragma once

#include "compile/pieces.hpp"
#include "kernels/systems/soft_bodies/collisions.hpp"
#include "kernels/systems/soft_bodies/compile/mass_properties.hpp"
#include "kernels/systems/soft_bodies/hinges.hpp"
#include "scenario/scenario.hpp"

namespace throng {

/// What joins the vertices, and where they rest. It changes only when a body's shape does.
struct SoftBodyTopology : Pieces {
  SoftBodyTopology(const Scenario& scenario, glm::dvec3 origin);

  /// All that a SoftBodyTopology is made from.
  static std::string inputs(const Settings& settings);

  /// The piece's vertices whose rest place lies in the box.
  [[nodiscard]] std::vector<uint32_t> inside(const Piece& piece, const std::vector<Point>& box,
                                             glm::dvec3 origin) const;
  [[nodiscard]] const Piece& piece_of(uint32_t vertex) const;
  /// A strand's ends, or a mesh's vertices on an edge where the surface stops. A back face changes nothing.
  [[nodiscard]] std::vector<uint32_t> border(const Piece& piece) const;

  std::vector<Home> homes;
  std::vector<uint32_t> link_starts = {0};
  std::vector<Link> links;

  std::vector<uint32_t> back_faces;  ///< the elements of polygons that repeat an earlier one, in order
  std::vector<uint32_t> fan_starts = {0};
  std::vector<uint32_t> fans;
  std::vector<uint32_t> most_links;  ///< of any vertex, by part

  // These are empty if no body resists bending.
  std::vector<Hinge> hinges;
  std::vector<uint32_t> hinge_starts;
  std::vector<uint32_t> hinge_lists;
  std::vector<double> most_bending;  ///< by part: a bound on any vertex's stiffness, for a rigidity of 1

  // These are empty if no body collides.
  std::vector<ElementRow> element_rows;
  std::vector<Vec3> insets;
  std::vector<MassProperties> rigid_bodies;
};

}  // namespace throng
