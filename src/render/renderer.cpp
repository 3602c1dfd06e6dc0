#include "render/renderer.hpp"

#include <glm/gtc/matrix_transform.hpp>

namespace throng {
namespace {

glm::ivec2 doubled(glm::ivec2 size) {
  constexpr int kLargestDoubled = 4096;
  return size * (std::max(size.x, size.y) <= kLargestDoubled ? 2 : 1);
}

}  // namespace

Renderer::Renderer(bool share_buffer)
    : particles_(share_buffer),
      bodies_(share_buffer),
      arrows_(share_buffer),
      trails_(share_buffer),
      lit_(share_buffer, particles_) {
  for (const auto ramp : {ColorScale::Ramp::cool, ColorScale::Ramp::hot, ColorScale::Ramp::states}) {
    std::array<Vec3, 64> colors{};
    for (size_t stop = 0; stop < colors.size(); ++stop) {
      colors[stop] = ramp_color(ramp, static_cast<float>(stop) / (colors.size() - 1));
    }
    ramps_[static_cast<size_t>(ramp)].fill(GL_RGB8, {colors.size(), 1}, GL_RGB, GL_FLOAT, colors.data());
  }
}

void Renderer::upload(const Frame& frame, const Scenario& staged) {
  time_ = frame.stamp;
  if (std::exchange(is_lit_, frame.is_lit) || scene_ != frame.scene || layer_ != frame.layer ||
      frame.layer != MapLayer::none || frame.render_vertices.count() > 0 || frame.arrows.count() > 0 ||
      !frame.recorded.empty() || frame.trail_marks.count() > 0 || trails_.any()) {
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
  scenery_.upload(frame, staged);
  trails_.upload(frame);
  if (is_lit_) {
    lit_.upload(frame, staged);
  }
}

void Renderer::draw_lit(const Look& look, glm::ivec2 size, const Paint& paint, gl::Target& target) {
  Lens lens = look.camera.lens(*scene_, look.quality == Quality::draft ? (size + 1) / 2 : size);
  lens.is_lit = true;
  const auto draw_set = [&](const Lens& seen) {
    scenery_.draw(seen, map_scale(), ramps_[static_cast<size_t>(map_scale().ramp)]);
    bodies_.draw(seen, *scene_, paint.scale.top, paint.ramp);
    if (seen.depth_range == 0) {
      arrows_.draw(seen);
    }
  };
  lit_.draw(lens, look.quality, paint, scenery_, draw_set, target);
  glEnable(GL_BLEND);
  trails_.draw(lens, *scene_, particles_, &lit_.distances());
  glDisable(GL_BLEND);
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

void Renderer::set_palette(const Look& look) const {
  std::vector<glm::vec4> colors;
  for (const CrowdBasics& crowd : scene_->scenario.settings().crowd_basics()) {
    colors.emplace_back(crowd.color.value_or(Color()).rgb,
                        colors.size() < look.hidden.size() && look.hidden[colors.size()] != 0 ? 0 : 1);
  }
  particles_.set_palette(colors);
}

bool Renderer::draw_backdrop(const Look& look, glm::ivec2 size, gl::Target& target, bool must) {
  if (std::exchange(backdrop_, look) == look && supersampled_.size() == doubled(size) && !must) {
    return false;
  }
  const ColorScale scale = particle_scale(look);
  const Lens lens = look.camera.lens(*scene_, doubled(size));
  set_palette(look);
  supersampled_.bind(doubled(size));
  draw_scene(lens, {scale, ramps_[static_cast<size_t>(scale.ramp)]}, false);
  target.bind(size);
  finish(lens, false, false, target);
  return true;
}

void Renderer::draw(const Look& look, glm::ivec2 size, gl::Target& target) {
  const ColorScale scale = particle_scale(look);
  const Paint paint{scale, ramps_[static_cast<size_t>(scale.ramp)]};
  const Lens lens = look.camera.lens(*scene_, size);
  const bool splats = SplatLayer::suits(lens, *scene_, particles_.count());
  set_palette(look);
  if (is_lit_) {
    draw_lit(look, size, paint, target);
    return;
  }
  const bool is_fine = look.quality == Quality::fine;
  if (!is_fine && !splats) {
    target.bind(size);
    draw_scene(lens, paint, true);
    return;
  }
  const glm::ivec2 large = is_fine ? doubled(size) : size;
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
  finish(large_lens, !splats, splats, target);
}

void Renderer::finish(const Lens& lens, bool occludes, bool splats, gl::Target& target) {
  float radius = scene_->scenario.settings().crowds.empty() ? 0.005F / lens.unit : kFar;
  std::ranges::for_each(scene_->crowds(),
                        [&](const CrowdView& row) { radius = std::min(radius, row.radius.mean); });
  lens.apply(finish_);
  finish_.set("u_color", supersampled_.color, 1);
  finish_.set("u_depth", supersampled_.depth, 2);
  finish_.set("u_reach", occludes ? 4 * radius * lens.unit : 0);
  finish_.set("u_splats", splats ? 1.0F : 0.0F);
  glBindImageTexture(0, target.color.id(), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
  gl::for_each_pixel(target.size(), 16);
}

}  // namespace throng
