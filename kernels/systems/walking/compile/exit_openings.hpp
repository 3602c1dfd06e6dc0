// The stretches of wall that an exit zone lies against, and that stand for its door.
#pragma once

#include <functional>

#include "compile/wall_chains.hpp"
#include "geometry/chains.hpp"
#include "kernels/ground/walls.hpp"

namespace throng {

/// An opening's threshold lies this far before the wall, in m, so that people reach it first.
inline constexpr float kSill = 0.06F;

/// The straight stretches of these walls that the zone covers, each with the zone on its left. With
/// `from_behind`, it is enough that the zone touches an outline from outside.
std::vector<Segment> covered_by(const std::function<bool(Vec2)>& zone, const std::vector<Wall>& walls,
                                bool from_behind);

/// Where an opening takes away the walls that run along it, to `depth` behind it.
Strip strip_behind(Segment opening, double depth);

/// Gives a doorway its depth, where the opening has been cut out of a wall that is drawn as one line. Without
/// jambs, it would pass 5 % more people than a real door.
void add_jambs(std::vector<WallChain>& walls, Segment opening);

/// The stretches of a line where `holds(point)`, to a centimetre or so.
std::vector<Segment> parts_where(Segment line, const std::function<bool(Vec2)>& holds);

}  // namespace throng
