// The walking law: the density ahead sets the speed, the closest approach steers, and contact carries load.
//
// A walker wants the speed v₀ (1 − exp(−γ (1/ρ − 1/ρ_jam))) along its way, which is Weidmann's (1993) curve for
// the density ρ (1/m²) ahead of it. v₀ (m/s) is its free speed and γ is `caution`. To that it adds velocities
// away from neighbours, walls and collision courses, and it takes on the sum within `relaxation` seconds.
// docs/walking.md gives every term, and how the presets were fitted.
#pragma once

#include "kernels/systems/walking/journey.hpp"

namespace throng {

/// Offers the intent to walk.
template <class Self, bool MayWalk>
class WalkLaw {
 public:
  THRONG_HD explicit WalkLaw(const Self& self) : self_(self) {}

  /// Moves the journey on, and sets the course.
  THRONG_HD void decide() {
    if (self_.uses(feature::kWalk)) {
      walker_ = self_.sim.now.walker[self_.index];
      active_ = self_.crowd.walk.enabled;
    }
    if (active_) {
      course_ = travel(self_, walker_);
    }
    if (self_.uses(feature::kWalk)) {
      self_.sim.next.walker[self_.index] = walker_;
    }
  }

  [[nodiscard]] THRONG_HD float range() const { return active_ ? kWalkRange : 0.0F; }

  THRONG_HD void meet(const Neighbour<2>& other) {
    if (!active_ || other.distance >= kWalkRange) {
      return;
    }
    const Vec2 heading = course_.direction;
    const Vec2 theirs = other.heading;
    const float share = other.distance * (1 / kWalkRange);
    const float nearness = 1 - share;
    const float opposition = positive(-glm::dot(heading, theirs));

    // Of two whose ways merge, only the one behind gives way, so they never wait for each other.
    const float ahead = glm::dot(other.normal, heading);
    if (ahead > 0 && (ahead + glm::dot(other.normal, theirs) > 0 || opposition > 0.5F)) {
      const Vec2 seen = (1 - square(share)) * ahead * Vec2(1, cross(heading, other.normal));
      all_ += seen;
      oncoming_ += opposition * seen;
    }
    crowding_ += square(nearness) * other.normal;

    const float closing = -glm::dot(other.velocity, other.normal);
    if (closing > 0) {
      constexpr float kBerth = 0.5F;       // m; a wider miss needs no steering
      constexpr float kKeepRight = 0.05F;  // m
      const float time = closing * other.distance / (length_squared(other.velocity) + 1e-4F);
      const Vec2 miss = other.distance * other.normal + time * other.velocity;
      if (length_squared(miss) < square(kBerth)) {
        const Vec2 side = miss + (kKeepRight * opposition) * left_of(heading);
        threat_ += (closing * (1 - glm::length(miss) / kBerth) * lesser(1, 4 * nearness) *
                    inverse_sqrt(length_squared(side) + 0.0025F)) *
                   side;
      }
    }
  }

  THRONG_HD void finish(Motion<2>& motion) const {
    if (active_) {
      steer(motion);
      motion.heading = course_.direction;
    }
  }

