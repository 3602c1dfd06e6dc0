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

void Scenery::upload(const Frame& frame) {
  const SceneView& scene = *frame.scene;
  if (shown_ != scene.ground()) {
    shown_ = scene.ground();
    ground_height_ = scene.edges().low.z;
    has_levels_ = scene.uses(feature::kLevels);
    if (has_levels_) {
      floors_.build(scene);
    } else {
      build_patches(scene);
    }
  }
  // The patches of the world and the floor come before the zones'.
  for (size_t patch = 2; const auto& [name, zone] : scene.scenario.settings().zones) {
    if (zone.smoke && !has_levels_) {
      constexpr double kDepth = 0.4;  // m of smoke that the picture looks through
      const double opacity = -std::expm1(-kDepth * zone.smoke->extinction_at(frame.time));
      patches_[patch].color = {Vec3(kSmokeTint), glm::mix(0.06, 0.75, opacity)};
    }
    ++patch;
  }
  if (std::exchange(barred_, frame.scene) != frame.scene) {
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
  const auto add = [&](const Area& area, glm::vec4 color) {
    const auto first = static_cast<int>(vertices.size());
    for (const Polygon& polygon : area) {
      for (const Chain& ring : polygon) {
        for (const Segment& edge : segments_of({{ring}}, scene.invariants.origin)) {
          vertices.insert(vertices.end(), {ring.front() - glm::dvec2(scene.invariants.origin), edge.a, edge.b});
        }
      }
    }
    patches_.push_back(
        {first, static_cast<int>(vertices.size()) - first, color,
         area.size() == 1 && area[0].size() == 1 && area[0][0].size() == 5 && is_upright(area[0][0])});
  };
  add({rectangle(floor.low, floor.high)}, kSolid);
  add(floor.walkable(), kFloor);
  for (const auto& [name, zone] : scene.scenario.settings().zones) {
    add(floor.footprint(zone), zone.stairs || zone.speed_factor != 1 ? kSlowZoneTint : kZoneTint);
  }
  glBindVertexArray(ground_layout_.id());
  gl::fill_buffer(ground_buffer_, vertices);
  gl::attribute(0, 2, GL_FLOAT, sizeof(Vec2), 0, false);
}

void Scenery::build_bars(const SceneView& scene) {
  const std::vector<Bar> bars = bars_of(scene);
  bar_count_ = static_cast<int>(bars.size());
  glBindVertexArray(bar_layout_.id());
  gl::fill_buffer(bar_buffer_, bars);
  gl::attribute(0, 4, GL_FLOAT, sizeof(Bar), offsetof(Bar, from), true);
  gl::attribute(1, 4, GL_FLOAT, sizeof(Bar), offsetof(Bar, to), true);
  gl::attribute(2, 3, GL_FLOAT, sizeof(Bar), offsetof(Bar, color), true);
}

void Scenery::fill(const Patch& patch) const {
  ground_program_.set("u_color", patch.color);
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
  ground_program_.set("u_height", ground_height_);
  ground_program_.set("u_map", map_, 1);
  ground_program_.set("u_ramp", ramp, 2);
  ground_program_.set("u_map_area", map_area_);
  ground_program_.set("u_scale_low", map_scale.low);
  glBindVertexArray(ground_layout_.id());
  glDepthFunc(GL_ALWAYS);
  const bool seen_from_above = glm::inverse(glm::dmat4(lens.view))[3].z > ground_height_;
  for (size_t patch = 0; patch < patches_.size() && seen_from_above; ++patch) {
    ground_program_.set("u_grid", patch == 1 ? round_down_nicely(kWidestGrid * lens.metres_per_pixel()) : 0);
    ground_program_.set("u_scale_top", patch == 1 || (patch == 0 && maps_solids_) ? map_scale.top : 0);
    glDepthMask(patch == 0 ? GL_TRUE : GL_FALSE);
    fill(patches_[patch]);
  }
  glDepthMask(GL_TRUE);
  glDepthFunc(GL_LEQUAL);
}

void Scenery::draw(const Lens& lens, const ColorScale& map_scale, const gl::Texture& ramp) const {
  if (has_levels_) {
    glDepthFunc(GL_LEQUAL);
    floors_.draw(lens, {map_, map_area_, map_scale, ramp});
  } else {
    draw_patches(lens, map_scale, ramp);
  }
  lens.apply(bar_program_);
  bar_program_.set("u_upright", has_levels_ ? 1.0F : 0.0F);
  glBindVertexArray(bar_layout_.id());
  glDrawArraysInstanced(GL_TRIANGLES, 0, 36, bar_count_);
}

}  // namespace throng
