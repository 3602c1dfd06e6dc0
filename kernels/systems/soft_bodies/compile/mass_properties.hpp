// The volume, the centre of mass and the inertia of a triangle mesh.
#pragma once

#include <glm/mat3x3.hpp>
#include <span>

#include "import/surface.hpp"
#include "kernels/core/math.hpp"

namespace throng {

/// Of a closed mesh that is filled evenly, or of an open one as an even shell.
struct MassProperties {
  double volume = 0;  ///< m³; 0 if it is open
  double area = 0;    ///< m²
  double size = 0;    ///< m from the centre to the farthest vertex
  glm::dvec3 centre{0.0};
  glm::dmat3 inertia{0.0};  ///< m²; about the centre, over the mass
};

/// `points` take the place of the surface's own. Its faces may wind either way, and a closed part within
/// another is a hollow. If it is closed, each of `insets` becomes the move that takes that point one unit
/// behind all of its faces.
MassProperties weigh(std::span<const glm::dvec3> points, const Surface& surface, std::span<Vec3> insets);

}  // namespace throng
