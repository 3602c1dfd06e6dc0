// How a fighter moves between rounds.
//
// It wants the velocity urge · speed · aggression in m/s, or urge · speed in flight. The urge is a vector of at
// most unit length that the last round chose; see attack.hpp. A soldier in a unit wants urge · speed, and its
// urge may be longer.
#pragma once

#include "kernels/systems/combat/combat.hpp"

namespace throng {

/// Offers the intent to fight, to flee or to hold its ground.
template <class Self>
class CombatLaw {
 public:
  THRONG_HD explicit CombatLaw(const Self& self) : self_(self) {}

  THRONG_HD void finish(Motion<Self::kDims>& motion) const {
    if (!self_.uses(feature::kCombat)) {
      return;
    }
    const Fighter fighter = self_.sim.now.fighter[self_.index];
    self_.sim.next.fighter[self_.index] = fighter;
    const CombatParams& combat = self_.crowd.combat;
    const typename Self::Vector urge(fighter.urge);
    if ((combat.enabled || combat.is_unit) && !self_.has_left()) {
      const bool flees = self_.tag.has(Tag::kFleeing);
      const Priority when_urged = flees ? Priority::flee : Priority::fight;
      motion.offer({.priority = length_squared(urge) > 0 ? when_urged : Priority::hold_ground,
                    .velocity = urge * (combat.speed * (flees || combat.is_unit ? 1.0F : combat.aggression)),
                    .rate = kFighterDriveRate,
                    .top_speed = combat.speed});
    }
  }

 private:
  const Self& self_;
};

}  // namespace throng
