// Cuts the floor into rooms, at the openings where a crowd may have to queue.
//
// An opening is a neck of the medial axis that is much narrower than the room on one of its sides, or a line
// that is given. A room is whatever hangs together without them: a hall with its pillars, or a corridor.
#pragma once

#include "geometry/medial_axis.hpp"

namespace throng {

struct Rooms {
  struct Box {
    Vec2 low{kFar};
    Vec2 high{-kFar};

    void include(const Box& other) { *this = {glm::min(low, other.low), glm::max(high, other.high)}; }
    [[nodiscard]] bool meets(const Box& other) const {
      return low.x <= other.high.x && low.y <= other.high.y && other.low.x <= high.x && other.low.y <= high.y;
    }
  };

  /// The rooms on the two sides of an opening. Both are the same where there is a wide way round.
  struct Sides {
    uint32_t left;
    uint32_t right;
  };

  struct Opening {
    Segment line;
    float width;               ///< m; of a passage with one way in and one out, the least
    std::vector<Sides> sides;  ///< a given line may cross several passages, or none
  };

  /// Which necks count, in m.
  struct Limits {
    float narrowest;  ///< anything less is a wall
    float widest;
  };

  /// The `given` lines become the first openings, in their order.
  Rooms(const MedialAxis& axis, const std::vector<Segment>& given, Limits limits);

  std::vector<Box> boxes;  ///< one round each room
  std::vector<Opening> openings;
};

}  // namespace throng
