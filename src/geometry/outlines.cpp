#include "geometry/outlines.hpp"

#include <algorithm>
#include <glm/glm.hpp>
#include <map>
#include <set>
#include <utility>

namespace throng {
namespace {

/// Gives each point the first one that was seen within the tolerance of it.
class EndSnapper {
 public:
  explicit EndSnapper(double tolerance) : tolerance_(tolerance) {}

  glm::dvec2 operator()(glm::dvec2 point) {
    const glm::dvec2 cell = glm::floor(point / tolerance_);
    for (const double column : {cell.x - 1, cell.x, cell.x + 1}) {
      const auto last = seen_.upper_bound({column, cell.y + 1});
      for (auto near = seen_.lower_bound({column, cell.y - 1}); near != last; ++near) {
        if (glm::distance(near->second, point) <= tolerance_) {
          return near->second;
        }
      }
    }
    seen_.emplace(std::pair(cell.x, cell.y), point);
    return point;
  }

 private:
  double tolerance_;
  std::multimap<std::pair<double, double>, glm::dvec2> seen_;
};

/// As a face of an upright wall is, seen from above.
bool has_no_width(const Chain& ring) {
  const glm::dvec2 along =
      std::ranges::max(ring, {}, [&](glm::dvec2 point) { return glm::distance(point, ring[0]); }) - ring[0];
  return std::ranges::all_of(ring, [&](glm::dvec2 point) {
    const glm::dvec2 offset = point - ring[0];
    return std::abs(along.x * offset.y - along.y * offset.x) <= 1e-9 * glm::dot(along, along);
  });
}

/// The same for a line and its reverse.
std::vector<std::pair<double, double>> key_of_line(const Chain& line) {
  std::vector<std::pair<double, double>> forward;
  std::ranges::transform(line, std::back_inserter(forward),
                         [](glm::dvec2 at) { return std::pair(at.x, at.y); });
  return std::min(forward, {forward.rbegin(), forward.rend()});
}

}  // namespace

void close_outlines(Figures& figures, double tolerance) {
  std::vector<Chain> loose;
  const auto take_if_closed = [&](Chain& line) {
    if (line.size() <= 3 || glm::distance(line.front(), line.back()) > tolerance) {
      return false;
    }
    line.back() = line.front();
    figures.areas.push_back({line});
    return true;
  };
  EndSnapper snap(tolerance);
  std::set<std::vector<std::pair<double, double>>> seen;
  for (Chain& line : std::exchange(figures.lines, {})) {
    if (!take_if_closed(line)) {
      line.front() = snap(line.front());
      line.back() = snap(line.back());
      if (seen.insert(key_of_line(line)).second) {
        loose.push_back(std::move(line));
      }
    }
  }
  for (Chain& line : join_lines(loose)) {
    if (!take_if_closed(line)) {
      figures.lines.push_back(std::move(line));
    }
  }
  for (Polygon& area : std::exchange(figures.areas, {})) {
    if (area.size() == 1 && has_no_width(area.front())) {
      figures.lines.push_back(std::move(area.front()));
    } else {
      figures.areas.push_back(std::move(area));
    }
  }
}

}  // namespace throng
