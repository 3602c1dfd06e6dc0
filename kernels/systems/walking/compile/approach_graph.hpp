// The approaches that those who weigh queues choose from: one for each way out of each room.
#pragma once

#include "geometry/rooms.hpp"
#include "kernels/systems/walking/compile/routes.hpp"
#include "kernels/systems/walking/compile/tiling.hpp"

namespace throng {

struct ApproachGraph {
  /// What an approach's field is to cover and to lead to.
  struct Reach {
    uint32_t goal;
    Rooms::Box rooms;
    uint32_t zone;  ///< which of the goal's zones it ends at, if it does
    Region target;  ///< of an approach that ends at the goal, in the places' edges
  };

  /// It takes as many openings as the memory for their fields allows. `is_floor` tells where people can be.
  ApproachGraph(const Places& places, const Routes& routes, const Tiling& tiling, const Edges& edges,
                const std::function<bool(Vec2)>& is_floor);
  ApproachGraph() = default;

  std::vector<Approach> approaches;  ///< by goal, as yet without fields and lengths
  std::vector<Reach> reaches;        ///< one for each approach
  std::vector<Onward> onward;
  std::vector<Queue> queues;
  std::vector<Gap> gaps;
  std::vector<Segment> openings;
  std::vector<std::string> warnings;
};

}  // namespace throng