 private:
  THRONG_HD void steer(Motion<2>& motion) const {
    const WalkParams& walk = self_.crowd.walk;
    const float calm = 1 - walk.urgency;
    const float free_speed =
        walker_.speed() * self_.sim.marks.speed_factor(self_.position, course_.direction, walk.speed.mean);

    const float ahead = 2 / square(kWalkRange) * (all_.x - (1 - walk.oncoming) * oncoming_.x);
    const bool wedged = is_wedged(free_speed, ahead);

    Vec2 from_walls(0.0F);
    Vec2 heading = course_.direction;
    float walled = 0;  // share of the view ahead that lies beyond walls
    self_.for_each_wall(kWalkRange, [&](float distance, Vec2 away) {
      walled += 0.5F * square(1 - distance / kWalkRange) * (1 - glm::dot(course_.direction, away));
      if (distance >= kWalkWallRange) {
        return;
      }
      touch_wall(distance, away, motion);
      const float into = positive(-glm::dot(heading, away));
      if (!wedged && (!course_.near_goal || into < 0.7F)) {
        from_walls += (1 - distance / kWalkWallRange) * away;
        heading += (calm * into * saturate((self_.radius + 0.15F - distance) / 0.15F)) * away;
      }
    });

    const float density = 0.001F + ahead / greater(1 - walk.confinement * walled, 0.4F);
    const float room = 1 / density - 1 / walk.jam_density;
    const float speed = free_speed * (1 - std::exp(-walk.caution * positive(room) / (1 - 0.8F * walk.urgency)));
    const float least = lesser(free_speed, greater(walk.creep, 0.75F * square(walk.urgency)));
    const float willing = positive(1 - motion.load / (walk.patience + 3700 * walk.urgency));
    // Slow people give way in proportion, or a corner or a bystander would hold them up for good.
    const float vigour = free_speed / kUsualSpeed;

    const float veer = bounded(walk.sidestep * (all_.y - oncoming_.y) + walk.lanes * oncoming_.y, -1, 1);

    const float forward =
        wedged && gives_way() ? -0.3F * free_speed : greater(speed, least) * willing * course_.pace;

    const Vec2 wanted = heading * forward - limit_length(walk.avoidance * threat_, 2.0F) -
                        (walk.spacing * calm * vigour) * crowding_ + (walk.wall_spacing * vigour) * from_walls -
                        (veer * calm * vigour) * left_of(course_.direction);
    motion.offer({.priority = Priority::walk, .velocity = wanted, .rate = 1 / walk.relaxation});
    motion.speed_cap = lesser(motion.speed_cap, greater(3, 1.5F * free_speed));
    motion.leaves = course_.leaves;
    motion.at_exit = course_.at_exit;
    motion.exit = course_.exit;
  }

  /// Sees room ahead and yet gets nowhere: caught in an arch, or shy of a narrow gap. Such a person
  /// stops minding the walls, and now and then steps back.
  [[nodiscard]] THRONG_HD bool is_wedged(float free_speed, float density_ahead) const {
    const float missed = free_speed * static_cast<float>(walker_.idle) * self_.sim.route_update_seconds;  // m
    return !course_.blind && walker_.idle >= 2 && missed >= 2 && density_ahead < 2 &&
           glm::dot(self_.velocity, course_.direction) < 0.3F * free_speed;
  }

  [[nodiscard]] THRONG_HD bool gives_way() const {
    const auto second = static_cast<uint64_t>(static_cast<double>(self_.sim.clock->step) * self_.sim.time_step);
    return random_unit(self_.sim.seed, self_.id, Purpose::yield, second) <
           0.35F - 0.25F * self_.crowd.walk.urgency;
  }

  /// A wall is as stiff as two bodies in a row are soft: twice the crowd's spring.
  THRONG_HD void touch_wall(float distance, Vec2 away, Motion<2>& motion) const {
    const auto& contact = self_.crowd.contact;
    const float overlap = lesser(self_.radius, kWalkWallRadius) - distance;
    if (overlap > 0 && contact.enabled) {
      const float leaving = glm::dot(self_.velocity, away);
      const float push = positive(2 * contact.spring * overlap - contact.damping * leaving);
      motion.force += push * away -
                      limit_length(contact.shear * (self_.velocity - leaving * away), contact.friction * push);
      motion.load += 2 * contact.spring * overlap;
    }
  }

  const Self& self_;
  Walker walker_{};
  Course course_;
  bool active_ = false;
  // Weights of the people ahead: their sum, and by how much those on the left outweigh the right.
  Vec2 all_{0.0F};
  Vec2 oncoming_{0.0F};
  Vec2 crowding_{0.0F};
  Vec2 threat_{0.0F};
};

/// People walk in 2D worlds only.
template <class Self>
class WalkLaw<Self, false> {
 public:
  THRONG_HD explicit WalkLaw(const Self& /*self*/) {}
};

}  // namespace throng
