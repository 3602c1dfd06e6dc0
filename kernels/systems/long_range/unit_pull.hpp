// The law of one pair, which both back ends sum over all pairs.
#pragma once

#include "kernels/systems/long_range/long_range.hpp"

namespace throng {

/// The pull of a source of strength 1: towards it, by the inverse square of the distance (Plummer's softening).
struct UnitPull {
  float dx, dy, dz;
  float weight;

  // Clang 19 emits no constructor that only a function with target_clones calls.
  THRONG_HD static UnitPull of(const PointSource& source, float softening_squared, const PointSource& at) {
    const float dx = source.x - at.x;
    const float dy = source.y - at.y;
    const float dz = source.z - at.z;
    const float inverse = inverse_sqrt(softening_squared + dx * dx + dy * dy + dz * dz);
    return {dx, dy, dz, inverse * inverse * inverse};
  }

  THRONG_HD void add(float strength, float& x, float& y, float& z) const {
    const float factor = strength * weight;
    x += factor * dx;
    y += factor * dy;
    z += factor * dz;
  }
};

}  // namespace throng
