// Finds the door that an exit zone stands for, so that the flow does not depend on how the zone was drawn.
#pragma once

#include "compile/wall_chains.hpp"
#include "geometry/outline.hpp"

namespace throng {

/// The zones in which some crowd leaves without waiting, in order. The tables list their exits after the zones.
std::vector<uint32_t> exit_zones(const Settings& settings);

/// What the exits of a scene are laid out among. Coordinates are from the world's centre.
struct ExitGround {
  ExitGround(const Scenario& scenario, glm::dvec3 origin, const Seams& seams, float reach);

  [[nodiscard]] bool is_floor(Vec2 point) const;

  Vec2 low;
  Vec2 high;
  bool enclosed;
  Outline outline;
  WallTables walls;  ///< with the world's edges, and all doors open
  std::vector<Segment> open_doors;
  std::vector<Segment> closed_doors;
};

/// Where people leave by one zone, worked out from its shape and the walls around it.
struct Exit {
  /// How far inside a zone a door may lie, in m, and still be where people leave.
  static constexpr float kDeepest = 3;

  Exit(const Area& zone, const ExitGround& ground);

  Area target;                      ///< what people make for: the thresholds, and the zone away from them
  std::vector<Segment> thresholds;  ///< the narrowest lines across the ways into the zone
  std::vector<Segment> openings;    ///< walls that stand for a door, each with the floor on its left
  std::vector<Segment> rim;         ///< where people can enter the zone
  std::vector<std::string> doubts;
};

}  // namespace throng
