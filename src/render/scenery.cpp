#include "render/scenery.hpp"

#include "render/color_scale.hpp"

namespace throng {
namespace {

constexpr glm::vec4 kSolid(0.105F, 0.115F, 0.135F, 1);
constexpr glm::vec4 kFloor(0.165F, 0.18F, 0.205F, 1);
constexpr Vec3 kWall(0.62F, 0.65F, 0.7F);
constexpr Vec3 kSeat(0.36F, 0.39F, 0.45F);
constexpr Vec3 kFrame(0.27F, 0.29F, 0.33F);
constexpr Vec3 kOpenDoor(0.3F, 0.8F, 0.5F);
constexpr Vec3 kClosedDoor(0.9F, 0.35F, 0.3F);
constexpr Vec3 kThreshold(0.55F, 0.95F, 0.7F);
constexpr Vec3 kMeasure(0.9F, 0.8F, 0.35F);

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
  const Building* building = scene.scenario.building().get();
  const Atlas atlas = scene.ground()->decks.view();
  const auto [low, high] = scene.bounds();
  const Vec3 extent = high - low;
  const bool is_solid = scene.uses(feature::k3D);
  const float height = is_solid ? 0.6F * extent.z : std::min(0.7F, 0.04F * glm::length(extent));
  std::vector<Bar> bars;
  const auto add = [&](Segment line, float tall, Vec3 color) {
    const float thickness = tall > 0 && !is_solid ? 0.1F * height : 0;
    if (!has_levels_) {
      bars.push_back({Vec3(line.a, ground_height_), thickness, Vec3(line.b, ground_height_), tall, color});
      return;
    }
    const Deck& deck = atlas.decks[atlas.deck_at((line.a + line.b) / 2.0F)];
    const int pieces = deck.terrain != nullptr
                           ? static_cast<int>(200 * glm::distance(line.a, line.b) / glm::length(extent)) + 1
                           : 1;
    const auto end_of = [&](int piece) {
      const Vec2 point = glm::mix(line.a, line.b, static_cast<float>(piece) / static_cast<float>(pieces));
      return Vec3(point - deck.shift, deck.height_at(point) + (tall == 0 && deck.is_link() ? 0.1F : 0));
    };
    for (int piece = 0; piece < pieces; ++piece) {
      bars.push_back({end_of(piece), thickness, end_of(piece + 1), tall, color});
    }
  };
  for (const Wall& wall : building != nullptr ? std::span<const Wall>() : scene.ground()->walls) {
    add(wall.line, height, kWall);
  }
  for (const DeckPlan& deck : building != nullptr ? building->decks : std::span<const DeckPlan>()) {
    const bool has_seats = deck.flight && building->links[deck.link].seating.rows > 0;
    for (const Chain& wall : building->walls_of(deck)) {
      const Chain laid = shifted(wall, deck.shift - glm::dvec2(scene.invariants.origin));
      for (size_t end = 1; end < laid.size(); ++end) {
        add({laid[end - 1], laid[end]}, has_seats ? 0.35F * height : height, has_seats ? kSeat : kWall);
      }
    }
  }
  for (size_t index = 0; const auto& [name, door] : scene.scenario.settings().doors) {
    const Chain& line = scene.scenario.doorways().all[index++].line;
    const glm::dvec2 origin = scene.invariants.origin;
    add({line[0] - origin, line[1] - origin}, door.open ? 0 : 1.05F * height,
        door.open ? kOpenDoor : kClosedDoor);
    bars.back().thickness = 0.16F * height;
  }
  for (const Segment& threshold : scene.ground()->thresholds) {
    add(threshold, 0, kThreshold);
  }
  for (const Mark& mark : scene.ground()->marks) {
    if (mark.kind == Mark::Kind::line) {
      add(mark.line, 0, kMeasure);
    }
    for (uint32_t edge = 0; mark.kind == Mark::Kind::area && edge < mark.region.edge_count; ++edge) {
      add(scene.ground()->edges[mark.region.first_edge + edge], 0, kMeasure);
    }
  }
  for (const auto& [name, beacon] : scene.scenario.settings().beacons) {
    // A mast, and a horn that widens towards its bearing.
    const Vec3 at = scene.scenario.place_of(beacon.position, beacon.on_level) - scene.invariants.origin;
    const float foot = has_levels_ ? at.z - static_cast<float>(beacon.position.at.z) : ground_height_;
    const float size = 0.012F * glm::length(extent);
    const Vec3 top(at.x, at.y, is_solid ? at.z : std::max(at.z, foot + size));
    const Vec3 color = beacon.on ? kMeasure : kWall;
    const bool aims = beacon.pattern == Beam::cone || !beacon.file.path.empty();
    const Vec3 front = aims ? front_of(beacon) : Vec3(0, 0, 1);
    bars.push_back({Vec3(at.x, at.y, foot), 0.08F * size, top, 0, kWall});
    for (const float share : {0.0F, 0.33F, 0.66F}) {
      const float width = (aims ? 0.25F + 0.6F * share : 0.5F) * size;
      const Vec3 from = top + (share - 0.3F) * size * front - Vec3(0, 0, aims ? width / 2 : 0);
      bars.push_back({from, width, from + 0.1F * size * front, width, color});
    }
  }
  const int dims = scene.scenario.settings().dims();
  for (int corner = 0; corner < 1 << dims && !scene.scenario.floor()->enclosed && !has_levels_; ++corner) {
    const Vec3 from = low + Vec3(corner % 2, corner / 2 % 2, corner / 4) * extent;
    for (int axis = 0; axis < dims; ++axis) {
      if (Vec3 to = from; (corner >> axis & 1) == 0) {
        to[axis] = high[axis];
        bars.push_back({from, 0, to, 0, kFrame});
      }
    }
  }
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
