// Tells inside from outside quickly, for outlines with thousands of segments.
#pragma once

#include <vector>

#include "geometry/polygons.hpp"
#include "kernels/ground/geometry.hpp"

namespace throng {

class Outline {
 public:
  explicit Outline(const std::vector<Segment>& segments);
  [[nodiscard]] bool contains(Vec2 point) const;

  Vec2 low{kFar};
  Vec2 high{-kFar};

 private:
  [[nodiscard]] size_t band_at(float y) const;

  std::vector<std::vector<Segment>> bands_;
};

/// The area's segments, with `origin` as their zero.
std::vector<Segment> segments_of(const Area& area, glm::dvec3 origin);

}  // namespace throng
