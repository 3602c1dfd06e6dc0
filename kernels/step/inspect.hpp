// Finds the particle under the pointer, and all there is to know about one.
#pragma once

#include "kernels/core/ray.hpp"
#include "kernels/step/observe.hpp"
#include "kernels/step/readout.hpp"
#include "kernels/systems/beacons/law.hpp"

namespace throng {

/// Leaves in `best` a rank above the particle's id. Those hit come first, by depth; then those missed least.
struct PickParticle {
  static constexpr const char* kLabel = "publish";
  Ray ray;
  const uint8_t* hidden;  ///< by crowd
  uint64_t* best;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    const Position position = sim.now.position[index];
    const CrowdRow& crowd = sim.crowds[position.tag.crowd()];
    const float radius = radius_of(crowd, position.tag);
    const Vec3 place = sim.place_of(position);
    const float floor = ray.storeys.drawn(place.z);
    Vec3 offset = place - ray.origin;
    if (!sim.is_aloft(position.tag)) {
      // It is drawn standing on the ground: take the height at which the ray passes it.
      const Vec2 level(ray.direction);
      const float passing = ray.origin.z + ray.direction.z * glm::dot(Vec2(offset), level) /
                                               greater(length_squared(level), 1e-12F);
      offset.z = floor +
                 bounded(passing - floor, radius,
                         (crowd.walk.enabled || crowd.combat.enabled ? 4.5F : 1.0F) * radius) -
                 ray.origin.z;
    }
    const float depth = glm::dot(offset, ray.direction);
    const float miss = glm::length(offset - depth * ray.direction) - radius;
    if (depth > 0 && miss < ray.spread * depth && hidden[position.tag.crowd()] == 0 &&
        !position.tag.has_left() && ray.storeys.show(place.z)) {
      const uint32_t rank = miss <= 0 ? ~bits_of(depth) : ~bits_of(miss / depth) >> 1U;
      atomic_max(*best, uint64_t{rank} << 32U | sim.now.velocity[index].id);
    }
  }
};

/// Runs over particles. The one with this id fills in the readout for the inspector.
template <Features Set>
struct InspectParticle {
  static constexpr const char* kLabel = "publish";
  uint32_t id;
  ParticleReadout* readout;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (sim.now.velocity[index].id != id || sim.now.position[index].tag.has_left() ||
        !sim.serves<Set>(sim.now.position[index])) {
      return;
    }
    const ParticleView<Set> self(sim, index);
    *readout = {true,
                index,
                self.tag,
                self.place(),
                widen(self.velocity),
                self.radius,
                self.mass(),
                body_force(self),
                receive(sim.beacons, self.place()).level,
                self.uses(feature::kCombat) ? sim.now.fighter[index].wounds : 0,
                activity_of(self),
                self.uses(feature::kWalk) ? sim.now.walker[index] : Walker{},
                self.uses(feature::kAgenda) ? sim.now.person[index] : Person{},
                self.uses(feature::kSpin) ? sim.now.spin[index].rate : Vec3(0.0F)};
  }
};

using ObservePasses = PassList<MarkPresent, Publish<feature::kAll2D>, Publish<feature::kAll3D>, PickParticle,
                               InspectParticle<feature::kAll2D>, InspectParticle<feature::kAll3D>>;

}  // namespace throng
