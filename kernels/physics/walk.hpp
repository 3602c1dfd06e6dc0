// Walking: the density ahead sets the speed, the closest approach steers, and contact carries load.
// docs/walking.md gives the equations and how the presets were fitted.
#pragma once

#include "kernels/core/behaviour.hpp"
#include "kernels/physics/journey.hpp"

namespace throng {

inline constexpr float kWalkRange = 1.2F;       ///< m; how far a walker heeds others and walls
inline constexpr float kWalkWallRange = 0.55F;  ///< m; how far a wall puts it off
/// Half the depth of a body, in m: people turn their shoulders to a wall.
inline constexpr float kWalkWallRadius = 0.16F;
/// However hard it is pressed, a walker's centre stays this far from a wall, in m.
inline constexpr float kWalkBackstop = 0.08F;

/// The defaults are the `design` preset.
struct WalkParams {
  static constexpr const char* kShorthand = "enabled";
  bool enabled = false;
  Distribution speed = {0.94F, 1.74F, 1.34F, 0.2F};
  Distribution delay = Distribution::constant(0);
  float urgency = 0;
  float caution = 1.17F;
  float jam_density = 5.4F;
  float confinement = 1.17F;
  float creep = 0.04F;
  float spacing = 0.38F;
  float wall_spacing = 1.1F;
  float avoidance = 1.85F;
  float oncoming = 0.5F;
  float sidestep = 1.4F;
  float lanes = 2.5F;
  float foresight = 3;
  float relaxation = 0.35F;
  float patience = 300;

  template <class Visitor>
  void declare(Visitor& v) {
    v(enabled, {"enabled", "Walk", "", {}, "Whether these particles walk as people do."});
    v(speed, {"speed", "Free speed", "m/s", {0, 15, 0, 4}, "Speed with nobody ahead."});
    v(delay, {"delay", "Reaction delay", "s", {0, 1e5, 0, 120}, "Time before a person starts to move."});
    v(urgency,
      {"urgency", "Urgency", "", {0, 1}, "From keeping one's distance (0) to pressing on into others (1)."});
    v(caution, {"caution",
                "Caution",
                "1/m²",
                {0.1, 20, 0.5, 4},
                "γ in Weidmann's curve, for the density ahead. Less slows people sooner."});
    v(jam_density,
      {"jam_density", "Jam density", "1/m²", {1, 20, 3, 10}, "The density ahead at which people stop."});
    v(confinement,
      {"confinement",
       "Confinement",
       "",
       {0, 2},
       "How far the density ahead is taken over the free floor alone (1), not over walls too (0)."});
    v(creep, {"creep", "Creep", "m/s", {0, 1}, "The speed at which people still shuffle on in a jam."});
    v(spacing, {"spacing", "Spacing", "m/s", {0, 10, 0, 4}, "How strongly people move away from each other."});
    v(wall_spacing,
      {"wall_spacing", "Wall spacing", "m/s", {0, 3}, "How strongly people move away from walls."});
    v(avoidance,
      {"avoidance", "Avoidance", "", {0, 10, 0, 5}, "How strongly people steer off a collision course."});
    v(oncoming, {"oncoming",
                 "Oncoming weight",
                 "",
                 {0, 2},
                 "What a person coming the other way adds to the density ahead."});
    v(sidestep,
      {"sidestep", "Sidestep", "m/s", {0, 10, 0, 3}, "How strongly people veer to the emptier side."});
    v(lanes,
      {"lanes", "Lanes", "m/s", {0, 10, 0, 3}, "How strongly they veer from those coming the other way."});
    v(foresight, {"foresight",
                  "Foresight",
                  "",
                  {0, 5, 0, 3},
                  "How much people mind a crowd in the next 7 m, and swerve round it."});
    v(relaxation, {"relaxation", "Relaxation", "s", {0.05, 5, 0.1, 1}, "Time to take on a new velocity."});
    v(patience, {"patience",
                 "Yield force",
                 "N",
                 {10, 1e4, 50, 2000},
                 "The body force at which a calm person stops pushing. Urgency adds up to 3,700 N."});
  }
};

template <class Body, bool = Body::may(feature::kWalk)>
class WalkLaw {
 public:
  THRONG_HD explicit WalkLaw(const Body& self) : self_(self) {
    if (self.uses(feature::kWalk)) {
      walker_ = self.sim.now.walker[self.index];
      active_ = self.crowd.walk.enabled;
    }
    if (active_) {
      intent_ = travel(self, walker_);
    }
    if (self.uses(feature::kWalk)) {
      self.sim.next.walker[self.index] = walker_;
    }
  }

