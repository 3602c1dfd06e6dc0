// Navigation fields: for each goal, the length of the way there and its direction, at every point.
//
// The ground is cut into square tiles, each a lattice of nodes that includes its own border: fine near
// walls, coarse in the open. A field is one row of a pitched table, with all tiles' nodes in turn.
#pragma once

#include "kernels/ground/marks.hpp"
#include "kernels/ground/walls.hpp"

namespace throng {

inline constexpr float kFineSpacing = 0.1F;  ///< m between nodes near walls
/// A way keeps this far from walls, in m. Every gap of 0.5 m is found, and none under 0.35 m.
inline constexpr float kWayClearance = 0.175F;
/// A goal this near, in m, is aimed at directly if it is in sight.
inline constexpr float kGoalSight = 0.4F;

/// Where one square's nodes start in a field's row, and how fine its lattice is.
struct alignas(8) Tile {
  uint32_t first_node;
  uint32_t cells;  ///< along each side
};

/// The way to one goal from one node.
struct alignas(8) FieldNode {
  float remaining;  ///< m, longer on slow ground; kFar where there is no way
  PackedDirection<std::int16_t> direction;
};

/// What the solver knows about a node, whatever the goal.
struct alignas(8) Ground {
  float clearance;  ///< m to the nearest wall
  float slowness;   ///< cost of a metre
};

/// The zones that one field leads to.
struct Goal {
  uint32_t first_zone;
  uint32_t zone_count;
};

/// A field's value between nodes: the unit vector to walk along, and the m that are left, or kFar.
struct Way {
  Vec2 direction{0.0F};
  float remaining = kFar;
};

/// The nearest of a goal's zones, as seen from a point.
struct GoalSighting {
  uint32_t zone = kNone;
  Vec2 way{0.0F};  ///< zero inside the zone
};

/// The fields of all goals on their shared tiles, which walkers ask for the way.
struct Navigation {
  Vec2 origin{0.0F};
  float tile_size = 0;  ///< m
  glm::ivec2 size{0};
  Span<const Tile> tiles;
  Span<const Goal> goals;
  Span<const uint32_t> goal_zones;
  Pitched<FieldNode> fields;

  [[nodiscard]] THRONG_HD glm::ivec2 tile_at(Vec2 point) const {
    return glm::clamp(glm::ivec2((point - origin) / tile_size), glm::ivec2(0), size - 1);
  }
  [[nodiscard]] THRONG_HD Tile tile(glm::ivec2 at) const { return tiles[at.y * size.x + at.x]; }
  [[nodiscard]] THRONG_HD Vec2 corner(glm::ivec2 at) const { return origin + Vec2(at) * tile_size; }
  [[nodiscard]] THRONG_HD float spacing(Tile of) const { return tile_size / static_cast<float>(of.cells); }

  [[nodiscard]] THRONG_HD Span<const uint32_t> zones_of(uint32_t field) const {
    return goal_zones.part(goals[field].first_zone, goals[field].zone_count);
  }

  [[nodiscard]] THRONG_HD Way way(uint32_t field, Vec2 point) const {
    const glm::ivec2 at = tile_at(point);
    const Tile here = tile(at);
    const Vec2 lattice = (point - corner(at)) / spacing(here);
    const glm::ivec2 cell = glm::clamp(glm::ivec2(lattice), 0, static_cast<int>(here.cells) - 1);
    // No weight is zero, so a point on a node in a wall still has a way.
    const Vec2 share = glm::clamp(lattice - Vec2(cell), 0.001F, 0.999F);
    const FieldNode* below = fields[field] + (here.first_node + cell.y * (here.cells + 1) + cell.x);
    const FieldNode* above = below + (here.cells + 1);
    const auto for_each_corner = [&, a = below[0], b = below[1], c = above[0], d = above[1]](auto&& visit) {
      visit(a, (1 - share.x) * (1 - share.y));
      visit(b, share.x * (1 - share.y));
      visit(c, (1 - share.x) * share.y);
      visit(d, share.x * share.y);
    };

    Vec2 leading(0.0F);
    float heaviest = 0;
    for_each_corner([&](FieldNode mark, float weight) {
      if (mark.remaining > 0 && mark.remaining < kFar && weight > heaviest) {
        heaviest = weight;
        leading = mark.direction.get();
      }
    });
    // Where ways part round an obstacle, their mean would lead into it: follow the nearest node's.
    Way sum{Vec2(0.0F), 0};
    float total = 0;
    for_each_corner([&](FieldNode mark, float weight) {
      if (mark.remaining < kFar && glm::dot(mark.direction.get(), leading) >= 0) {
        sum.direction += weight * mark.direction.get();
        sum.remaining += weight * mark.remaining;
        total += weight;
      }
    });
    return total > 0 ? Way{direction_of(sum.direction), sum.remaining / total} : Way{};
  }

  /// Looks for a zone of the goal within `range` and not behind a wall.
  [[nodiscard]] THRONG_HD GoalSighting sight(uint32_t field, Vec2 point, float range, const Marks& marks,
                                             const NearWalls& walls) const {
    constexpr float kDepth = 0.02F;  // m; a zone that only touches the far side of a wall stays hidden
    GoalSighting nearest;
    THRONG_NO_UNROLL
    for (const uint32_t zone : zones_of(field)) {
      const Region& region = marks.zones[zone].region;
      if (!region.may_be_within(point, range)) {
        continue;
      }
      if (region.contains(marks.edges, point)) {
        return {zone, Vec2(0.0F)};
      }
      const Vec2 way = region.way_to_outline(marks.edges, point);
      if (length_squared(way) <= square(range) && !walls.hide(way + kDepth * direction_of(way))) {
        range = glm::length(way);
        nearest = {zone, way};
      }
    }
    return nearest;
  }
};

}  // namespace throng
