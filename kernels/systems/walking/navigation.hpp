// Navigation fields: for each goal, the length of the way there and its direction, at every point.
//
// The ground is cut into square tiles, each a lattice of nodes that includes its own border: fine near
// walls, coarse in the open. A field holds the nodes of a rectangle of tiles, which is the whole ground or one
// room.
#pragma once

#include "kernels/ground/marks.hpp"
#include "kernels/ground/walls.hpp"

namespace throng {

inline constexpr float kFineSpacing = 0.1F;  ///< m between nodes near walls
/// A way keeps at least this far from walls, in m, except down the middle of a narrow gap.
inline constexpr float kWayClearance = 0.175F;
/// A goal this near, in m, is aimed at directly if it is in sight.
inline constexpr float kGoalSight = 0.4F;

/// Where one square's nodes start among those of the whole ground, and how fine its lattice is.
struct alignas(8) Tile {
  uint32_t first_node;
  uint32_t cells;  ///< along each side
};

/// The way to one goal from one node.
struct alignas(8) FieldNode {
  float remaining;  ///< m, longer on slow ground; kFar where there is no way
  PackedDirection<std::int16_t> direction;
};

/// Where one field leads, and which tiles it covers.
struct alignas(16) Field {
  glm::ivec2 low;
  glm::ivec2 size;
  uint32_t first_row;   ///< in Navigation::rows
  uint32_t approach;    ///< or kNone
  uint32_t first_zone;  ///< of its goal, in Navigation::goal_zones
  uint32_t zone_count;

  [[nodiscard]] THRONG_HD uint32_t tile_count() const { return size.x * size.y; }
  [[nodiscard]] THRONG_HD bool covers(glm::ivec2 tile) const {
    return static_cast<uint32_t>(tile.x - low.x) < static_cast<uint32_t>(size.x) &&
           static_cast<uint32_t>(tile.y - low.y) < static_cast<uint32_t>(size.y);
  }
};

/// A field's value between nodes: the unit vector to walk along, and the m that are left, or kFar.
template <class Real>
struct WayOf {
  PlaneVector<Real> direction{0.0F, 0.0F};
  Real remaining = kFar;
};
using Way = WayOf<float>;

/// The way at a point between four nodes. `for_each_corner(visit)` calls `visit(node, weight)` for each.
template <class Real, class ForEachCorner>
THRONG_HD WayOf<Real> way_between(const ForEachCorner& for_each_corner) {
  PlaneVector<Real> leading{0.0F, 0.0F};
  Real heaviest = 0;
  for_each_corner([&](auto mark, Real weight) {
    if (const auto leads = mark.remaining > 0 && mark.remaining < kFar && weight > heaviest;
        is_worth_it(leads)) {
      heaviest = pick(leads, weight, heaviest);
      leading = pick(leads, mark.direction.get(), leading);
    }
  });
  // Where ways part round an obstacle, their mean would lead into it: follow the nearest node's.
  WayOf<Real> sum{.remaining = 0};
  Real total = 0;
  for_each_corner([&](auto mark, Real weight) {
    const auto has_way = mark.remaining < kFar;
    if (!is_worth_it(has_way)) {
      return;
    }
    if (const auto agrees = dot(mark.direction.get(), leading) >= 0; is_worth_it(agrees)) {
      const Real counted = pick(has_way && agrees, weight, 0.0F);
      sum.direction += counted * mark.direction.get();
      sum.remaining += counted * mark.remaining;
      total += counted;
    }
  });
  const auto has_way = total > 0;
  return is_worth_it(has_way)
             ? WayOf<Real>{direction_of(sum.direction), pick(has_way, sum.remaining / total, kFar)}
             : WayOf<Real>{};
}

/// The way's direction, turned to the left by the angle whose tangent is `swerve`.
template <class Vector, class Real>
THRONG_HD Vector swerved(const Vector& direction, Real swerve) {
  return direction_of(direction + swerve * left_of(direction));
}

/// The nearest of a goal's zones, as seen from a point.
struct GoalSighting {
  uint32_t zone = kNone;
  Vec2 way{0.0F};  ///< zero inside the zone
};

/// Whether the region is within `range` and not behind a wall. If so, `way` leads to it, or is zero inside.
THRONG_HD bool is_in_sight(const Region& region, Span<const Segment> edges, Vec2 point, float range,
                           const NearWalls& walls, Vec2& way) {
  constexpr float kDepth = 0.02F;  // m; a zone that only touches the far side of a wall stays hidden
  if (!region.may_be_within(point, range)) {
    return false;
  }
  const Vec2 found = region.contains(edges, point) ? Vec2(0.0F) : region.way_to_outline(edges, point);
  if (length_squared(found) > square(range) || walls.hide(found + kDepth * direction_of(found))) {
    return false;
  }
  way = found;
  return true;
}

/// The fields of all goals on their shared tiles, which walkers ask for the way.
struct Navigation {
  /// No node's weight is zero, so a point on a node in a wall still has a way.
  static constexpr float kLeastShare = 0.001F;
  Vec2 origin{0.0F};
  float tile_size = 0;  ///< m
  glm::ivec2 size{0};
  Span<const Tile> tiles;
  Span<const Field> fields;
  Span<const uint32_t> goal_zones;
  const int64_t* rows =
      nullptr;  ///< for each field's rows of tiles, from a node's number to its place in `nodes`
  FieldNode* nodes = nullptr;
  const Walls* one_ways = nullptr;  ///< lines that people cross only from right to left; null if there are none
  bool has_shut_doors = false;

