// The closest points of triangles and segments.
#pragma once

#include "kernels/core/math.hpp"

namespace throng {

/// The share of the way from `from` to `to` at which that segment is nearest to `point`.
THRONG_HD float nearest_on_segment(Vec3 from, Vec3 to, Vec3 point) {
  return saturate(glm::dot(point - from, to - from) / greater(length_squared(to - from), 1e-36F));
}

/// The barycentric weights of the triangle's point nearest to `point`. In 2D only its outline counts.
template <int Dims = 3>
THRONG_HD Vec3 nearest_on_triangle(Vec3 a, Vec3 b, Vec3 c, Vec3 point) {
  const Vec3 normal = glm::cross(direction_of(b - a), direction_of(c - a));
  if (Dims == 3 && length_squared(normal) > 1e-8F) {
    const auto area = [&](Vec3 p, Vec3 q) { return glm::dot(normal, glm::cross(p - point, q - point)); };
    const Vec3 areas(area(b, c), area(c, a), area(a, b));
    if (areas.x >= 0 && areas.y >= 0 && areas.z >= 0 && areas.x + areas.y + areas.z > 0) {
      return areas / (areas.x + areas.y + areas.z);
    }
  }
  const auto at = [&](Vec3 weights) { return a + weights.y * (b - a) + weights.z * (c - a); };
  const auto nearer = [&](Vec3 one, Vec3 other) {
    return length_squared(at(other) - point) < length_squared(at(one) - point) ? other : one;
  };
  const Vec3 shares(nearest_on_segment(a, b, point), nearest_on_segment(b, c, point),
                    nearest_on_segment(c, a, point));
  return nearer(nearer({1 - shares.x, shares.x, 0}, {0, 1 - shares.y, shares.y}), {shares.z, 0, 1 - shares.z});
}

/// The shares of the ways from `a` to `b` and from `c` to `d` at which those segments are nearest. If they are
/// parallel, one of the two is an end.
THRONG_HD Vec2 nearest_on_segments(Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
  const Vec3 across = glm::cross(direction_of(b - a), direction_of(d - c));
  const Vec3 side = glm::cross(direction_of(d - c), across);
  float first = length_squared(across) > 1e-7F ? saturate(glm::dot(c - a, side) / glm::dot(b - a, side)) : 0;
  const float second = nearest_on_segment(c, d, a + first * (b - a));
  if (second == 0 || second == 1) {
    first = nearest_on_segment(a, b, second == 0 ? c : d);
  }
  return {first, second};
}

}  // namespace throng
