// The narrowest place of a passage, however many lanes it has.
//
// The least cut of a region in the plane is the shortest path from its one side to its other, where walls cost
// nothing and each gap between two of them its width (Mitchell 1990).
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "kernels/ground/geometry.hpp"

namespace throng {

/// Nobody finds a way through a gap of less, in m.
inline constexpr float kLeastGap = 0.35F;

/// A least cut: the gaps that everyone must pass, whose widths add up to that of the bottleneck.
struct Narrows {
  std::vector<Segment> gaps;   ///< none if the passage is closed
  std::vector<Segment> walls;  ///< those on the path
  bool has_door = false;

  [[nodiscard]] float width() const;
};

/// The walls and doors among which a least cut is sought, and the rules for which gaps count.
struct Passage {
  std::vector<Segment> walls;
  std::vector<Segment> doors;          ///< open ones from wall to wall, which are preferred to gaps near them
  std::function<bool(Vec2)> contains;  ///< no gap is taken outside
  std::function<bool(Segment)> is_solid;  ///< whether a gap lies within a thick wall
  std::function<float(Vec2)> depth;       ///< m; of equal gaps, the least deep is taken

  /// From the wall nearest to `from` to the one nearest to `to`.
  [[nodiscard]] std::optional<Narrows> narrows(Vec2 from, Vec2 to) const;
};

float length_of(Segment line);
Vec2 midpoint_of(Segment line);
/// To the nearest of the lines, or kFar if there is none.
float distance_to(const std::vector<Segment>& lines, Vec2 point);
size_t nearest_of(const std::vector<Segment>& lines, Vec2 point);

}  // namespace throng
