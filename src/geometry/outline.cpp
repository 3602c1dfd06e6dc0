#include "geometry/outline.hpp"

#include <algorithm>

namespace throng {

Outline::Outline(const std::vector<Segment>& segments)
    : bands_(std::clamp<size_t>(segments.size() / 4, 1, 4096)) {
  for (const Segment& segment : segments) {
    low = glm::min(low, segment.a);
    high = glm::max(high, segment.a);
  }
  for (const Segment& segment : segments) {
    for (size_t band = band_at(std::min(segment.a.y, segment.b.y));
         band <= band_at(std::max(segment.a.y, segment.b.y)); ++band) {
      bands_[band].push_back(segment);
    }
  }
}

size_t Outline::band_at(float y) const {
  return static_cast<size_t>(saturate((y - low.y) / greater(high.y - low.y, 1e-30F)) *
                             static_cast<float>(bands_.size() - 1));
}

bool Outline::contains(Vec2 point) const {
  const std::vector<Segment>& band = bands_[band_at(point.y)];
  const auto count = static_cast<uint32_t>(band.size());
  return Region{low, high, 0, count}.contains({band.data(), count}, point);
}

std::vector<Segment> segments_of(const Area& area, glm::dvec3 origin) {
  std::vector<Segment> segments;
  for (const Polygon& polygon : area) {
    for (const Chain& ring : polygon) {
      for (size_t end = 1; end < ring.size(); ++end) {
        segments.push_back({ring[end - 1] - glm::dvec2(origin), ring[end] - glm::dvec2(origin)});
      }
    }
  }
  return segments;
}

}  // namespace throng
