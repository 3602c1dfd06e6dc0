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
    // It has no branches, so that one thread's loads overlap.
#ifdef __CUDA_ARCH__
#pragma unroll 8
#endif
    for (uint32_t other = 0; other < sim.crowds.size; ++other) {
      const Census& theirs = sim.census[other];
      const uint32_t unbroken = theirs.alive - theirs.fleeing;
      const auto dead = static_cast<float>(theirs.dead);
      const Vec3 there = centre_of<float>(sim, theirs.of_unbroken, glm::max(unbroken, 1U));
      const bool fights = sim.crowds[other].combat.enabled;
      const bool shares_team = sim.crowds[other].team == sim.crowds[crowd].team;
      const bool is_friend = fights && shares_team;
      const bool is_enemy = fights && !shares_team && unbroken > 0;
      friends += is_friend ? static_cast<float>(theirs.alive) : 0;
      fallen += is_friend ? dead : 0;
      enemies += is_enemy ? static_cast<float>(unbroken) : 0;
      tactics.has_fugitives = tactics.has_fugitives || (is_friend && unbroken < theirs.alive);
      const float distance = glm::length(sim.edges.nearest_image(there - here));
      tactics.enemy = is_enemy && distance < nearest ? there : tactics.enemy;
      nearest = is_enemy ? lesser(distance, nearest) : nearest;
    }
    tactics.has_enemy = nearest < kFar;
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
