// The copy of the state that is drawn.
#pragma once

#include "kernels/step/activity.hpp"
#include "kernels/step/body_force.hpp"
#include "kernels/systems/fluid/law.hpp"

namespace throng {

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

/// The value that colours a particle.
template <Features Set>
THRONG_HD float shade_of(const ParticleView<Set>& self, Shade shade, OwnNumber own) {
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
    if (index >= sim.clock->count || sim.now.position[index].tag.has_left() ||
        !sim.serves<Set>(sim.now.position[index])) {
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
        shade_of(self, shade, own),
        PackedDirection<std::int16_t>::of(person ? facing : Vec2(0.0F)),
        self.tag,
        self.id};
  }
};

}  // namespace throng
