// Draws a multitude of particles that are each smaller than a pixel. A compute shader adds up what they cover,
// which is several times faster than rasterising them, and does not shimmer.
#pragma once

#include "render/particle_layer.hpp"

namespace throng {

class SplatLayer {
 public:
  [[nodiscard]] static bool suits(const Lens& lens, const SceneView& scene, uint32_t count);

  /// `behind` holds the depths of everything else, at any size. Leaves the sums bound for finish.comp.
  void draw(const Lens& lens, const SceneView& scene, const ParticleLayer& particles, const Paint& paint,
            const gl::Texture& behind);

 private:
  gl::Program depths_{"splat", "#define DEPTHS"};
  gl::Program colors_{"splat"};
  gl::Buffer sums_;
  gl::Buffer fronts_;
  size_t pixels_ = 0;
};

}  // namespace throng
