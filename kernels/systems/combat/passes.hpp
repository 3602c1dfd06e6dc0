// The passes of a round of combat, which follow a census.
#pragma once

#include "kernels/step/census.hpp"
#include "kernels/step/particle_view.hpp"
#include "kernels/systems/combat/attack.hpp"

namespace throng {

/// Runs over crowds.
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
      } else if (const uint32_t unbroken = sim.census[other].alive - sim.census[other].fleeing; unbroken > 0) {
        enemies += static_cast<float>(unbroken);
        const Vec3 there = centre_of<float>(sim, sim.census[other].of_unbroken, unbroken);
        if (const float distance = glm::length(sim.edges.nearest_image(there - here)); distance < nearest) {
          nearest = distance;
          tactics = {there, true, 0};
        }
      }
    }
    tactics.strain = friends > 0 ? fallen / (friends + fallen) * std::sqrt(enemies / friends) : 0;
    sim.tactics[crowd] = tactics;
  }
};

template <Features Set>
struct ChooseAttacks {
  static constexpr const char* kLabel = "combat";
  static constexpr uint32_t kGrain = 128;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index < sim.active()) {
      const ParticleView<Set> self(sim, index);
      if (self.crowd.combat.enabled && !self.tag.has(Tag::kDead)) {
        choose_attack(self);
      }
    }
  }
};

struct ApplyDamage {
  static constexpr const char* kLabel = "combat";

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index < sim.active()) {
      apply_damage(sim, index);
    }
  }
};

using CombatPasses = PassList<PlanTactics, ChooseAttacks<feature::kArmies>, ChooseAttacks<feature::kAll2D>,
                              ChooseAttacks<feature::kAll3D>, ApplyDamage>;

}  // namespace throng
