#include "compile/spawn/ranks.hpp"

#include <fmt/format.h>

#include "kernels/systems/units/compile/army_tables.hpp"

namespace throng {
namespace {

/// Where a soldier starts who would stand in a post: the nearest free spot between the places.
Vec2 beside_obstacle(const SpawnGround& ground, Vec2 at, float radius, float spacing) {
  constexpr int kRings = 4;
  const auto is_free = [&](Vec2 point) {
    return ground.is_walkable(point) && NearWalls(ground.walls, point).distance() >= radius;
  };
  Vec2 best = at;
  float least = is_free(at) ? 0 : kFar;
  for (int x = -kRings; x < kRings && least > 0; ++x) {
    for (int y = -kRings; y < kRings; ++y) {
      const Vec2 offset = spacing * (Vec2(x, y) + 0.5F);
      if (length_squared(offset) < least && is_free(at + offset)) {
        least = length_squared(offset);
        best = at + offset;
      }
    }
  }
  return best;
}

}  // namespace

Bounds bounds_of_ranks(const CompiledScene& scene, uint32_t crowd) {
  const FormationRow& formation = scene.army->formations[scene.army->rows[crowd].formation];
  const Pose& start = scene.army->starts[crowd];
  Bounds bounds;
  for (const float ahead : {formation.front, -formation.rear}) {
    for (const float side : {-0.5F, 0.5F}) {
      const Vec2 corner = start.centre.laid() + ahead * start.heading +
                          (formation.middle + side * formation.width) * left_of(start.heading);
      bounds.include(widen(corner), formation.looseness + 2 * scene.rows[crowd].radius.max);
    }
  }
  return bounds;
}

void place_in_ranks(const SpawnGround& ground, const TakenRoom& taken, Placed& result) {
  const CompiledScene& scene = ground.scene;
  const SpawnOrder& order = result.order;
  const CrowdRow& row = scene.rows[order.crowd];
  const FormationLayout& layout = *scene.army->layouts[scene.army->rows[order.crowd].formation];
  const Pose& start = scene.army->starts[order.crowd];
  const Barriers barriers = scene.army->ways->view().barriers;
  if (!scene.army->ways->is_on_floor(start.centre.laid()) && !layout.row.faces_outwards) {
    result.refusal = "the formation's centre lies outside the world or inside an obstacle";
    return;
  }
  uint32_t walled_off = 0;
  uint32_t crowded = 0;
  for (size_t number = 0; number < layout.places.size() && result.points.size() < order.count; ++number) {
    const auto key = static_cast<uint32_t>(order.first_id + result.points.size() + row.key_shift);
    // Bodies start apart however loosely they stand.
    const float looseness = std::min(layout.row.looseness, positive(layout.row.spacing / 2 - row.radius.max));
    const Vec2 offset = layout.places[number].at + looseness * own_offset(scene.params.seed, key);
    const Vec2 at = start.centre.at + offset.x * start.heading + offset.y * left_of(start.heading);
    const Sweep way = barriers.sweep(start.centre, at, barriers.has_walls ? Barrier::kAny : 0);
    const Vec2 laid = way.end.laid();
    if (!way.is_clear() ||
        laid != glm::clamp(laid, Vec2(scene.params.edges.low), Vec2(scene.params.edges.high))) {
      ++walled_off;
    } else if (taken.holds(widen(laid))) {
      ++crowded;
    } else {
      result.points.push_back(widen(
          ground.walls.all.empty() ? laid : beside_obstacle(ground, laid, row.radius.max, layout.row.spacing)));
    }
  }
  if (result.points.size() < order.count) {
    result.refusal =
        fmt::format("the formation, {:.3g} m wide and {:.3g} m deep, does not fit: {} of its {} places {}",
                    layout.row.width, layout.row.front + layout.row.rear + layout.row.spacing,
                    walled_off > 0 ? walled_off : crowded, order.count,
                    walled_off > 0 ? "lie behind a wall or outside the world" : "are taken by another crowd");
  }
}

}  // namespace throng
