// Gives the members of a unit their places.
#pragma once

#include "kernels/systems/units/compile/army_tables.hpp"

namespace throng {

/// A living member of a unit.
struct Recruit {
  uint32_t id;
  Vec2 at;  ///< m from the world's centre
};

/// The state of a unit that has had no orders. `in_ranks` says that it has just been spawned in its formation.
Unit new_unit(const CompiledScene& scene, uint32_t crowd, std::span<const Recruit> members, bool in_ranks);

/// Fills the formation from its front, so that each gets a place in about the part where it stands. Those
/// beyond its size get none. `members` are in the order of their ids, which with `in_ranks` is that of their
/// places.
void assign_places(const ArmyTables& tables, const Unit& unit, std::span<const Recruit> members, bool in_ranks,
                   std::vector<Soldier>& soldiers);

}  // namespace throng
