#include "render/particle_layer.hpp"

namespace throng {

void ParticleLayer::bind(bool per_instance) const {
  glBindVertexArray(layout_.id());
  glBindBuffer(GL_ARRAY_BUFFER, sprites_.id());
  gl::attribute(0, 4, GL_FLOAT, sizeof(Sprite), offsetof(Sprite, position), per_instance);
  gl::attribute(1, 1, GL_FLOAT, sizeof(Sprite), offsetof(Sprite, value), per_instance);
  gl::attribute(2, 2, GL_SHORT, sizeof(Sprite), offsetof(Sprite, facing), per_instance);
  gl::attribute(3, 1, GL_UNSIGNED_INT, sizeof(Sprite), offsetof(Sprite, tag), per_instance);
}

void ParticleLayer::set_paint(const gl::Program& program, const SceneView& scene, const Paint& paint) const {
  program.set("u_palette", palette_, 1);
  program.set("u_ramp", paint.ramp, 2);
  program.set("u_scale_top", paint.scale.top);
  program.set("u_scale_low", paint.scale.low);
  program.set("u_flat_world", scene.uses(feature::k3D) ? 0.0F : 1.0F);
}

void ParticleLayer::draw(const Lens& lens, const SceneView& scene, const Paint& paint) const {
  float largest = scene.scenario.settings().crowds.empty() ? kFar : 0;
  std::ranges::for_each(scene.crowds(),
                        [&](const CrowdView& row) { largest = std::max(largest, row.radius.max); });
  // Points are several times cheaper, but flat, and they vanish whole at the picture's border.
  constexpr float kLargestPoint = 3;  // pixels in radius
  const bool as_points = largest < kLargestPoint * lens.metres_per_pixel();
  const gl::Program& program = as_points ? points_ : quads_;
  lens.apply(program);
  set_paint(program, scene, paint);
  if (as_points) {
    // Soft dots on the ground blend; were they to hide each other by depth, they would flicker.
    glDepthMask(scene.uses(feature::k3D) ? GL_TRUE : GL_FALSE);
    glEnable(GL_PROGRAM_POINT_SIZE);
    bind(false);
    glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(count_));
    glDepthMask(GL_TRUE);
  } else {
    bind(true);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(count_));
  }
}

}  // namespace throng