  /// Whether the way crosses a line against its direction.
  [[nodiscard]] THRONG_HD bool forbids(Vec2 from, Vec2 way) const {
    if (one_ways == nullptr) {
      return false;
    }
    bool is_against = false;
    const int pieces = static_cast<int>(glm::length(way) / (2 * one_ways->index.reach)) + 1;
    for (int piece = 0; piece < pieces; ++piece) {
      const Vec2 middle = from + way * ((static_cast<float>(piece) + 0.5F) / static_cast<float>(pieces));
      for (const uint32_t index : one_ways->index.near(middle)) {
        const Segment line = one_ways->all[index].line;
        is_against = is_against || (cross(line.b - line.a, way) < 0 && line.crossed_by(from, way));
      }
    }
    return is_against;
  }

  /// A field's node by its number, in a tile that the field covers.
  [[nodiscard]] THRONG_HD FieldNode& node(const Field& field, glm::ivec2 tile, uint32_t number) const {
    return nodes[rows[field.first_row + (tile.y - field.low.y)] + number];
  }

  [[nodiscard]] THRONG_HD glm::ivec2 tile_at(Vec2 point) const {
    const Vec2 tiles_out = (point - origin) / tile_size;
    return glm::clamp(glm::ivec2(floor_of(tiles_out.x), floor_of(tiles_out.y)), glm::ivec2(0), size - 1);
  }
  [[nodiscard]] THRONG_HD Tile tile(glm::ivec2 at) const { return tiles[at.y * size.x + at.x]; }
  [[nodiscard]] THRONG_HD Vec2 corner(glm::ivec2 at) const { return origin + Vec2(at) * tile_size; }
  [[nodiscard]] THRONG_HD float spacing(Tile of) const { return tile_size / static_cast<float>(of.cells); }

  [[nodiscard]] THRONG_HD Span<const uint32_t> zones_of(uint32_t field) const {
    return goal_zones.part(fields[field].first_zone, fields[field].zone_count);
  }

  [[nodiscard]] THRONG_HD Way way(uint32_t field, Vec2 point) const {
    const glm::ivec2 at = tile_at(point);
    const Tile here = tile(at);
    if (!fields[field].covers(at)) {
      return {};
    }
    const Vec2 lattice = (point - corner(at)) / spacing(here);
    const glm::ivec2 cell = glm::clamp(glm::ivec2(lattice), 0, static_cast<int>(here.cells) - 1);
    const Vec2 share = glm::clamp(lattice - Vec2(cell), kLeastShare, 1 - kLeastShare);
    const FieldNode* below = &node(fields[field], at, here.first_node + cell.y * (here.cells + 1) + cell.x);
    const FieldNode* above = below + (here.cells + 1);
    const auto for_each_corner = [&, a = below[0], b = below[1], c = above[0], d = above[1]](auto&& visit) {
      visit(a, (1 - share.x) * (1 - share.y));
      visit(b, share.x * (1 - share.y));
      visit(c, (1 - share.x) * share.y);
      visit(d, share.x * share.y);
    };

    return way_between<float>(for_each_corner);
  }

  /// Looks for a zone of the goal within `range` and not behind a wall.
  [[nodiscard]] THRONG_HD GoalSighting sight(uint32_t field, Vec2 point, float range, const Marks& marks,
                                             const NearWalls& walls) const {
    GoalSighting nearest;
    THRONG_NO_UNROLL
    for (const uint32_t zone : zones_of(field)) {
      if (is_in_sight(marks.zones[zone].region, marks.edges, point, range, walls, nearest.way)) {
        nearest.zone = zone;
        range = glm::length(nearest.way);
        if (range == 0) {
          break;
        }
      }
    }
    return nearest;
  }
};

}  // namespace throng
