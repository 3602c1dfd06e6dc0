// One round of combat, which lasts Δt = 0.1 s.
//
// A fighter with an enemy within `fight_radius` deals ⌊strike_rate · Δt + U⌋ blows, where U is uniform from 0
// to 1. Each blow takes `damage` from the victim's `health`, and all blows of a round land at once. A fighter
// flees when strain + wounds / 4 reaches its morale. Strain is the team's share of losses times √(enemies /
// friends). These are a game's rules, fitted to no battle. Where all can reach all, they give Lanchester's
// square law.
#pragma once

#include "kernels/core/atomics.hpp"
#include "kernels/systems/beacons/beacons.hpp"
#include "kernels/systems/combat/combat.hpp"

namespace throng {

/// Blows are summed as integers; this many kill an unhurt fighter.
inline constexpr float kBlowUnits = 0x1p30F;
// The sum's high bits count what else has befallen a fighter in the round.
inline constexpr int64_t kFright = int64_t{1} << 48U;  ///< a blow from the flank or the rear
inline constexpr int64_t kThrow = int64_t{1} << 56U;   ///< a rider has thrown it down

/// The nearest enemy of some kind that a fighter has seen.
template <int Dims>
struct Sighting {
  float squared = kFar;  ///< m²
  uint32_t index = kNone;
  Vec<Dims> offset{0.0F};
};

/// A fighter strikes the nearest enemy, and makes for the nearest one that does not flee.
template <int Dims>
struct Targets {
  Sighting<Dims> any;
  Sighting<Dims> unbroken;
};

/// Those within kNearSight.
template <class Self>
THRONG_HD Targets<Self::kDims> look_near(const Self& self) {
  Targets<Self::kDims> targets;
  self.for_each_near(self.crowd.combat.near_range(), [&](uint32_t index, Tag tag, typename Self::Vector offset,
                                                         float squared) {
    // Most are settled without a look at their crowd's row.
    const bool is_nearer = squared < (tag.has(Tag::kFleeing) ? targets.any.squared : targets.unbroken.squared);
    if (!is_nearer || tag.crowd() == self.tag.crowd()) {
      return;
    }
    const auto& theirs = self.sim.crowds[tag.crowd()];
    if (theirs.team == self.crowd.team || !theirs.combat.enabled) {
      return;
    }
    if (squared < targets.any.squared) {
      targets.any = {squared, index, offset};
    }
    if (!tag.has(Tag::kFleeing)) {
      targets.unbroken = {squared, index, offset};
    }
  });
  return targets;
}

/// Takes that much health from a fighter when the round ends. `marks` are kFright or kThrow.
template <class Sim>
THRONG_HD void deal(const Sim& sim, uint32_t victim, float damage, int64_t marks = 0) {
  const auto& victims = sim.crowds[sim.now.position[victim].tag.crowd()];
  const float health =
      victims.draw(victims.combat.health, sim.seed, sim.now.velocity[victim].id, Purpose::health);
  atomic_add(sim.blows[victim], static_cast<int64_t>(saturate(damage / health) * kBlowUnits) + marks);
}

/// A unit's front reaches 60° to each side, and its rear 45°.
template <class Self>
THRONG_HD void strike(const Self& self, const Sighting<Self::kDims>& victim) {
  const auto& sim = self.sim;
  const CombatParams& combat = self.crowd.combat;
  const float chance = random_unit(sim.seed, self.id, Purpose::strike, sim.clock->step);
  const float blows = std::floor(combat.strike_rate * sim.round_seconds + chance);
  if (blows <= 0) {
    return;
  }
  const CombatParams& theirs = sim.crowds[sim.now.position[victim.index].tag.crowd()].combat;
  const Stance stance = theirs.is_unit ? sim.now.fighter[victim.index].stance() : Stance{};
  const float ahead = stance.has_angles() ? -glm::dot(stance.guard(), direction_of(Vec2(victim.offset))) : 1;
  if (ahead >= 0.5F && stance.down() == 0) {
    deal(sim, victim.index, blows * combat.damage);
  } else {
    const bool is_exposed = ahead < -0.707F || stance.down() > 0;
    deal(sim, victim.index, blows * combat.damage * (is_exposed ? theirs.rear : theirs.flank), kFright);
  }
}

/// Picks this round's direction and deals this round's blows. `look()` gives the Targets. A soldier in a unit
/// is left the offset to its foe in place of an urge, for the unit's passes to read.
template <class Self, class Look>
THRONG_HD void choose_attack(const Self& self, const Look& look) {
  using Vector = typename Self::Vector;
  const auto& sim = self.sim;
  const CombatParams& combat = self.crowd.combat;
  const bool fleeing = self.tag.has(Tag::kFleeing);
  Fighter& fighter = sim.now.fighter[self.index];
  const auto set_urge = [&](Vector urge) {
    for (int axis = 0; axis < Self::kDims; ++axis) {
      fighter.urge[axis] = urge[axis];
    }
  };
  if (is_asleep(self) || (Self::kDims == 2 && fighter.stance().down() > 0)) {
    set_urge(Vector(0.0F));
    return;
  }

  const auto [any, unbroken] = look();
  if (!fleeing && any.squared <= square(combat.fight_radius)) {
    strike(self, any);
  }
  if (combat.is_unit) {
    set_urge(fleeing || unbroken.index != kNone ? unbroken.offset : any.offset);
    return;
  }

  const Tactics& tactics = sim.tactics[self.tag.crowd()];
  Vector urge(0.0F);
  if (unbroken.index != kNone) {
    const bool in_reach = unbroken.squared < square(0.8F * combat.fight_radius);
    urge = direction_of(unbroken.offset) * (fleeing ? -1.0F : (in_reach ? 0.1F : 1.0F));
  } else if (tactics.has_enemy && (fleeing || self.crowd.leg_count == 0)) {
    constexpr float kSafeDistance = 60;  // m; flight slows to a halt on the way there
    const Vector offset = sim.edges.nearest_image(Vector(tactics.enemy) - Vector(self.place()));
    urge = direction_of(offset) * (fleeing ? -saturate(3 * (1 - glm::length(offset) / kSafeDistance)) : 1.0F);
  }
  set_urge(urge);
}

/// Lands the round's blows on a fighter. Returns whether it still lives.
template <class Sim>
THRONG_HD bool survives(const Sim& sim, uint32_t index, int64_t blows) {
  float& wounds = sim.now.fighter[index].wounds;
  if (blows != 0) {
    wounds += static_cast<float>(blows) / kBlowUnits;
    sim.blows[index] = 0;
  }
  // The margin lets n blows of 1/n kill in spite of rounding.
  if (wounds < 0.9999F) {
    return true;
  }
  Tag& tag = sim.now.position[index].tag;
  tag.bits = (tag.bits | Tag::kDead) & ~Tag::kFleeing;
  sim.now.velocity[index] = {0, 0, 0, sim.now.velocity[index].id};
  return false;
}

/// It flees if this strain, together with its wounds, reaches its morale.
template <class Sim>
THRONG_HD void test_morale(const Sim& sim, uint32_t index, float strain) {
  Tag& tag = sim.now.position[index].tag;
  const auto& crowd = sim.crowds[tag.crowd()];
  if (strain + 0.25F * sim.now.fighter[index].wounds >=
      crowd.draw(crowd.combat.morale, sim.seed, sim.now.velocity[index].id, Purpose::morale)) {
    tag.bits |= Tag::kFleeing;
  }
}

}  // namespace throng
