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
  self.for_each_near(self.crowd.combat.near_range(),
                     [&](uint32_t index, Tag tag, typename Self::Vector offset, float squared) {
                       const auto& theirs = self.sim.crowds[tag.crowd()];
                       if (theirs.team == self.crowd.team || !theirs.combat.enabled) {
                         return;
                       }
                       if (squared < targets.any.squared) {
                         targets.any = {squared, index, offset};
                       }
                       if (squared < targets.unbroken.squared && !tag.has(Tag::kFleeing)) {
                         targets.unbroken = {squared, index, offset};
                       }
                     });
  return targets;
}

/// Picks this round's direction and deals this round's blows. `look()` gives the Targets.
template <class Self, class Look>
THRONG_HD void choose_attack(const Self& self, const Look& look) {
  using Vector = typename Self::Vector;
  const auto& sim = self.sim;
  const CombatParams& combat = self.crowd.combat;
  const bool fleeing = self.tag.has(Tag::kFleeing);
  if (is_asleep(self)) {
    sim.now.fighter[self.index].urge = Vec3(0.0F);
    return;
  }

  const auto [any, unbroken] = look();
  if (!fleeing && any.squared <= square(combat.fight_radius)) {
    const float chance = random_unit(sim.seed, self.id, Purpose::strike, sim.clock->step);
    const float blows = std::floor(combat.strike_rate * sim.round_seconds + chance);
    if (blows > 0) {
      const auto& victims = sim.crowds[sim.now.position[any.index].tag.crowd()];
      const float health =
          victims.draw(victims.combat.health, sim.seed, sim.now.velocity[any.index].id, Purpose::health);
      atomic_add(sim.blows[any.index],
                 static_cast<int64_t>(saturate(blows * combat.damage / health) * kBlowUnits));
    }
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
  sim.now.fighter[self.index].urge = widen(urge);
}

/// Lands the round's blows on one fighter, who may die or break.
template <class Sim>
THRONG_HD void apply_damage(const Sim& sim, uint32_t index) {
  Tag& tag = sim.now.position[index].tag;
  const CombatParams& combat = sim.crowds[tag.crowd()].combat;
  if (!combat.enabled || tag.has(Tag::kDead)) {
    return;
  }
  float& wounds = sim.now.fighter[index].wounds;
  wounds += static_cast<float>(sim.blows[index]) / kBlowUnits;
  sim.blows[index] = 0;
  const uint32_t id = sim.now.velocity[index].id;
  // The margin lets n blows of 1/n kill in spite of rounding.
  if (wounds >= 0.9999F) {
    tag.bits = (tag.bits | Tag::kDead) & ~Tag::kFleeing;
    sim.now.velocity[index] = {0, 0, 0, id};
  } else if (sim.tactics[tag.crowd()].strain + 0.25F * wounds >=
             sim.crowds[tag.crowd()].draw(combat.morale, sim.seed, id, Purpose::morale)) {
    tag.bits |= Tag::kFleeing;
  }
}

}  // namespace throng
