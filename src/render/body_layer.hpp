// Draws meshes as lit surfaces, strands as tubes and colliders as balls.
#pragma once

#include "render/camera.hpp"
#include "render/shared_buffer.hpp"
#include "sim/frame.hpp"

namespace throng {

class BodyLayer {
 public:
  explicit BodyLayer(bool share_buffer) : knots_(share_buffer) {}

  void upload(const Frame& frame);
  /// `scale_top` is 0 for the bodies' own colours.
  void draw(const Lens& lens, const Tables& tables, float scale_top, const gl::Texture& ramp) const;

  [[nodiscard]] const SharedBuffer& buffer() const { return knots_; }

 private:
  gl::Program surfaces_{"bodies"};
  gl::Program capsules_{"bodies", "#define CAPSULES"};
  gl::VertexArray no_vertices_;
  SharedBuffer knots_;
  gl::Buffer elements_;
  gl::Texture knot_texture_;
  gl::Texture element_texture_;
  std::shared_ptr<const Weave> shown_;
  uint32_t count_ = 0;
};

}  // namespace throng
