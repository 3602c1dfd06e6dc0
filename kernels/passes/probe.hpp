// Finds the particle under the pointer, and all there is to know about one.
#pragma once

#include "kernels/passes/observe.hpp"

namespace throng {

struct Ray {
  Vec3 origin;
  Vec3 direction;
  float spread;  ///< the tangent of the angle by which it may miss
};

/// Leaves in `best` a rank above the particle's id. Those hit come first, by depth; then those missed least.
struct Pick {
  static constexpr const char* kLabel = "publish";
  Ray ray;
  const uint8_t* hidden;  ///< by crowd
  uint64_t* best;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    const Position position = sim.now.position[index];
    const CrowdRow& crowd = sim.crowds[position.tag.crowd()];
    const float radius = radius_of(crowd, position.tag);
    Vec3 offset = Vec3(position.x, position.y, position.z) - ray.origin;
    if ((sim.features & feature::k3D) == 0) {
      // It is drawn standing on the ground: take the height at which the ray passes it.
      const Vec2 level(ray.direction);
      const float passing = ray.origin.z + ray.direction.z * glm::dot(Vec2(offset), level) /
                                               greater(length_squared(level), 1e-12F);
      offset.z = bounded(passing, radius, (crowd.walk.enabled || crowd.combat.enabled ? 4.5F : 1.0F) * radius) -
                 ray.origin.z;
    }
    const float depth = glm::dot(offset, ray.direction);
    const float miss = glm::length(offset - depth * ray.direction) - radius;
    if (depth > 0 && miss < ray.spread * depth && hidden[position.tag.crowd()] == 0 &&
        !position.tag.has_left()) {
      const uint32_t rank = miss <= 0 ? ~bits_of(depth) : ~bits_of(miss / depth) >> 1U;
      atomic_max(*best, uint64_t{rank} << 32U | sim.now.velocity[index].id);
    }
  }
};

struct Portrait {
  bool found;
  Tag tag;
  Vec3 position;
  Vec3 velocity;
  float radius;
  float mass;
  float body_force;
  float level;  ///< dB
  float wounds;
  Activity activity;
  Walker walker;
};

template <Features Set>
struct Portray {
  static constexpr const char* kLabel = "publish";
  uint32_t id;
  Portrait* portrait;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (sim.now.velocity[index].id != id || sim.now.position[index].tag.has_left()) {
      return;
    }
    const Body<Set> self(sim, index);
    *portrait = {true,
                 self.tag,
                 widen(self.position),
                 widen(self.velocity),
                 self.radius,
                 self.mass(),
                 body_force(self),
                 sim.beacons.receive(widen(self.position)).level,
                 self.uses(feature::kCombat) ? sim.now.fighter[index].wounds : 0,
                 activity_of(self),
                 self.uses(feature::kWalk) ? sim.now.walker[index] : Walker{}};
  }
};

}  // namespace throng
