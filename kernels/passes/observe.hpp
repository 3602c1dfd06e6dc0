// Passes that only look: body force, the maps, and the copy of the state that is drawn.
#pragma once

#include "kernels/passes/body.hpp"
#include "kernels/passes/census.hpp"
#include "kernels/sprite.hpp"

namespace throng {

inline constexpr float kCrowdedDensity = 4;  ///< 1/m²; IMO's mark of congestion
inline constexpr float kDensityRadius = 1;   ///< m, over which maps count people

/// N; the spring force of all of a particle's contacts with others.
template <Features Set>
THRONG_HD float body_force(const Body<Set>& self) {
  const SimParams& sim = self.sim;
  float load = 0;
  if (self.crowd.contact.enabled && !self.tag.has(Tag::kDead)) {
    self.template for_each_near<true>(
        self.radius + sim.largest_radius, [&](uint32_t, Tag tag, auto, float squared) {
          const float overlap = self.radius + radius_of(sim.crowds[tag.crowd()], tag) - std::sqrt(squared);
          load += sim.pairs[self.tag.crowd()][tag.crowd()].spring * positive(overlap);
        });
  }
  return load;
}

/// What a particle at `distance² = squared` adds to a density smoothed over `radius`.
template <int Dims>
THRONG_HD float density_weight(float squared, float radius) {
  constexpr float kPi = std::numbers::pi_v<float>;
  const float peak = Dims == 3 ? 15 / (8 * kPi * cube(radius)) : 2 / (kPi * square(radius));
  return peak * (1 - squared / square(radius));
}

/// Where a particle was `lag` seconds ago, or its present place if it has just bounced or wrapped.
THRONG_HD Vec3 position_before(const Edges& edges, const Walls& walls, Vec3 position, Vec3 velocity,
                               float lag) {
  const Vec3 before = position - lag * velocity;
  const bool in_reach = walls.all.empty() || glm::distance(before, position) < walls.index.reach;
  return lag > 0 && in_reach && before == glm::clamp(before, edges.low, edges.high) &&
                 !NearWalls(walls, Vec2(position)).hide(Vec2(before - position))
             ? before
             : position;
}

template <Features Set>
THRONG_HD Activity activity_of(const Body<Set>& self) {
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
    if (walker.best == kLost || is_stuck(self.sim, self.crowd, walker, Vec2(self.position))) {
      return Activity::stuck;
    }
    if (walker.waiting()) {
      return Activity::waiting;
    }
    return glm::length(self.velocity) < 0.4F * walker.speed() ? Activity::queueing : Activity::moving;
  }
  return self.crowd.fixed ? Activity::waiting : Activity::moving;
}

struct WeighLoads {
  static constexpr const char* kLabel = "maps";
  static constexpr uint32_t kGrain = 256;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index < sim.active()) {
      const Body<feature::kAll2D> self(sim, index);
      sim.loads[index] = body_force(self);
      atomic_max(sim.ledgers[self.tag.crowd()].peak_load,
                 static_cast<uint32_t>(lesser(sim.loads[index], 4e9F)));
    }
  }
};

/// Runs over map cells.
struct UpdateMap {
  static constexpr const char* kLabel = "maps";
  static constexpr uint32_t kGrain = 1024;
  float seconds;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (sim.clock->halt != Halt::none) {
      return;
    }
    const Map& map = sim.map;
    const Vec2 centre = map.centre_of(index);
    const float radius = greater(kDensityRadius, 0.75F * map.cell);
    MapCell cell = map.cells[index];
    cell.density = 0;
    for_each_near<feature::kAll2D>(sim, centre, radius, kNone, NearWalls(sim.walls, centre),
                                   [&](uint32_t other, Tag, Vec2, float squared) {
                                     cell.density += density_weight<2>(squared, radius);
                                     if (squared < square(greater(0.3F, 0.75F * map.cell))) {
                                       cell.peak_load = greater(cell.peak_load, sim.loads[other]);
                                     }
                                   });
    cell.peak_density = greater(cell.peak_density, cell.density);
    cell.crowded_time += cell.density > kCrowdedDensity ? seconds : 0;
    map.cells[index] = cell;
  }
};

/// Writes 1 for each particle that has not left, for a scan that gives their places among the sprites.
struct MarkPresent {
  static constexpr const char* kLabel = "publish";
  uint32_t* marks;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    marks[index] = sim.now.position[index].tag.has_left() ? 0 : 1;
  }
};

template <Features Set>
struct Publish {
  static constexpr const char* kLabel = "publish";
  static constexpr uint32_t kGrain = 512;
  Sprite* sprites;
  const uint32_t* places;  ///< null if nobody has left
  Shade shade;
  float lag;  ///< s by which the picture is to lie before the state

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index >= sim.clock->count || sim.now.position[index].tag.has_left()) {
      return;
    }
    const Body<Set> self(sim, index);
    Vec2 facing = direction_of(Vec2(self.velocity));
    if (self.crowd.walk.enabled && self.uses(feature::kWalk)) {
      facing = direction_of(Vec2(self.velocity) + 0.3F * unpack_pair(self.stored_velocity.z));
    } else if (self.crowd.combat.enabled) {
      facing = direction_of(Vec2(self.velocity) + 5.0F * Vec2(sim.now.fighter[index].urge));
    }
    facing = length_squared(facing) > 0 ? facing : Vec2(1, 0);
    const bool person = self.crowd.walk.enabled || self.crowd.combat.enabled;
    sprites[places != nullptr ? places[index] : index] = {
        position_before(sim.edges, sim.walls, widen(self.position), widen(self.velocity), lag),
        self.radius,
        value(self),
        PackedDirection<std::int16_t>::of(person ? facing : Vec2(0.0F)),
        self.tag,
        self.id};
  }

 private:
  [[nodiscard]] THRONG_HD float value(const Body<Set>& self) const {
    switch (shade) {
      case Shade::state:
        return static_cast<float>(activity_of(self));
      case Shade::speed:
        return glm::length(self.velocity);
      case Shade::density:
        return density(self);
      case Shade::force:
        return body_force(self);
      default:
        return 0;
    }
  }

  THRONG_HD static float density(const Body<Set>& self) {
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
};

}  // namespace throng
