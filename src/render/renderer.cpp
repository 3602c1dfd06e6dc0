#include "render/renderer.hpp"

#include <glm/gtc/matrix_transform.hpp>

namespace throng {

Renderer::Renderer(bool share_buffer) : particles_(share_buffer), bodies_(share_buffer), arrows_(share_buffer) {
  for (const auto ramp : {ColorScale::Ramp::cool, ColorScale::Ramp::hot, ColorScale::Ramp::states}) {
    std::array<Vec3, 64> colors{};
    for (size_t stop = 0; stop < colors.size(); ++stop) {
      colors[stop] = ramp_color(ramp, static_cast<float>(stop) / (colors.size() - 1));
    }
    ramps_[static_cast<size_t>(ramp)].fill(GL_RGB8, {colors.size(), 1}, GL_RGB, GL_FLOAT, colors.data());
  }
}

void Renderer::upload(const Frame& frame, double trails) {
  time_ = frame.time;
  if (scene_ != frame.scene || layer_ != frame.layer || frame.layer != MapLayer::none ||
      frame.render_vertices.count() > 0 || frame.arrows.count() > 0 || !frame.recorded.empty() || trails > 0 ||
      trails_.any()) {
    backdrop_.reset();
  }
  scene_ = frame.scene;
  shade_ = frame.shade;
  state_ = frame.state;
  layer_ = frame.layer;
  particles_.upload(frame.sprites);
  recorded_.upload(frame.recorded);
  bodies_.upload(frame);
  arrows_.upload(frame);
  scenery_.upload(frame);
  trails_.record(frame, particles_, trails);
}

void Renderer::draw_scene(const Lens& lens, const Paint& paint, bool with_particles) {
  glClearColor(0.07F, 0.078F, 0.094F, 1);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
  glEnable(GL_DEPTH_TEST);
  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  scenery_.draw(lens, map_scale(), ramps_[static_cast<size_t>(map_scale().ramp)]);
  if (with_particles) {
    particles_.draw(lens, *scene_, paint);
  }
  draw_recordings(lens, paint);
  bodies_.draw(lens, *scene_, paint.scale.top, paint.ramp);
  arrows_.draw(lens);
  trails_.draw(lens, *scene_, particles_);
  glDisable(GL_DEPTH_TEST);
  glDisable(GL_BLEND);
}

void Renderer::draw_recordings(Lens lens, const Paint& paint) {
  std::vector<glm::vec4> colors;
  for (const auto& [name, recording] : scene_->scenario.settings().recordings) {
    colors.emplace_back(recording.color.rgb, 1);
  }
  if (colors.empty()) {
    return;
  }
  if (const Vec3 shift = recordings_shift(*scene_); shift != Vec3(0.0F)) {
    lens.view = glm::translate(lens.view, shift);
    scenery_.draw(lens, {}, paint.ramp);
  }
  recorded_.set_palette(colors);
  recorded_.draw(lens, *scene_, {shade_ == Shade::speed ? paint.scale : ColorScale(), paint.ramp});
}

void Renderer::draw(const Look& look, glm::ivec2 size, gl::Target& target) {
  const ColorScale scale = particle_scale(look);
  const Paint paint{scale, ramps_[static_cast<size_t>(scale.ramp)]};
  const Lens lens = look.camera.lens(*scene_, size);
  const bool splats = SplatLayer::suits(lens, *scene_, particles_.count());
  std::vector<glm::vec4> colors;
  for (const CrowdBasics& crowd : scene_->scenario.settings().crowd_basics()) {
    colors.emplace_back(crowd.color.value_or(Color()).rgb,
                        colors.size() < look.hidden.size() && look.hidden[colors.size()] != 0 ? 0 : 1);
  }
  particles_.set_palette(colors);
  if (!look.fine && !splats) {
    target.bind(size);
    draw_scene(lens, paint, true);
    return;
  }
  constexpr int kLargestDoubled = 4096;
  const glm::ivec2 large = size * (look.fine && std::max(size.x, size.y) <= kLargestDoubled ? 2 : 1);
  const Lens large_lens = look.camera.lens(*scene_, large);
  if (!splats || backdrop_ != look || supersampled_.size() != large) {
    supersampled_.bind(large);
    draw_scene(large_lens, paint, !splats);
  }
  backdrop_ = splats ? std::optional(look) : std::nullopt;
  if (splats) {
    splats_.draw(lens, *scene_, particles_, paint, supersampled_.depth);
  }
  target.bind(size);
  finish(large_lens, splats, target);
}

void Renderer::finish(const Lens& lens, bool splats, gl::Target& target) {
  float radius = scene_->scenario.settings().crowds.empty() ? 0.005F / lens.unit : kFar;
  std::ranges::for_each(scene_->crowds(),
                        [&](const CrowdView& row) { radius = std::min(radius, row.radius.mean); });
  lens.apply(finish_);
  finish_.set("u_color", supersampled_.color, 1);
  finish_.set("u_depth", supersampled_.depth, 2);
  finish_.set("u_reach", splats ? 0 : 4 * radius * lens.unit);
  finish_.set("u_splats", splats ? 1.0F : 0.0F);
  glBindImageTexture(0, target.color.id(), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
  const glm::uvec2 groups = (target.size() + 15) / 16;
  glDispatchCompute(groups.x, groups.y, 1);
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

}  // namespace throng
