// What the navigation fields are built from.
#pragma once

#include "kernels/ground/atlas.hpp"
#include "kernels/systems/walking/navigation.hpp"

namespace throng {

// The kinds of steps that a body may be unable to take, as bits.
inline constexpr uint8_t kStairs = 1;
inline constexpr uint8_t kEscalator = 2;

THRONG_HD uint8_t steps_of(const Deck& deck) {
  if (!deck.is_link() || deck.kind == LinkKind::ramp) {
    return 0;
  }
  return deck.kind == LinkKind::escalator ? kEscalator : kStairs;
}

/// What the solver knows about a node, whatever the goal.
struct Ground {
  static constexpr float kGapUnits = 1000;  ///< to the m
  float clearance;                          ///< m to the nearest wall
  float slowness;                           ///< cost of a metre
  uint16_t gap_units;                       ///< the width of the gap that it lies in, or the most
  uint8_t cuts : 4;   ///< a bit for each neighbour beyond an opening: left, right, below, above
  uint8_t bans : 4;   ///< likewise, for each that lies against a one-way line
  uint8_t steps : 2;  ///< kStairs or kEscalator, or 0
  bool is_ghost : 1;  ///< then it takes its way from the real deck

  /// Whether the way of a body that needs `least_gap` may lead on from here.
  [[nodiscard]] THRONG_HD bool admits(float least_gap, float spacing) const {
    const float gap = static_cast<float>(gap_units) / kGapUnits;
    const float slack = 0.75F * spacing;  // some node is this near to a gap's middle
    return gap >= least_gap &&
           clearance >= lesser(greater(kWayClearance, least_gap / 2 - slack), gap / 2 - slack);
  }
};

/// What one field is built from.
struct FieldRecipe {
  uint32_t field;
  uint32_t first_job;  ///< there is one for each of its tiles
  float least_gap;     ///< m
  float lift_toll;     ///< m that it costs to take a lift at all, or kFar
  uint32_t avoids;     ///< kinds of steps
  Region
      target;  ///< in EikonalWork::edges; without edges, the field leads to all of its zones or to an opening
};

/// A tile that a ghost lies in, and the one that holds the same ground on the real deck. Both are fine.
struct TwinTiles {
  glm::ivec2 copy;
  glm::ivec2 real;
  uint32_t ghost;
};

/// Where a stair turns on a level: between the inner ends of a flight that rises from it and one that falls.
struct Newel {
  Segment line;
  float width;  ///< m, of the narrower flight
  float angle;  ///< rad

  /// The cost of a metre that makes all lanes round it about equally long. By their true lengths, everyone
  /// would take the innermost, and a stair would pass a single file however wide it was.
  [[nodiscard]] THRONG_HD float slowness_at(Vec2 point) const {
    const float radius = bounded(glm::length(line.offset_to(point)), 0.25F, width);
    const float well = glm::distance(line.a, line.b);
    return greater((angle * width + well) / (angle * radius + well), 1);
  }
};

/// A shut door, on the way of someone who has no other.
struct ShutDoor {
  Segment line;
  float toll;  ///< m
};

}  // namespace throng
