// The load that people put on walls, barriers and shut doors.
//
// Each person's force is spread over their shoulders, and the load is the mean over a metre of wall.
#pragma once

#include "kernels/step/particle_view.hpp"

namespace throng {

/// Runs over particles. Each walker who presses on a wall finds the load on the metre round them.
struct MeasureWallLoads {
  static constexpr const char* kLabel = "maps";
  static constexpr uint32_t kGrain = 1024;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index >= sim.active() || is_in_the_open(sim, sim.now.position[index])) {
      return;
    }
    const Self self(sim, index);
    for_each_press(self, [&](float distance, Vec2 away, float force) {
      const Vec2 spot = self.position - distance * away;
      float load = force;
      self.for_each_near(kHalfSpan + self.radius, [&](uint32_t other, Tag, Vec2, float) {
        const Self next_to(sim, other);
        for_each_press(next_to, [&](float their_distance, Vec2 their_away, float their_force) {
          const float apart = glm::distance(spot, next_to.position - their_distance * their_away);
          // A wall round the corner bears its own load.
          load += glm::dot(away, their_away) > 0.7F
                      ? their_force * saturate(0.5F + (kHalfSpan - apart) / (2 * next_to.radius))
                      : 0;
        });
      });
      record(sim, spot, away, load / (2 * kHalfSpan));
    });
  }

 private:
  using Self = ParticleView<feature::kAll2D>;
  static constexpr float kHalfSpan = 0.5F;  // m
  static constexpr float kSlack = 0.003F;   // m

  THRONG_HD static bool is_in_the_open(const SimParams& sim, Position position) {
    const Vec2 point = vector_of<2>(position);
    const float reach = sim.walls.index.reach;
    return sim.walls.index.near(point).empty() && !sim.edges.hide(point - reach) &&
           !sim.edges.hide(point + reach);
  }

  /// Calls `visit(distance, away, force)` for each wall that a walker presses on.
  template <class Visit>
  THRONG_HD static void for_each_press(const Self& self, Visit&& visit) {
    if (!self.crowd.walk.enabled || self.crowd.fixed || self.tag.has(Tag::kDead)) {
      return;
    }
    self.for_each_wall(self.radius + kSlack, [&](float distance, Vec2 away) {
      const auto& contact = self.crowd.contact;
      float force = contact.enabled ? 2 * contact.spring * positive(wall_radius(self.radius) - distance) : 0;
      // Where the wall does not give, it bears all that pushes the body against it.
      if (distance < kWalkBackstop + kSlack ||
          (!self.is_at_exit() && self.sim.edges.hide(self.position - (self.radius + kSlack) * away))) {
        force = greater(force, -glm::dot(push_on(self), away));
      }
      if (force > 0) {
        visit(distance, away, force);
      }
    });
  }

  /// N, from its own drive, gravity and the springs of its contacts.
  THRONG_HD static Vec2 push_on(const Self& self) {
    const SimParams& sim = self.sim;
    const Drive drive = sim.now.drive[self.index];
    const Vec2 driven =
        drive.has_velocity() ? (drive.velocity() - self.velocity) / self.crowd.walk.relaxation : Vec2(0.0F);
    Vec2 push = self.mass() * (driven + Vec2(sim.gravity));
    self.for_each_near<true>(self.radius + sim.largest_radius, [&](uint32_t, Tag tag, Vec2 offset,
                                                                   float squared) {
      const float overlap = self.radius + radius_of(sim.crowds[tag.crowd()], tag) - std::sqrt(squared);
      push -= (sim.pairs[self.crowd.pair_row][tag.crowd()].spring * positive(overlap)) * direction_of(offset);
    });
    return push;
  }

  /// Marks the map's cells along the shoulders. The band reaches behind the wall, where nobody hides it.
  THRONG_HD static void record(const SimParams& sim, Vec2 spot, Vec2 away, float load) {
    const Map& map = sim.map;
    for (int sample = 0; sample < 9; ++sample) {
      const Vec2 steps(sample % 3 - 1, sample / 3);
      const Vec2 point = spot + (0.2F * steps.x) * left_of(away) + (0.1F - 0.25F * steps.y) * away;
      const glm::ivec2 cell =
          glm::clamp(glm::ivec2((point - map.origin) / map.cell), glm::ivec2(0), map.size - 1);
      atomic_max(sim.wall_loads[cell.y * map.size.x + cell.x], bits_of(load));
    }
    atomic_max(*sim.peak_wall_load,
               WallLoadPeak::of(load, spot, Vec2(sim.edges.low), Vec2(sim.edges.high)).bits);
  }
};

/// Runs over `particles` for the loads, and then over the cells of the map. In a building a few threads of the
/// first take as long as all of the second.
template <class UpdateCell>
struct MeasureWallLoadsAnd {
  static constexpr const char* kLabel = MeasureWallLoads::kLabel;
  static constexpr uint32_t kGrain = MeasureWallLoads::kGrain;
  static constexpr int kBlocks = UpdateCell::kBlocks;
  uint32_t particles;
  UpdateCell update_cell;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index < particles) {
      MeasureWallLoads{}(sim, index);
    } else {
      update_cell(sim, index - particles);
    }
  }
};

}  // namespace throng
