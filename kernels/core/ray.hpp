// A line of sight from the camera.
#pragma once

#include "kernels/core/math.hpp"

namespace throng {

/// Which heights of a building are shown, and how far apart.
struct Storeys {
  float stretch = 1;
  float lowest = -kFar;  ///< m
  float highest = kFar;
  float focus = 0;  ///< m; the floor of a storey that is shown alone

  bool operator==(const Storeys&) const = default;
  [[nodiscard]] bool is_one() const { return highest < kFar; }
  [[nodiscard]] THRONG_HD bool show(float height) const { return height >= lowest && height <= highest; }
  [[nodiscard]] THRONG_HD float drawn(float height) const { return stretch * height; }
};

struct Ray {
  Vec3 origin;
  Vec3 direction;
  float spread;  ///< the tangent of the angle by which it may miss
  Storeys storeys = {};
};

}  // namespace throng
