// Builds the index of what lies near each cell of the ground.
#pragma once

#include <algorithm>
#include <vector>

#include "kernels/ground/geometry.hpp"

namespace throng {

/// Calls `visit(x, y)` for each cell of a grid that may come within `reach` of the segment.
template <class Visit>
void for_each_cell_near(Segment segment, float reach, Vec2 origin, float cell, glm::ivec2 size, Visit&& visit) {
  const auto index = [&](double position, int axis) {
    return static_cast<int>(
        glm::clamp(std::floor((position - origin[axis]) / cell), -1.0, static_cast<double>(size[axis])));
  };
  const glm::dvec2 a(segment.a.y < segment.b.y ? segment.a : segment.b);
  const glm::dvec2 b(segment.a.y < segment.b.y ? segment.b : segment.a);
  for (int y = std::max(index(a.y - reach, 1), 0); y <= std::min(index(b.y + reach, 1), size.y - 1); ++y) {
    const auto x_at = [&](double height, double level) {
      return b.y > a.y ? glm::mix(a.x, b.x, glm::clamp((height - a.y) / (b.y - a.y), 0.0, 1.0)) : level;
    };
    const double bottom = origin.y + y * static_cast<double>(cell);
    const double first = x_at(bottom - reach, a.x);
    const double last = x_at(bottom + cell + reach, b.x);
    for (int x = std::max(index(std::min(first, last) - reach, 0), 0);
         x <= std::min(index(std::max(first, last) + reach, 0), size.x - 1); ++x) {
      visit(x, y);
    }
  }
}

struct IndexTables {
  /// A segment, or the box that it spans.
  struct Item {
    Segment extent;
    bool is_box = false;
  };

  IndexTables() = default;
  IndexTables(const std::vector<Item>& things, Vec2 low, Vec2 high, float reach);

  /// The index, for use on the host.
  [[nodiscard]] PlaneIndex view() const;

  PlaneIndex layout;
  std::vector<uint32_t> starts;
  std::vector<uint32_t> items;
};

}  // namespace throng
