// The copy of the state that is drawn.
#pragma once

#include "kernels/core/sprite.hpp"
#include "kernels/ground/interpolation.hpp"
#include "kernels/step/body_force.hpp"
#include "kernels/step/census.hpp"
#include "kernels/step/particle_view.hpp"
#include "kernels/systems/fluid/law.hpp"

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

/// 1/m² or 1/m³, round a particle.
template <Features Set>
THRONG_HD float density_at(const ParticleView<Set>& self) {
  if (!self.sim.grid.sorts()) {
    return 0;
  }
  if (self.crowd.fluid.enabled) {
    return sample_fluid(self).density;
  }
  const float radius = 5 * self.crowd.radius.mean;
  float sum = density_weight<kDimsOf<Set>>(0, radius);
  self.for_each_near(radius, [&](uint32_t, Tag, auto, float squared) {
    sum += density_weight<kDimsOf<Set>>(squared, radius);
  });
  return sum;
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
  const Vec3 point = position_before(sim.edges, sim.walls, widen(self.position), widen(self.velocity), lag);
  return self.uses(feature::kLevels) ? sim.atlas.place_of(Vec2(point)) : point;
}

/// Writes 1 for each particle that has not left, for a scan that gives their places among the sprites.
struct MarkPresent {
  static constexpr const char* kLabel = "publish";
  uint32_t* marks;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    marks[index] = sim.now.position[index].tag.has_left() ? 0 : 1;
  }
};

/// Runs over particles, and writes a Sprite for each that has not left.
template <Features Set>
struct Publish {
  static constexpr const char* kLabel = "publish";
  static constexpr uint32_t kGrain = 512;
  Sprite* sprites;
  const uint32_t* places;  ///< null if nobody has left
  Shade shade;
  OwnNumber own;  ///< what Shade::behaviour shows
  float lag;      ///< s by which the picture is to lie before the state

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index >= sim.clock->count || sim.now.position[index].tag.has_left()) {
      return;
    }
    const ParticleView<Set> self(sim, index);
    Vec2 facing = direction_of(facing_of(self, Vec2(self.velocity)));
    facing = length_squared(facing) > 0 ? facing : Vec2(1, 0);
    const bool fights = self.crowd.combat.enabled || self.crowd.combat.is_unit;
    const bool is_down = kDimsOf<Set> == 2 && fights && sim.now.fighter[index].stance().down() > 0;
    const bool person = (self.crowd.walk.enabled || fights) && !is_down;
    sprites[places != nullptr ? places[index] : index] = {
        place_before(self, lag),
        self.radius,
        value(self),
        PackedDirection<std::int16_t>::of(person ? facing : Vec2(0.0F)),
        self.tag,
        self.id};
  }

 private:
  [[nodiscard]] THRONG_HD float value(const ParticleView<Set>& self) const {
    switch (shade) {
      case Shade::state:
        return static_cast<float>(activity_of(self));
      case Shade::speed:
        return glm::length(self.velocity);
      case Shade::density:
        return density_at(self);
      case Shade::force:
        return body_force(self);
      case Shade::profile:
        return profile_number(self) >= 0 ? static_cast<float>(profile_number(self)) : not_a_number();
      case Shade::behaviour:
        return static_cast<float>(own.of(self.crowd.own_bits, self.index));
      default:
        return 0;
    }
  }
};

}  // namespace throng
