// The end of a round in a scene with units: blows land, and fighters fall, break or rally.
//
// A soldier breaks when its unit's share of losses, its fear and a quarter of its wounds add up to its morale.
// The losses count from the unit's last rally.
#pragma once

#include "kernels/systems/units/soldier.hpp"

namespace throng {

THRONG_HD void test_soldier(const SimParams& sim, const UnitView& unit, uint32_t index, int64_t frights) {
  constexpr float kFearOfABlow = 0.2F;  // of the crowd's `fear`, for one from the flank or the rear
  constexpr double kSteadied = 5;       // s after a rally in which nobody breaks
  Tag& tag = sim.now.position[index].tag;
  const CrowdRow& crowd = sim.crowds[unit.crowd];
  const uint32_t id = sim.now.velocity[index].id;
  const Unit& state = unit.state;
  const auto has_heard = [&](double since, float spread) {
    return time_of(sim) >= since + hearing_time(sim, id + crowd.key_shift, spread);
  };
  Soldier& soldier = unit.army.soldiers[id];
  if (state.duty == Duty::rout && has_heard(state.since, unit.order().spread)) {
    tag.bits |= Tag::kFleeing;
  } else if (time_of(sim) < state.rallied + state.rally_spread + kSteadied) {
    tag.bits &= has_heard(state.rallied, state.rally_spread) ? ~Tag::kFleeing : ~0U;
    soldier.fear = 0;
  } else if (crowd.combat.enabled) {
    if (frights > 0) {
      soldier.fear += kFearOfABlow * unit.row.fear;
    }
    const Census& census = sim.census[unit.crowd];
    const float dead = positive(static_cast<float>(census.dead) - static_cast<float>(state.forgotten));
    test_morale(sim, index, dead / (dead + static_cast<float>(census.alive)) + soldier.fear);
  }
}

THRONG_HD void end_round(const SimParams& sim, const Army& army, uint32_t index) {
  constexpr float kDownTime = 4;  // s
  const Tag tag = sim.now.position[index].tag;
  const CombatParams& combat = sim.crowds[tag.crowd()].combat;
  const int64_t blows = sim.blows[index];
  if (tag.has(Tag::kDead) || (combat.enabled ? !survives(sim, index, blows % kFright) : !combat.is_unit)) {
    return;
  }
  Fighter& fighter = sim.now.fighter[index];
  if (blows >= kThrow) {
    fighter.take(fighter.stance().down_for(
        static_cast<uint32_t>(lesser(kDownTime / sim.round_seconds + 1, Stance::kLongestDown))));
  } else if (fighter.stance().down() > 0) {
    fighter.take(fighter.stance().down_for(fighter.stance().down() - 1));
  }
  if (const UnitView unit{army, tag.crowd()};
      unit.exists() && sim.now.velocity[index].id < army.soldiers.size) {
    test_soldier(sim, unit, index, blows / kFright);
  } else if (combat.enabled) {
    test_morale(sim, index, sim.tactics[tag.crowd()].strain);
  }
}

}  // namespace throng
