#include "render/scenery.hpp"

#include "render/bars.hpp"
#include "render/color_scale.hpp"

namespace throng {
namespace {

constexpr glm::vec4 kSolid(0.105F, 0.115F, 0.135F, 1);
constexpr glm::vec4 kFloor(0.165F, 0.18F, 0.205F, 1);

bool is_upright(const Chain& ring) {
  return std::ranges::adjacent_find(
             ring, [](glm::dvec2 a, glm::dvec2 b) { return a.x != b.x && a.y != b.y; }) == ring.end();
}

}  // namespace

void Scenery::upload(const Frame& frame, const Scenario& staged) {
  const SceneView& scene = *frame.scene;
  cover_.upload(scene, staged);
  const bool has_new_style = std::exchange(is_lit_, frame.is_lit) != frame.is_lit;
  // The lit view's ground and roofs also follow the crowds and the walls' height.
  const bool has_new_finish = is_lit_ && barred_ && barred_ != frame.scene &&
                              (barred_->features() != scene.features() ||
                               wall_height_of(*barred_, true) != wall_height_of(scene, true));
  if (shown_ != scene.ground() || has_new_style || has_new_finish) {
    shown_ = scene.ground();
    ground_height_ = scene.edges().low.z;
    has_levels_ = scene.uses(feature::kLevels);
    floors_.build(scene, is_lit_);
    if (!has_levels_) {
      build_patches(scene);
    }
  }
  // The patches of the world and the floor come before the zones'.
  for (size_t patch = 2; const auto& [name, zone] : scene.scenario.settings().zones) {
    if (zone.smoke && !has_levels_) {
      constexpr double kDepth = 0.4;  // m of smoke that the picture looks through
      const double opacity = -std::expm1(-kDepth * zone.smoke->extinction_at(frame.time));
      patches_[patch].finish.color = {Vec3(kSmokeTint), glm::mix(0.06, 0.75, opacity)};
    }
    ++patch;
  }
  if (std::exchange(barred_, frame.scene) != frame.scene || has_new_style) {
    build_bars(scene);
  }
  if (const Map& map = frame.map_layout; !frame.map.empty()) {
    map_.fill(GL_R32F, map.size, GL_RED, GL_FLOAT, frame.map.data());
    maps_solids_ = frame.layer == MapLayer::wall_load;
    map_area_ = {map.origin, Vec2(map.size) * map.cell};
  }
}

void Scenery::build_patches(const SceneView& scene) {
  const Floor& floor = *scene.scenario.floor();
  std::vector<Vec2> vertices;
  patches_.clear();
  has_floor_ = !scene.uses(feature::k3D) || scene.scenario.settings().world.edge(2) == Edge::wall;
  const auto add = [&](const Area& area, Finish finish) {
    const auto first = static_cast<int>(vertices.size());
    for (const Polygon& polygon : area) {
      for (const Chain& ring : polygon) {
        for (const Segment& edge : segments_of({{ring}}, scene.invariants.origin)) {
          vertices.insert(vertices.end(), {ring.front() - glm::dvec2(scene.invariants.origin), edge.a, edge.b});
        }
      }
    }
    patches_.push_back(
        {first, static_cast<int>(vertices.size()) - first, finish,
         area.size() == 1 && area[0].size() == 1 && area[0][0].size() == 5 && is_upright(area[0][0])});
  };
  const Land land(scene);
  add({rectangle(floor.low, floor.high)}, is_lit_ ? land.outside : Finish{kSolid});
  add(floor.walkable(), is_lit_ ? land.floor : Finish{kFloor});
  for (const auto& [name, zone] : scene.scenario.settings().zones) {
    add(floor.footprint(zone),
        {zone.stairs || zone.speed_factor != 1 ? kSlowZoneTint : kZoneTint, land.floor.material});
  }
  glBindVertexArray(ground_layout_.id());
  gl::fill_buffer(ground_buffer_, vertices);
  gl::attribute(0, 2, GL_FLOAT, sizeof(Vec2), 0, false);
}

void Scenery::build_bars(const SceneView& scene) {
  const std::vector<Bar> bars = bars_of(scene, is_lit_);
  top_ = ground_height_;
  std::ranges::for_each(
      bars, [&](const Bar& bar) { top_ = std::max(top_, std::max(bar.from.z, bar.to.z) + bar.height); });
  bar_count_ = static_cast<int>(bars.size());
  glBindVertexArray(bar_layout_.id());
  gl::fill_buffer(bar_buffer_, bars);
  gl::attribute(0, 4, GL_FLOAT, sizeof(Bar), offsetof(Bar, from), true);
  gl::attribute(1, 4, GL_FLOAT, sizeof(Bar), offsetof(Bar, to), true);
  gl::attribute(2, 3, GL_FLOAT, sizeof(Bar), offsetof(Bar, color), true);
}

void Scenery::fill(const Patch& patch) const {
  ground_program_.set("u_color", patch.finish.color);
  ground_program_.set("u_material", static_cast<int>(patch.finish.material));
  if (patch.is_box) {
    glDrawArrays(GL_TRIANGLES, patch.first, patch.count);
    return;
  }
  glEnable(GL_STENCIL_TEST);
  glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
  glStencilFunc(GL_ALWAYS, 0, 1);
  glStencilOp(GL_KEEP, GL_KEEP, GL_INVERT);
  glDrawArrays(GL_TRIANGLES, patch.first, patch.count);
  glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
  glStencilFunc(GL_NOTEQUAL, 0, 1);
  glStencilOp(GL_ZERO, GL_ZERO, GL_ZERO);
  glDrawArrays(GL_TRIANGLES, patch.first, patch.count);
  glDisable(GL_STENCIL_TEST);
}

void Scenery::draw_patches(const Lens& lens, const ColorScale& map_scale, const gl::Texture& ramp) const {
  constexpr float kWidestGrid = 250;  // pixels
  lens.apply(ground_program_);
  cover_.apply(ground_program_, lens);
  ground_program_.set("u_height", ground_height_);
  ground_program_.set("u_map", map_, 1);
  ground_program_.set("u_ramp", ramp, 2);
  ground_program_.set("u_map_area", map_area_);
  ground_program_.set("u_scale_low", map_scale.low);
  glBindVertexArray(ground_layout_.id());
  glDepthFunc(GL_ALWAYS);
  const bool seen_from_above = glm::inverse(glm::dmat4(lens.view))[3].z > ground_height_;
  for (size_t patch = 0; patch < patches_.size() && seen_from_above; ++patch) {
    ground_program_.set("u_grid",
                        patch == 1 && !is_lit_ ? round_down_nicely(kWidestGrid * lens.metres_per_pixel()) : 0);
    ground_program_.set("u_scale_top", patch == 1 || (patch == 0 && maps_solids_) ? map_scale.top : 0);
    glDepthMask(patch == 0 ? GL_TRUE : GL_FALSE);
    fill(patches_[patch]);
  }
  glDepthMask(GL_TRUE);
  glDepthFunc(GL_LEQUAL);
}

void Scenery::draw(const Lens& lens, const ColorScale& map_scale, const gl::Texture& ramp) const {
  // Flat ground shades nothing.
  if (!has_levels_ && lens.depth_range == 0 && (has_floor_ || is_lit_)) {
    draw_patches(lens, map_scale, ramp);
  }
  glDepthFunc(GL_LEQUAL);
  floors_.draw(lens, {map_, map_area_, has_levels_ ? map_scale : ColorScale(), ramp}, cover_);
  lens.apply(bar_program_);
  bar_program_.set("u_upright", has_levels_ ? 1.0F : 0.0F);
  glBindVertexArray(bar_layout_.id());
  glDrawArraysInstanced(GL_TRIANGLES, 0, 36, bar_count_);
}

}  // namespace throng
