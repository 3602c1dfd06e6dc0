// Segments and regions in the ground plane, and the index that finds those near a point.
#pragma once

#include "kernels/core/math.hpp"
#include "kernels/core/views.hpp"

namespace throng {

struct Segment {
  Vec2 a;
  Vec2 b;

  /// Where the foot of the perpendicular from `point` lies: 0 at a, 1 at b.
  [[nodiscard]] THRONG_HD float along(Vec2 point) const {
    return glm::dot(point - a, b - a) / greater(length_squared(b - a), 1e-30F);
  }

  /// From the segment's nearest point to `point`.
  [[nodiscard]] THRONG_HD Vec2 offset_to(Vec2 point) const {
    return (point - a) - saturate(along(point)) * (b - a);
  }

  /// Whether the way from `from` to `from + way` crosses. A point on the line counts as left of it, so
  /// one passage is one crossing; an end on the way counts, so nothing slips between joined segments.
  [[nodiscard]] THRONG_HD bool crossed_by(Vec2 from, Vec2 way) const {
    return crossed_between(from, from + way);
  }

  [[nodiscard]] THRONG_HD bool crossed_between(Vec2 from, Vec2 to) const {
    return (cross(b - a, from - a) < 0) != (cross(b - a, to - a) < 0) &&
           cross(to - from, a - from) * cross(to - from, b - from) <= 0;
  }
};

/// An area bounded by segments, with any number of parts and holes.
struct Region {
  Vec2 low;
  Vec2 high;
  uint32_t first_edge;
  uint32_t edge_count;

  [[nodiscard]] THRONG_HD bool contains(Span<const Segment> edges, Vec2 point) const {
    if (point.x < low.x || point.y < low.y || point.x > high.x || point.y > high.y) {
      return false;
    }
    bool inside = false;
    THRONG_NO_UNROLL
    for (const Segment& edge : edges.part(first_edge, edge_count)) {
      if ((edge.a.y > point.y) != (edge.b.y > point.y) &&
          (cross(edge.b - edge.a, point - edge.a) > 0) == (edge.b.y > edge.a.y)) {
        inside = !inside;
      }
    }
    return inside;
  }

  [[nodiscard]] THRONG_HD bool is_crossed_between(Span<const Segment> edges, Vec2 from, Vec2 to) const {
    bool crossed = false;
    THRONG_NO_UNROLL
    for (const Segment& edge : edges.part(first_edge, edge_count)) {
      crossed = crossed || edge.crossed_between(from, to);
    }
    return crossed;
  }

  /// From `point` to the nearest point of the outline.
  [[nodiscard]] THRONG_HD Vec2 way_to_outline(Span<const Segment> edges, Vec2 point) const {
    Vec2 nearest(kFar, 0.0F);
    THRONG_NO_UNROLL
    for (const Segment& edge : edges.part(first_edge, edge_count)) {
      const Vec2 way = -edge.offset_to(point);
      if (length_squared(way) < length_squared(nearest)) {
        nearest = way;
      }
    }
    return nearest;
  }

  [[nodiscard]] THRONG_HD bool may_be_within(Vec2 point, float distance) const {
    return length_squared(point - glm::clamp(point, low, high)) <= square(distance);
  }

  [[nodiscard]] THRONG_HD bool is_within(Span<const Segment> edges, Vec2 point, float distance) const {
    return may_be_within(point, distance) &&
           (contains(edges, point) || length_squared(way_to_outline(edges, point)) <= square(distance));
  }
};

/// Square cells, each listing the items within `reach` of any of its points.
struct PlaneIndex {
  Vec2 origin{0.0F};
  float inverse_cell = 0;
  float reach = 0;  ///< m
  glm::ivec2 size{0};
  const uint32_t* starts = nullptr;
  const uint32_t* items = nullptr;

  [[nodiscard]] THRONG_HD Span<const uint32_t> near(Vec2 point) const {
    const Vec2 cell = (point - origin) * inverse_cell;
    if (!(cell.x >= 0 && cell.y >= 0 && cell.x < static_cast<float>(size.x) &&
          cell.y < static_cast<float>(size.y))) {
      return {};
    }
    const uint32_t* start = starts + (static_cast<int>(cell.y) * size.x + static_cast<int>(cell.x));
    return {items + start[0], start[1] - start[0]};
  }
};

}  // namespace throng