  [[nodiscard]] THRONG_HD float range() const { return active_ ? kWalkRange : 0.0F; }

  THRONG_HD void meet(const Neighbour<2>& other) {
    if (!active_ || other.distance >= kWalkRange) {
      return;
    }
    const Vec2 heading = intent_.direction;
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
      motion.heading = intent_.direction;
    }
  }

 private:
  THRONG_HD void steer(Motion<2>& motion) const {
    const WalkParams& walk = self_.crowd.walk;
    const float calm = 1 - walk.urgency;
    const float free_speed =
        walker_.speed() * self_.sim.marks.speed_factor(self_.position, intent_.direction, walk.speed.mean);

    const float ahead = 2 / square(kWalkRange) * (all_.x - (1 - walk.oncoming) * oncoming_.x);
    const bool wedged = is_wedged(free_speed, ahead);

    Vec2 from_walls(0.0F);
    Vec2 heading = intent_.direction;
    float walled = 0;  // share of the view ahead that lies beyond walls
    self_.for_each_wall(kWalkRange, [&](float distance, Vec2 away) {
      walled += 0.5F * square(1 - distance / kWalkRange) * (1 - glm::dot(intent_.direction, away));
      if (distance >= kWalkWallRange) {
        return;
      }
      touch_wall(distance, away, motion);
      const float into = positive(-glm::dot(heading, away));
      if (!wedged && (!intent_.near_goal || into < 0.7F)) {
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
        wedged && gives_way() ? -0.3F * free_speed : greater(speed, least) * willing * intent_.pace;

    motion.drive = heading * forward - limit_length(walk.avoidance * threat_, 2.0F) -
                   (walk.spacing * calm * vigour) * crowding_ + (walk.wall_spacing * vigour) * from_walls -
                   (veer * calm * vigour) * left_of(intent_.direction);
    motion.drive_rate = 1 / walk.relaxation;
    motion.speed_cap = lesser(motion.speed_cap, greater(3, 1.5F * free_speed));
    motion.leaves = intent_.leaves;
    motion.at_exit = intent_.at_exit;
    motion.exit = intent_.exit;
  }

  /// Sees room ahead and yet gets nowhere: caught in an arch, or shy of a narrow gap. Such a person
  /// stops minding the walls, and now and then steps back.
  [[nodiscard]] THRONG_HD bool is_wedged(float free_speed, float density_ahead) const {
    const float missed = free_speed * static_cast<float>(walker_.idle) * self_.sim.review_seconds;  // m
    return !intent_.blind && walker_.idle >= 2 && missed >= 2 && density_ahead < 2 &&
           glm::dot(self_.velocity, intent_.direction) < 0.3F * free_speed;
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

  const Body& self_;
  Walker walker_{};
  Intent intent_;
  bool active_ = false;
  // Weights of the people ahead: their sum, and by how much those on the left outweigh the right.
  Vec2 all_{0.0F};
  Vec2 oncoming_{0.0F};
  Vec2 crowding_{0.0F};
  Vec2 threat_{0.0F};
};

/// People walk in 2D worlds only.
template <class Body>
class WalkLaw<Body, false> {
 public:
  THRONG_HD explicit WalkLaw(const Body& /*self*/) {}
  [[nodiscard]] THRONG_HD float range() const { return 0; }
  THRONG_HD void meet(const Neighbour<Body::kDims>& /*other*/) {}
  THRONG_HD void finish(Motion<Body::kDims>& /*motion*/) {}
};

struct WalkBehaviour {
  template <class Body>
  using Law = WalkLaw<Body>;
  WalkParams walk;

  [[nodiscard]] Needs needs() const {
    return walk.enabled ? Needs{feature::kWalk, kWalkRange, walk.speed.max, 1 / walk.relaxation} : Needs{};
  }
};

}  // namespace throng
