// Cutting chains of points, in double precision.
#pragma once

#include <cmath>
#include <glm/common.hpp>
#include <optional>

#include "geometry/polygons.hpp"

namespace throng {

/// A part of a line, from 0 at its start to 1 at its end.
struct Stretch {
  double from;
  double to;
};

/// The stretches where `holds(share)` is true. It looks at `samples` places, and refines the ends.
template <class Holds>
std::vector<Stretch> stretches_where(int samples, Holds&& holds) {
  std::vector<Stretch> found;
  bool held = false;
  for (int sample = 0; sample <= samples; ++sample) {
    double after = static_cast<double>(sample) / samples;
    if (holds(after) == held) {
      continue;
    }
    double before = sample > 0 ? after - 1.0 / samples : after;
    for (int halving = 0; sample > 0 && halving < 12; ++halving) {
      const double middle = (before + after) / 2;
      if (holds(middle) == held) {
        before = middle;
      } else {
        after = middle;
      }
    }
    held = !held;
    if (held) {
      found.push_back({after, 1});
    } else {
      found.back().to = before;
    }
  }
  return found;
}

/// A rectangle along the line from `a` to `b`, between two offsets to the left of it.
struct Strip {
  glm::dvec2 a;
  glm::dvec2 b;
  double low;
  double high;

  /// How far along the line a point lies, and how far to its left.
  [[nodiscard]] glm::dvec2 coordinates(glm::dvec2 point) const;
  [[nodiscard]] glm::dvec2 point_at(double along, double left) const;
  [[nodiscard]] Polygon outline() const;
};

/// The stretch of the line from `from` to `to` that lies in the box, if it has a length.
std::optional<Stretch> stretch_in_box(glm::dvec2 from, glm::dvec2 to, glm::dvec2 low, glm::dvec2 high);

/// What is left of the chain, in the same direction. With `only_along`, what crosses the strip stays whole.
std::vector<Chain> cut_out(const Chain& chain, const Strip& strip, bool only_along);

/// The parts of the chain that lie in the box.
std::vector<Chain> clip(const Chain& chain, glm::dvec2 low, glm::dvec2 high);

/// The part of the area that lies in the box.
Area clip(const Area& area, glm::dvec2 low, glm::dvec2 high);

Area shifted(Area area, glm::dvec2 shift);
Chain shifted(Chain chain, glm::dvec2 shift);

/// The least box round some points. It starts empty.
struct Extent {
  glm::dvec2 low{HUGE_VAL};
  glm::dvec2 high{-HUGE_VAL};

  static Extent of(const Chain& chain);
  static Extent of(const Area& area);

  bool operator==(const Extent&) const = default;
  void include(const Extent& other) { *this = {glm::min(low, other.low), glm::max(high, other.high)}; }
  [[nodiscard]] Extent widened(double margin) const { return {low - margin, high + margin}; }
  [[nodiscard]] bool meets(const Extent& other) const {
    return low.x <= other.high.x && low.y <= other.high.y && other.low.x <= high.x && other.low.y <= high.y;
  }
};

}  // namespace throng
