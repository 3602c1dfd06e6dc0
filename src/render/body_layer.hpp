// Draws meshes as lit surfaces, strands as tubes and colliders as balls.
#pragma once

#include "render/camera.hpp"
#include "render/shared_buffer.hpp"
#include "sim/frame.hpp"

namespace throng {

class BodyLayer {
 public:
  explicit BodyLayer(bool share_buffer) : render_vertices_(share_buffer) {}

  void upload(const Frame& frame);
  /// `scale_top` is 0 for the bodies' own colours.
  void draw(const Lens& lens, const SceneView& scene, float scale_top, const gl::Texture& ramp) const;

  [[nodiscard]] const SharedBuffer& buffer() const { return render_vertices_; }

 private:
  gl::Program surfaces_{"bodies"};
  gl::Program capsules_{"bodies", "#define CAPSULES"};
  gl::VertexArray no_vertices_;
  SharedBuffer render_vertices_;
  gl::Buffer elements_;
  gl::Texture vertex_texture_;
  gl::Texture element_texture_;
  std::shared_ptr<const Pieces> shown_;
  uint32_t count_ = 0;
};

}  // namespace throng
