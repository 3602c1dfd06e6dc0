// The decks and ghosts of a building, in coordinates from the world's centre.
#pragma once

#include <memory>
#include <vector>

#include "geometry/plane_index.hpp"
#include "kernels/ground/atlas.hpp"
#include "scenario/scenario.hpp"

namespace throng {

/// All is empty in a scene without levels or terrain. Terrain alone makes one deck.
struct DeckTables {
  /// One side of a portal.
  struct Doorstep {
    uint32_t ghost;
    uint32_t twin;  ///< the other side, or kNone
    float pace;     ///< the share of a door's flow that its link passes
  };

  DeckTables() = default;
  /// The links' tallies follow each other from `first_tally` on.
  DeckTables(const Scenario& scenario, glm::dvec3 origin, float reach, uint32_t first_tally);

  /// For use on the host.
  [[nodiscard]] Atlas view() const;
  /// Where a point of the atlas really is.
  [[nodiscard]] Vec3 place_of(Vec2 point) const { return all.empty() ? widen(point) : view().place_of(point); }

  std::vector<Deck> all;
  std::vector<Ghost> ghosts;
  std::vector<Doorstep> doorsteps;
  std::vector<Segment> edges;
  std::vector<uint16_t> squares;
  IndexTables index;
  Atlas layout;                            ///< with null pointers
  std::shared_ptr<const Terrain> terrain;  ///< what one of the decks points to
  std::shared_ptr<const Relief> relief;    ///< which holds its heights
};

}  // namespace throng
