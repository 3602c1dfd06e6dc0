// What a particle is doing, which way it faces and where it is, as those who only watch it ask.
#pragma once

#include "kernels/core/sprite.hpp"
#include "kernels/ground/interpolation.hpp"
#include "kernels/step/census.hpp"
#include "kernels/step/particle_view.hpp"

namespace throng {

template <Features Set>
THRONG_HD Activity activity_of(const ParticleView<Set>& self) {
  if (self.tag.has(Tag::kDead | Tag::kFleeing)) {
    return self.tag.has(Tag::kDead) ? Activity::dead : Activity::fleeing;
  }
  if (is_asleep(self)) {
    return Activity::unaware;
  }
  if (self.uses(feature::kCombat) && self.crowd.combat.enabled && self.sim.now.fighter[self.index].wounds > 0) {
    return Activity::wounded;
  }
  if (self.uses(feature::kWalk) && self.crowd.walk.enabled) {
    const Walker walker = self.sim.now.walker[self.index];
    const bool is_steered = steering_of(self).is_set();
    if (!is_steered && (walker.best == kLost || is_stuck(self.sim, self.crowd, walker, Vec2(self.position)))) {
      return Activity::stuck;
    }
    if (self.uses(feature::kAgenda) && !is_steered) {
      const Person& person = self.sim.now.person[self.index];
      if (person.doing == Doing::reacting || person.doing == Doing::served) {
        return Activity::waiting;
      }
      if (walker.stage == 0 && self.sim.agenda->rows[self.tag.crowd()].awaits_alarm) {
        return Activity::unaware;
      }
    }
    if (walker.waiting() && !is_steered) {
      return Activity::waiting;
    }
    return glm::length(self.velocity) < 0.4F * walker.speed() ? Activity::queueing : Activity::moving;
  }
  return self.crowd.fixed ? Activity::waiting : Activity::moving;
}

/// Among the scene's profiles, or −1.
template <Features Set>
THRONG_HD double profile_number(const ParticleView<Set>& self) {
  const Span<const ProfileRow> profiles =
      self.uses(feature::kAgenda) ? self.sim.agenda->rows[self.tag.crowd()].profiles : Span<const ProfileRow>();
  return profiles.empty() ? -1 : static_cast<double>(profiles[self.sim.now.person[self.index].profile].number);
}

/// Where a figure would face at that velocity. It is short, or zero, for one that has no way to go.
template <Features Set>
THRONG_HD Vec2 facing_of(const ParticleView<Set>& self, Vec2 velocity) {
  if (self.crowd.walk.enabled && self.uses(feature::kWalk)) {
    return velocity + 0.3F * unpack_pair(self.stored_velocity.z);
  }
  if (self.crowd.combat.is_unit) {
    return self.sim.now.fighter[self.index].stance().facing();
  }
  return self.crowd.combat.enabled ? velocity + 5.0F * Vec2(self.sim.now.fighter[self.index].urge) : velocity;
}

/// Its true place, `lag` seconds ago.
template <Features Set>
THRONG_HD Vec3 place_before(const ParticleView<Set>& self, float lag) {
  const SimParams& sim = self.sim;
  return self.place_of(position_before(sim.edges, sim.walls, widen(self.position), widen(self.velocity), lag));
}

}  // namespace throng
