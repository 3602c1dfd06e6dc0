// Gives the crowds that are water a surface, in the picture's own space.
#pragma once

#include "render/part_layer.hpp"

namespace throng {

class WaterLayer {
 public:
  /// Finds the surface and the depth behind it, for a lens of the picture's size.
  void survey(PartLayer& parts, const Cast& cast, const Lens& lens, const Paint& paint);

  /// Starts to use the program that lays it over `behind`, whose distances are given.
  const gl::Program& prepare(const Lens& lens, const SceneView& scene, const gl::Texture& behind,
                             const gl::Texture& distances) const;

 private:
  gl::Program smooth_{"water_smooth"};
  gl::Program smooth_sums_{"water_smooth", "#define SUMS"};
  gl::Program finish_{"water"};
  gl::Image surface_;
  gl::Image spare_;
  gl::Image sums_;
  gl::Image smoothed_sums_{GL_RGBA32F};
  float radius_ = 0;  ///< of a drop, in view space
};

}  // namespace throng
