#include "geometry/chains.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace throng {
namespace {

/// `kept(from, to)` gives the stretches of each segment that stay.
template <class Cached>
std::vector<Chain> keep_stretches(const Chain& chain, Cached&& kept) {
  std::vector<Chain> parts;
  for (size_t end = 1; end < chain.size(); ++end) {
    const auto at = [&](double share) {
      return share == 1 ? chain[end] : chain[end - 1] + share * (chain[end] - chain[end - 1]);
    };
    for (const Stretch stretch : kept(chain[end - 1], chain[end])) {
      if (stretch.to - stretch.from < 1e-9) {
        continue;
      }
      if (parts.empty() || parts.back().back() != at(stretch.from)) {
        parts.push_back({at(stretch.from)});
      }
      parts.back().push_back(at(stretch.to));
    }
  }
  // A ring that was cut elsewhere is still whole where it began.
  if (parts.size() > 1 && parts.back().back() == parts.front().front()) {
    parts.back().insert(parts.back().end(), parts.front().begin() + 1, parts.front().end());
    parts.erase(parts.begin());
  }
  return parts;
}

}  // namespace

glm::dvec2 Strip::coordinates(glm::dvec2 point) const {
  const glm::dvec2 along = glm::normalize(b - a);
  const glm::dvec2 offset = point - a;
  return {glm::dot(along, offset), along.x * offset.y - along.y * offset.x};
}

glm::dvec2 Strip::point_at(double along, double left) const {
  const glm::dvec2 unit = glm::normalize(b - a);
  return a + along * unit + left * glm::dvec2(-unit.y, unit.x);
}

Polygon Strip::outline() const {
  const double length = glm::distance(a, b);
  return {
      {point_at(0, low), point_at(length, low), point_at(length, high), point_at(0, high), point_at(0, low)}};
}

std::optional<Stretch> stretch_in_box(glm::dvec2 from, glm::dvec2 to, glm::dvec2 low, glm::dvec2 high) {
  Stretch inside{0, 1};
  for (int axis = 0; axis < 2; ++axis) {
    const double run = to[axis] - from[axis];
    if (run != 0) {
      const auto [enters, leaves] =
          std::minmax({(low[axis] - from[axis]) / run, (high[axis] - from[axis]) / run});
      inside = {std::max(inside.from, enters), std::min(inside.to, leaves)};
    } else if (from[axis] < low[axis] || from[axis] > high[axis]) {
      return std::nullopt;
    }
  }
  return inside.from < inside.to ? std::optional(inside) : std::nullopt;
}

std::vector<Chain> cut_out(const Chain& chain, const Strip& strip, bool only_along) {
  const double length = glm::distance(strip.a, strip.b);
  return keep_stretches(chain, [&](glm::dvec2 from, glm::dvec2 to) -> std::vector<Stretch> {
    from = strip.coordinates(from);
    to = strip.coordinates(to);
    const auto cut = stretch_in_box(from, to, {0, strip.low}, {length, strip.high});
    if (!cut || (only_along && std::abs(to.x - from.x) < std::abs(to.y - from.y))) {
      return {{0, 1}};
    }
    return {{0, cut->from}, {cut->to, 1}};
  });
}

std::vector<Chain> clip(const Chain& chain, glm::dvec2 low, glm::dvec2 high) {
  return keep_stretches(chain, [&](glm::dvec2 from, glm::dvec2 to) {
    const auto inside = stretch_in_box(from, to, low, high);
    return inside ? std::vector{*inside} : std::vector<Stretch>();
  });
}

Area clip(const Area& area, glm::dvec2 low, glm::dvec2 high) {
  const Area box = {rectangle(low, high)};
  return combine(box, combine(box, area));
}

Area shifted(Area area, glm::dvec2 shift) {
  for (Polygon& polygon : area) {
    std::ranges::for_each(polygon, [&](Chain& ring) { ring = shifted(std::move(ring), shift); });
  }
  return area;
}

Chain shifted(Chain chain, glm::dvec2 shift) {
  std::ranges::for_each(chain, [&](glm::dvec2& point) { point += shift; });
  return chain;
}

Extent Extent::of(const Chain& chain) {
  Extent extent;
  std::ranges::for_each(chain, [&](glm::dvec2 point) { extent.include({point, point}); });
  return extent;
}

Extent Extent::of(const Area& area) {
  Extent extent;
  std::ranges::for_each(area, [&](const Polygon& polygon) { extent.include(of(polygon.front())); });
  return extent;
}

}  // namespace throng
