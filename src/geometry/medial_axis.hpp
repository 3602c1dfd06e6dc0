// The medial axis of the space between walls: all points with two nearest walls. It is a graph that runs down
// the middle of every passage, and knows the passage's width.
#pragma once

#include <vector>

#include "kernels/ground/geometry.hpp"

namespace throng {

struct MedialAxis {
  /// The centre of a disc that touches three walls or corners.
  struct Node {
    Vec2 at;
    float width;  ///< m; the disc's diameter
  };

  struct Edge {
    uint32_t from;
    uint32_t to;
    float width;   ///< m, at its narrowest
    Segment gap;   ///< from wall to wall there
    bool is_neck;  ///< those walls face each other, so the passage does not narrow any further
  };

  /// The walls may cross and overlap. They count to the millimetre, or more coarsely beyond 100 km.
  explicit MedialAxis(const std::vector<Segment>& walls);

  std::vector<Node> nodes;
  std::vector<Edge> edges;
};

}  // namespace throng
