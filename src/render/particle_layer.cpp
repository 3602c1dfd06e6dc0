#include "render/particle_layer.hpp"

namespace throng {

ParticleLayer::ParticleLayer(bool share_buffer) { reserve(1024, share_buffer); }

void ParticleLayer::reserve(size_t sprites, bool share_buffer) {
  bridge_.reset();  // OpenGL may not resize a buffer that CUDA knows
  room_ = sprites;
  glBindBuffer(GL_ARRAY_BUFFER, buffer_.id());
  glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(room_ * sizeof(Sprite)), nullptr, GL_DYNAMIC_DRAW);
  try {
    bridge_ = share_buffer ? make_gl_bridge(buffer_.id()) : nullptr;
  } catch (const DeviceError& error) {
    interop_failure_ = error.what();
  }
}

void ParticleLayer::upload(const Frame& frame) {
  if (frame.count > room_) {
    reserve(frame.count + frame.count / 4, shares_buffer());
  }
  count_ = frame.count;
  if (const Sprite* sprites = frame.host_sprites()) {
    glBindBuffer(GL_ARRAY_BUFFER, buffer_.id());
    glBufferSubData(GL_ARRAY_BUFFER, 0, static_cast<GLsizeiptr>(count_ * sizeof(Sprite)), sprites);
  } else if (bridge_ && count_ > 0) {
    try {
      bridge_->fill(frame.device_sprites(), count_ * sizeof(Sprite));
    } catch (const DeviceError& error) {
      interop_failure_ = error.what();
      bridge_.reset();
      count_ = 0;
    }
  } else {
    count_ = 0;
  }
}

void ParticleLayer::draw(const Lens& lens, const Tables& tables, float scale_top, const gl::Texture& ramp,
                         const std::vector<bool>& hidden) const {
  if (count_ == 0) {
    return;
  }
  std::vector<glm::vec4> colors;
  float largest = 0;
  for (const Crowd& crowd : tables.scenario.settings().crowds) {
    colors.emplace_back(crowd.color.value_or(Color()).rgb,
                        colors.size() < hidden.size() && hidden[colors.size()] ? 0 : 1);
    largest = std::max(largest, crowd.radius.max);
  }
  palette_.fill(GL_RGBA8, {colors.size(), 1}, GL_RGBA, GL_FLOAT, colors.data(), GL_NEAREST);

  // Points are several times cheaper, but flat, and they vanish whole at the picture's border.
  constexpr float kLargestPoint = 3;  // pixels in radius
  const bool as_points = largest < kLargestPoint * lens.metres_per_pixel();
  const gl::Program& program = as_points ? points_ : quads_;
  lens.apply(program);
  program.set("u_palette", palette_, 1);
  program.set("u_ramp", ramp, 2);
  program.set("u_scale_top", scale_top);
  program.set("u_flat_world", tables.uses(feature::k3D) ? 0.0F : 1.0F);

  glBindVertexArray(layout_.id());
  glBindBuffer(GL_ARRAY_BUFFER, buffer_.id());
  gl::attribute(0, 4, GL_FLOAT, sizeof(Sprite), offsetof(Sprite, position), !as_points);
  gl::attribute(1, 1, GL_FLOAT, sizeof(Sprite), offsetof(Sprite, value), !as_points);
  gl::attribute(2, 2, GL_SHORT, sizeof(Sprite), offsetof(Sprite, facing), !as_points);
  gl::attribute(3, 1, GL_UNSIGNED_INT, sizeof(Sprite), offsetof(Sprite, tag), !as_points);
  if (as_points) {
    // Soft dots on the ground blend; were they to hide each other by depth, they would flicker.
    glDepthMask(tables.uses(feature::k3D) ? GL_TRUE : GL_FALSE);
    glEnable(GL_PROGRAM_POINT_SIZE);
    glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(count_));
    glDepthMask(GL_TRUE);
  } else {
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(count_));
  }
}

}  // namespace throng
