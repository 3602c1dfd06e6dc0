#include "render/renderer.hpp"

namespace throng {

Renderer::Renderer(bool share_buffer) : particles_(share_buffer) {
  for (const auto ramp : {ColorScale::Ramp::cool, ColorScale::Ramp::hot}) {
    std::array<Vec3, 64> colors{};
    for (size_t stop = 0; stop < colors.size(); ++stop) {
      colors[stop] = ramp_color(ramp, static_cast<float>(stop) / (colors.size() - 1));
    }
    ramps_[static_cast<size_t>(ramp)].fill(GL_RGB8, {colors.size(), 1}, GL_RGB, GL_FLOAT, colors.data());
  }
}

void Renderer::upload(const Frame& frame) {
  tables_ = frame.tables;
  shade_ = frame.shade;
  layer_ = frame.layer;
  particles_.upload(frame);
  scenery_.upload(frame);
}

void Renderer::draw_scene(const Look& look, const Lens& lens) {
  glClearColor(0.07F, 0.078F, 0.094F, 1);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
  glEnable(GL_DEPTH_TEST);
  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  scenery_.draw(lens, map_scale().top, ramps_[static_cast<size_t>(map_scale().ramp)]);
  const ColorScale scale = particle_scale(look);
  particles_.draw(lens, *tables_, scale.top, ramps_[static_cast<size_t>(scale.ramp)], look.hidden);
  glDisable(GL_DEPTH_TEST);
  glDisable(GL_BLEND);
}

void Renderer::draw(const Look& look, glm::ivec2 size, gl::Target& target) {
  if (!look.fine) {
    target.bind(size);
    draw_scene(look, look.camera.lens(*tables_, size));
    return;
  }
  constexpr int kLargestDoubled = 4096;
  const glm::ivec2 large = size * (std::max(size.x, size.y) <= kLargestDoubled ? 2 : 1);
  const Lens lens = look.camera.lens(*tables_, large);
  supersampled_.bind(large);
  draw_scene(look, lens);

  float radius = kFar;
  for (const CrowdRow& row : tables_->rows) {
    radius = std::min(radius, row.radius.mean);
  }
  target.bind(size);
  lens.apply(finish_);
  finish_.set("u_color", supersampled_.color, 1);
  finish_.set("u_depth", supersampled_.depth, 2);
  finish_.set("u_reach", (radius < kFar ? 4 * radius : 1) * lens.unit);
  glBindVertexArray(no_vertices_.id());
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace throng
