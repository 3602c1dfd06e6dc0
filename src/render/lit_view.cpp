#include "render/lit_view.hpp"

namespace throng {

void LitView::upload(const Frame& frame, const Scenario& staged) {
  scene_ = frame.scene;
  time_ = frame.time;
  sun_ = staged.settings().view.sun;
  visibility_ = staged.settings().view.visibility;
  cast_.upload(frame);
  props_.upload(*scene_, staged);
}

std::pair<Vec3, Vec3> LitView::casters(const Lens& lens, const Scenery& scenery) const {
  auto box = scene_->bounds();
  const float above = std::max(scenery.top() - box.second.z, scene_->uses(feature::k3D) ? 0 : cast_.reach());
  box.first = {Vec2(box.first) - cast_.reach(), lens.storeys.drawn(box.first.z) - 0.002F / lens.unit};
  box.second = {Vec2(box.second) + cast_.reach(),
                lens.storeys.drawn(box.second.z) + above + 0.002F / lens.unit};
  props_.include_in(box);
  return box;
}

void LitView::set_daylight(const gl::Program& program, const Lens& lens) const {
  // At the limit of visibility, a twentieth of a thing's own light is left.
  const float visibility = visibility_.value_or(std::max(5000.0F, 12 / lens.unit));
  program.set("u_sun", glm::vec4(direction_to(sun_), 0));
  program.set("u_haze", glm::vec4(3 / (visibility * lens.unit), lens.clear_air, 0, 0));
}

/// Returns whether there can be any.
bool LitView::gather_motes(const Lens& lens, glm::ivec2 size, const Paint& paint, std::pair<Vec3, Vec3> box) {
  constexpr float kLargestMote = 6.1F;  // samples, as in cast.glsl
  const Vec3 eye = lens.ray_through(lens.size / 2.0F).first;
  const float farthest =
      glm::length(lens.unit * glm::max(glm::abs(box.first - eye), glm::abs(box.second - eye)));
  const bool any = cast_.has_solids() && cast_.least_size() * lens.unit < kLargestMote * lens.pixel * farthest;
  mote_sums_.bind_cleared(5, any ? sizeof(glm::uvec4) * size.x * size.y : sizeof(glm::uvec4));
  if (any) {
    cast_.apply(motes_, lens, paint);
    set_daylight(motes_, lens);
    motes_.set("u_distances", surfaces_.distances, 4);
    motes_.set("u_picture", glm::vec4(size, 0, 0));
    cast_.for_each_batch(1U << 21U, [&](uint32_t count) {
      motes_.set("u_count", static_cast<int>(count));
      gl::for_each_item(count);
    });
  }
  return any;
}

void LitView::draw(const Lens& lens, Quality quality, const Paint& paint, const Scenery& scenery,
                   const DrawSet& draw_set, gl::Target& target) {
  constexpr float kLargestDoubled = 4096;
  const glm::ivec2 size = lens.size;
  const int samples = quality == Quality::fine && std::max(lens.size.x, lens.size.y) <= kLargestDoubled ? 2 : 1;
  Lens sampled = lens;
  sampled.size *= samples;
  sampled.pixel /= static_cast<float>(samples);
  const auto box = casters(lens, scenery);
  const SunView sun(lens, sun_, box, std::clamp(static_cast<int>(sampled.size.y) / 128 * 128 + 128, 384, 2048));

  glEnable(GL_DEPTH_TEST);
  shadows_.clear(sun.map_size());
  for (int cascade = 0; cascade < sun.count(); ++cascade) {
    const Lens own = sun.enter(cascade);
    draw_set(own);
    props_.draw(own);
  }
  surfaces_.clear(sampled.size);
  // The colours' alpha stays 0, for the parts' stamps.
  glEnablei(GL_BLEND, 0);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  draw_set(sampled);
  props_.draw(sampled);
  rigs_.draw(cast_, sampled, paint, sun, surfaces_, shadows_, time_);
  glDisable(GL_BLEND);
  glDisable(GL_DEPTH_TEST);
  if (cast_.has_solids()) {
    parts_.draw_solids(cast_, sampled, paint, sun, surfaces_, shadows_);
  }
  const bool is_wet = cast_.drop() > 0;
  if (is_wet) {
    water_.survey(parts_, cast_, lens, paint);
    dry_.resize(size);
  }
  const bool has_motes = gather_motes(sampled, size, paint, box);

  target.bind(size);
  const Land land(*scene_);
  sampled.apply(shade_);
  sun.apply(shade_);
  set_daylight(shade_, lens);
  scenery.cover().apply(shade_, lens);
  shade_.set("u_colors", surfaces_.colors, 1);
  shade_.set("u_distances", surfaces_.distances, 2);
  shade_.set("u_normals", surfaces_.normals, 3);
  shade_.set("u_shadows", shadows_.distances, 4);
  shade_.set("u_samples", samples);
  shade_.set("u_taps", quality < Quality::medium ? 0 : (samples > 1 ? 6 : 8));
  shade_.set("u_reach", cast_.has_figures() ? 0.3F * cast_.reach() * lens.unit
                                            : std::clamp(3 * cast_.reach() * lens.unit, 0.03F, 0.1F));
  shade_.set("u_has_motes", has_motes ? 1 : 0);
  shade_.set("u_eye", glm::vec4(lens.ray_through(lens.size / 2.0F).first,
                                lens.storeys.drawn(std::max(land.height, lens.storeys.lowest))));
  shade_.set("u_land", glm::vec4(Vec3(land.outside.color), static_cast<int>(land.outside.material)));
  glBindImageTexture(0, is_wet ? dry_.id() : target.color.id(), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
  gl::for_each_pixel(size);
  if (is_wet) {
    set_daylight(water_.prepare(lens, *scene_, dry_, surfaces_.distances), lens);
    glBindImageTexture(0, target.color.id(), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    gl::for_each_pixel(size);
  }
}

}  // namespace throng
