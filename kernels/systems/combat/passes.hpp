// The passes of a round of combat, which follow a census.
#pragma once

#include "kernels/step/census.hpp"
#include "kernels/step/particle_view.hpp"
#include "kernels/systems/combat/far_sight.hpp"

namespace throng {

/// Finds each crowd's nearest enemy crowd and its team's strain. It runs over crowds.
struct PlanTactics {
  static constexpr const char* kLabel = "combat";

  THRONG_HD void operator()(const SimParams& sim, uint32_t crowd) const {
    const Census& own = sim.census[crowd];
    const Vec3 here = centre_of<float>(sim, own.of_alive, glm::max(own.alive, 1U));

    Tactics tactics{};
    float nearest = kFar;
    float friends = 0;
    float fallen = 0;
    float enemies = 0;
    for (uint32_t other = 0; other < sim.crowds.size; ++other) {
      if (!sim.crowds[other].combat.enabled) {
        continue;
      }
      if (sim.crowds[other].team == sim.crowds[crowd].team) {
        friends += static_cast<float>(sim.census[other].alive);
        fallen += static_cast<float>(sim.census[other].dead);
        tactics.has_fugitives = tactics.has_fugitives || sim.census[other].fleeing > 0;
      } else if (const uint32_t unbroken = sim.census[other].alive - sim.census[other].fleeing; unbroken > 0) {
        enemies += static_cast<float>(unbroken);
        const Vec3 there = centre_of<float>(sim, sim.census[other].of_unbroken, unbroken);
        if (const float distance = glm::length(sim.edges.nearest_image(there - here)); distance < nearest) {
          nearest = distance;
          tactics.enemy = there;
          tactics.has_enemy = true;
        }
      }
    }
    tactics.strain = friends > 0 ? fallen / (friends + fallen) * std::sqrt(enemies / friends) : 0;
    sim.tactics[crowd] = tactics;
  }
};

/// Those who look no farther than kNearSight pick their targets and strike.
template <Features Set>
struct ChooseAttacks {
  static constexpr const char* kLabel = "combat";
  static constexpr uint32_t kGrain = 128;
  static constexpr int kBlocks = Set == feature::kArmies ? 12 : 6;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index < sim.active()) {
      const ParticleView<Set> self(sim, index);
      if (self.crowd.combat.enabled && !self.crowd.combat.looks_far() && !self.tag.has(Tag::kDead)) {
        choose_attack(self, [&] { return look_near(self); });
      }
    }
  }
};

/// Enters each living fighter in the map, which has been cleared.
template <Features Set>
struct MapFighters {
  static constexpr const char* kLabel = "far sight";
  FighterMap map;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index < sim.active()) {
      const Position position = sim.now.position[index];
      const CrowdRow& crowd = sim.crowds[position.tag.crowd()];
      if (crowd.combat.enabled && !position.tag.has(Tag::kDead)) {
        map.add(index, vector_of<kDimsOf<Set>>(position), crowd.team);
      }
    }
  }
};

/// Those who look farther pick their targets and strike.
template <Features Set>
struct ChooseFarAttacks {
  static constexpr const char* kLabel = "far sight";
  static constexpr uint32_t kGrain = 128;
  FighterMap map;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index >= sim.active()) {
      return;
    }
    const Tag tag = sim.now.position[index].tag;
    const CombatParams& combat = sim.crowds[tag.crowd()].combat;
    if (combat.enabled && combat.looks_far() && !tag.has(Tag::kDead)) {
      const ParticleView<Set> self(sim, index);
      choose_attack(self, [&] { return FarSight<ParticleView<Set>>(self, map).look(); });
    }
  }
};

/// Lands the round's blows, all at once.
struct ApplyDamage {
  static constexpr const char* kLabel = "combat";

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index >= sim.active()) {
      return;
    }
    const Tag tag = sim.now.position[index].tag;
    if (sim.crowds[tag.crowd()].combat.enabled && !tag.has(Tag::kDead) &&
        survives(sim, index, sim.blows[index])) {
      test_morale(sim, index, sim.tactics[tag.crowd()].strain);
    }
  }
};

using CombatPasses =
    PassList<PlanTactics, ChooseAttacks<feature::kArmies>, ChooseAttacks<feature::kAll2D>,
             ChooseAttacks<feature::kAll3D>, MapFighters<feature::kAll2D>, MapFighters<feature::kAll3D>,
             ChooseFarAttacks<feature::kAll2D>, ChooseFarAttacks<feature::kAll3D>, ApplyDamage>;

}  // namespace throng
