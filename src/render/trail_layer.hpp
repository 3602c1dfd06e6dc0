// Draws where some of the particles have been.
#pragma once

#include "render/camera.hpp"
#include "render/particle_layer.hpp"

namespace throng {

class TrailLayer {
 public:
  explicit TrailLayer(bool share_buffer) : marks_(share_buffer) {}

  void upload(const Frame& frame) {
    layout_ = marks_.upload(frame.trail_marks) > 0 ? frame.trail_layout : TrailLayout();
  }
  /// It uses the particles' palette. In the lit view, `distances` are those of what may hide them.
  void draw(const Lens& lens, const SceneView& scene, const ParticleLayer& particles,
            const gl::Image* distances = nullptr) const;

  [[nodiscard]] bool any() const { return layout_.columns > 0; }
  [[nodiscard]] const SharedBuffer& buffer() const { return marks_; }

 private:
  gl::Program lines_{"trails"};
  gl::VertexArray no_vertices_;
  SharedBuffer marks_;
  gl::Texture mark_texture_;
  TrailLayout layout_;
};

}  // namespace throng
