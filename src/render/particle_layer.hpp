// Draws the particles as spheres, figures or points.
#pragma once

#include "render/camera.hpp"
#include "render/color_scale.hpp"
#include "render/shared_buffer.hpp"
#include "sim/frame.hpp"

namespace throng {

/// How particles are coloured where it is not by crowd.
struct Paint {
  ColorScale scale;
  const gl::Texture& ramp;
};

/// Holds one frame's sprites in OpenGL. The splats and the lit view draw from the same buffer.
class ParticleLayer {
 public:
  explicit ParticleLayer(bool share_buffer) : sprites_(share_buffer) {}

  template <class Sprites>
  void upload(const Sprites& sprites) {
    count_ = sprites_.upload(sprites);
  }
  /// A colour for each crowd. One with no alpha is hidden.
  void set_palette(const std::vector<glm::vec4>& colors) const {
    palette_.fill(GL_RGBA8, {colors.size(), 1}, GL_RGBA, GL_FLOAT, colors.data(), GL_NEAREST);
  }
  void draw(const Lens& lens, const SceneView& scene, const Paint& paint) const;
  /// Sets the uniforms of paint.glsl.
  void set_paint(const gl::Program& program, const SceneView& scene, const Paint& paint) const;

  [[nodiscard]] uint32_t count() const { return count_; }
  [[nodiscard]] const SharedBuffer& buffer() const { return sprites_; }
  [[nodiscard]] const gl::Texture& palette() const { return palette_; }

 private:
  void bind(bool per_instance) const;

  gl::Program points_{"particles", "#define POINTS"};
  gl::Program quads_{"particles"};
  gl::Texture palette_;
  gl::VertexArray layout_;
  SharedBuffer sprites_;
  uint32_t count_ = 0;
};

}  // namespace throng
