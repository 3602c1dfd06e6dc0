// What the back end needs in order to splat a multitude on a flat floor straight from its state.
#pragma once

#include <glm/vec4.hpp>

#include "kernels/core/sprite.hpp"

namespace throng {

/// Colours are sRGB from 0 to 255. Pictures are rows of RGB, from the top.
struct Splatting {
  static constexpr int kRampStops = 64;

  // A point's pixel is (across, down) / depth, where each is the product with (x, y, z, 1).
  glm::vec4 across;
  glm::vec4 down;
  glm::vec4 depth;  ///< in m for each pixel
  glm::ivec2 size;
  const Vec3* colors;  ///< the ramp's stops, and then the crowds'
  Vec2 scale;          ///< the values at the ramp's ends; the top is 0 for no scale
  Shade shade;
  int64_t* sums;  ///< two for each pixel, which are zero between pictures
  const uint8_t* backdrop;
  uint8_t* picture;
};

}  // namespace throng
