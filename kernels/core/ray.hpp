// A line of sight from the camera.
#pragma once

#include "kernels/core/math.hpp"

namespace throng {

struct Ray {
  Vec3 origin;
  Vec3 direction;
  float spread;  ///< the tangent of the angle by which it may miss
};

}  // namespace throng
