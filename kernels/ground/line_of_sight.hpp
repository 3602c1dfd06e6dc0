// Sight over any distance. NearWalls::hide serves only within the wall index's reach.
#pragma once

#include "kernels/ground/edges.hpp"
#include "kernels/ground/walls.hpp"

namespace throng {

/// Whether a wall crosses the way. It takes the walls near one point after another, until one does.
THRONG_HD bool is_hidden(const Walls& walls, const Edges& edges, Vec2 from, Vec2 way) {
  if (walls.all.empty()) {
    return false;
  }
  const Vec2 centre(0.5F * (edges.low + edges.high));
  const int pieces = static_cast<int>(glm::length(way) / (2 * walls.index.reach)) + 1;
  for (int piece = 0; piece < pieces; ++piece) {
    const Vec2 middle = from + way * ((static_cast<float>(piece) + 0.5F) / static_cast<float>(pieces));
    // Past a periodic seam, the whole way moves back into the world.
    const Vec2 shift = edges.nearest_image(middle - centre) - (middle - centre);
    for (const uint32_t wall : walls.index.near(middle + shift)) {
      if (walls.all[wall].line.crossed_by(from + shift, way)) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace throng
