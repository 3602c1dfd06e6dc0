// The built-in figures on the host, from the same code that draws them.
#pragma once

#include <vector>

#include "kernels/core/posture.hpp"

namespace throng {

/// A cone with round ends, in m from the figure's place.
struct FigurePart {
  Vec3 from;
  float from_radius;
  Vec3 to;
  float to_radius;
  Vec3 flat_way;  ///< along this it is 1 + |flat_way|² times thinner
  Vec3 color;     ///< sRGB
};

/// `id` decides its build and its clothes, and `color` is its crowd's.
std::vector<FigurePart> parts_of(const Posture& posture, uint32_t id, Vec3 color);

/// Of a figure of size 1 that goes steadily along +x, at that share of its stride.
Posture steady_posture(FigureKind kind, float speed, float cycle);

}  // namespace throng
