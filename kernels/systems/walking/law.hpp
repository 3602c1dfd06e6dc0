// The walking law: the density ahead sets the speed, the closest approach steers, and contact carries load.
//
// A walker wants the speed v₀ (1 − exp(−γ (1/ρ − 1/ρ_jam))) along its way, which is Weidmann's (1993) curve for
// the density ρ (1/m²) ahead of it. v₀ (m/s) is its free speed and γ is `caution`. Where people's ways
// converge, γ and ρ_jam grow. To that it adds velocities away from neighbours, walls and collision courses, and
// it takes on the sum within `relaxation` seconds. docs/walking.md gives every term, and how the presets were
// fitted.
#pragma once

#include "kernels/systems/walking/desired_velocity.hpp"

namespace throng {

// In route updates, of a second each.
inline constexpr uint32_t kIdleIfWedged = 2;
inline constexpr uint32_t kIdleInVain = 20;
inline constexpr float kRoomAhead = 2;      ///< 1/m²; nobody is wedged behind a denser crowd
inline constexpr float kLeastSpeedCap = 3;  ///< m/s

/// Offers the intent to walk, which it decides on several times a second and holds in between.
template <class Self, bool MayWalk>
class WalkLaw {
 public:
  static constexpr bool kMayBoard = Self::may(feature::kLifts | feature::kAgenda);

  THRONG_HD explicit WalkLaw(const Self& self)
      : self_(self),
        walks_(self.uses(feature::kWalk) && self.crowd.walk.enabled),
        decides_(self.uses(feature::kWalk) && self.decides()) {}

  /// Moves the journey on, sets the course and looks round.
  THRONG_HD void decide() {
    const State& now = self_.sim.now;
    const uint32_t index = self_.index;
    if (Self::may(feature::kListed) || !self_.uses(feature::kWalk)) {
      return;
    }
    walker_ = now.walker[index];
    if (decides_ && walks_) {
      const bool has_agenda = self_.uses(feature::kAgenda);
      const Cue cue = has_agenda ? now.cue[index] : Cue{};
      if (!has_agenda || self_.has_left() || (cue.kind < Cue::Kind::direct && !walker_.waiting())) {
        course_ = travel(self_, walker_);
      }
      if (has_agenda) {
        heed_agenda(cue);
      }
      if (self_.uses(feature::kLifts)) {
        heed_lift(now.lift_cue[index]);
      }
      obey(steering_of(self_));
    }
    self_.write(&State::walker, walker_);
    if (!Self::kHasList && !(decides_ && walks_)) {
      self_.write(&State::drive, walks_ ? now.drive[index] : Drive{});
      self_.write(&State::convergence, now.convergence[index]);
      return;
    }
    Glance glance(self_.crowd.walk, PlaneLanes::of(course_.direction));
    survey(self_, kWalkRange, [&](const Nearby& other) { glance.heed(other); });
    seen_ = Glance::impression<float>([&](auto sum) { return sum_of(glance.*sum); });
    const Convergence convergence =
        now.convergence[index].drawn_to(seen_.converging, self_.sim.decisions.seconds);
    self_.write(&State::convergence, convergence);
    seen_.converging = convergence.get();
    narrowness_ahead_ = convergence.narrowness();
  }

  THRONG_HD void finish(Motion<2>& motion) const {
    if (!walks_) {
      if (Self::may(feature::kListing)) {
        self_.write(&State::drive, Drive{});
      }
      return;
    }
    if (!self_.is_on_open_floor() || self_.is_at_exit()) {
      self_.for_each_wall(wall_radius(self_.radius),
                          [&](float distance, Vec2 away) { touch_wall(distance, away, motion); });
    }
    Drive drive{};
    if (!Self::may(feature::kListed) && decides_) {
      drive = course_.leaves ? Drive::leaving() : Drive::towards(steer(motion.load));
      self_.write(&State::drive, drive);
      motion.heading = course_.direction;
      motion.at_exit = course_.at_exit;
      motion.exit = course_.exit;
    } else {
      drive = self_.sim.now.drive[self_.index];
      motion.heading = unpack_pair(self_.stored_velocity.z);
      motion.at_exit = self_.is_at_exit();
    }
    const WalkParams& walk = self_.crowd.walk;
    const Vec2 wanted = drive.has_velocity() ? drive.velocity() : self_.velocity;
    motion.offer({.priority = Priority::walk, .velocity = wanted, .rate = 1 / walk.relaxation});
    // Fast ground may ask for more than any of the crowd's own speeds.
    const float fastest =
        greater(1.5F * walk.speed.max, greater(std::fabs(wanted.x), std::fabs(wanted.y)) * 1.42F);
    motion.speed_cap = lesser(motion.speed_cap, greater(kLeastSpeedCap, fastest));
    motion.leaves = drive.leaves();
  }

  /// Whether it steps back just now, if it is wedged.
  [[nodiscard]] THRONG_HD bool gives_way() const {
    return random_unit(self_.sim.seed, self_.id, Purpose::yield, whole_seconds()) <
           0.35F - 0.25F * self_.crowd.walk.urgency;
  }

  /// Where even easing off has not helped, all who are pressed step back, so that those in the arch have room
  /// to.
  [[nodiscard]] THRONG_HD bool makes_room(float load) const {
    constexpr uint32_t kLocked = 35;  // route updates
    return walker_.idle >= kLocked && load > 0 && eases_off();
  }

 private:
  /// Those who wait on purpose do so calmly, and are not stuck.
  THRONG_HD void heed_agenda(const Cue& cue) {
    course_.gain = 1 + cue.gain;
    course_.boards = (cue.flags & Cue::kInsists) != 0;
    if (cue.kind == Cue::Kind::way) {
      const bool is_free = !course_.near_goal && !course_.at_exit && cue.direction != Vec2(0.0F);
      course_.direction = is_free ? direction_of(course_.direction + cue.direction) : course_.direction;
      return;
    }
    course_.direction = cue.kind == Cue::Kind::queue ? course_.direction : cue.direction;
    course_.pace *= cue.pace();
    course_.ease = static_cast<float>(cue.ease) / Cue::kEaseUnits;
    course_.blind = course_.near_goal = true;
    course_.queues = cue.kind == Cue::Kind::queue || course_.pace < 1 || course_.ease < 5;
    course_.leaves = course_.leaves || cue.kind == Cue::Kind::leave;
    walker_.idle = 0;
    walker_.best = walker_.best == kLost ? kLost : 0;
  }

  /// Those who wait for a lift or ride in one do so calmly, and are not stuck.
  THRONG_HD void heed_lift(LiftCue cue) {
    using Kind = LiftCue::Kind;
    if (cue.kind == Kind::none) {
      return;
    }
    course_.direction = cue.kind == Kind::queue ? course_.direction : direction_of(cue.direction.get());
    course_.pace = cue.kind == Kind::hold ? 0 : (cue.kind == Kind::queue ? 0.7F : 1);
    course_.blind = course_.queues = course_.near_goal = true;
    course_.boards = cue.kind == Kind::pass || cue.kind == Kind::ride;
    walker_.idle = 0;
    walker_.best = 0;
  }

  /// A script's velocity replaces the journey's. The walker still leaves if it comes to its exit.
  THRONG_HD void obey(Steering steering) {
    if (steering.is_set()) {
      course_.direction = direction_of(Vec2(steering.velocity()));
      course_.pace = 1;
      course_.ease = 0;
      course_.blind = true;
      course_.queues = false;
      walker_.idle = 0;
    }
  }

  /// m/s on level ground.
  [[nodiscard]] THRONG_HD float own_speed() const {
    const Steering steering = steering_of(self_);
    return steering.is_set() ? glm::length(Vec2(steering.velocity())) : walker_.speed();
  }

  /// The velocity that it wants, under a body force of `load`.
  [[nodiscard]] THRONG_HD Vec2 steer(float load) const {
    const WalkParams& walk = self_.crowd.walk;
    const bool is_at_ease = Self::may(feature::kAgenda) && course_.ease > 0;
    const float gain = Self::may(feature::kAgenda) ? course_.gain : 1;
    const float urgency = eases_off() || is_at_ease ? 0 : walk.urgency;
    const float calm = 1 - urgency;
    const Footing footing = self_.sim.template footing_at<Self::may(feature::kLevels)>(
        self_.position, course_.direction, walk.speed.mean);
    const float free_speed = rides(footing) ? 0 : own_speed() * footing.factor * gain;
    const bool wedged = is_wedged(free_speed, seen_.ahead);

    Vec2 from_walls(0.0F);
    Vec2 heading = course_.direction;
    float walled = 0;             // share of the view ahead that lies beyond walls
    Vec2 left(kWalkRange, 0.0F);  // from the nearest wall on that side
    Vec2 right(-kWalkRange, 0.0F);
    self_.for_each_wall(kWalkRange, [&](float distance, Vec2 away) {
      walled += 0.5F * square(1 - distance / kWalkRange) * (1 - glm::dot(course_.direction, away));
      if (distance >= kWalkWallRange) {
        return;
      }
      const bool is_left = cross(course_.direction, away) < 0;
      left = is_left && square(distance) < length_squared(left) ? distance * away : left;
      right = !is_left && square(distance) < length_squared(right) ? distance * away : right;
      const float into = positive(-glm::dot(heading, away));
      if (!wedged && (!course_.near_goal || into < 0.7F)) {
        from_walls += (1 - distance / kWalkWallRange) * away;
        heading += (calm * into * saturate((self_.radius + 0.15F - distance) / 0.15F)) * away;
      }
    });

    // The jambs of a tight gap would turn people back. They mean to squeeze through, and only keep to its
    // middle. The courteous take any gap for one at their own pace, so that its flow does not depend on how
    // many it has to itself. But two who are caught in its mouth need a push.
    constexpr float kTightGap = 0.495F;  // m
    constexpr uint32_t kCaught = 6;      // route updates
    float courtesy = 0;
    if (length_squared(left - right) < square(kSingleGap)) {
      const float gap = glm::distance(left, right);
      courtesy = walker_.idle < kCaught ? walk.courtesy * narrowness_of(gap) : 0;
      const float squeeze = glm::mix(saturate((kTightGap - gap) / 0.05F), 1.0F, 0.5F * courtesy);
      from_walls += (squeeze * positive(-glm::dot(from_walls, course_.direction))) * course_.direction;
    }

    const Situation<float> situation{.velocity = self_.velocity,
                                     .narrowness_ahead = narrowness_ahead_,
                                     .free_speed = free_speed,
                                     .urgency = urgency,
                                     .heading = heading,
                                     .load = load,
                                     .is_at_ease = is_at_ease,
                                     .wedged = wedged,
                                     .steps = footing.steps,
                                     .left = left,
                                     .right = right,
                                     .courtesy = courtesy,
                                     .from_walls = from_walls,
                                     .walled = walled};
    const Vec2 walked = desired_velocity<float>(*this, walk, course_, seen_, situation);
    if (!self_.uses(feature::kLevels)) {
      return walked;
    }
    // Nobody carries their pace on the level up or down the first steps.
    const float excess = positive(glm::dot(self_.velocity - footing.belt, course_.direction) - free_speed);
    const float braking =
        footing.steps < 1 ? positive(0.5F * walk.relaxation / self_.sim.decisions.seconds - 1) : 0;
    return walked + footing.belt - (braking * excess) * course_.direction;
  }

  /// Whether it stands on an escalator that runs.
  [[nodiscard]] THRONG_HD bool rides(const Footing& footing) const {
    if (!Self::may(feature::kLevels) || footing.belt == Vec2(0.0F)) {
      return false;
    }
    const Atlas& atlas = self_.sim.atlas;
    return random_unit(self_.sim.seed, self_.id + self_.crowd.key_shift, Purpose::escalator, 0) >=
           atlas.decks[atlas.deck_at(self_.position)].walking;
  }

  /// Sees room ahead and yet gets nowhere: caught in an arch, or shy of a narrow gap. Such a person
  /// stops minding the walls, and now and then steps back.
  [[nodiscard]] THRONG_HD bool is_wedged(float free_speed, float density_ahead) const {
    const float missed = free_speed * static_cast<float>(walker_.idle) * self_.sim.route_update_seconds;  // m
    return !course_.blind && walker_.idle >= kIdleIfWedged && missed >= 2 && density_ahead < kRoomAhead &&
           glm::dot(self_.velocity, course_.direction) < 0.3F * free_speed;
  }

  /// Those whose pushing has long got them nowhere rest now and then, all at once. Otherwise an arch that they
  /// hold up would stand for ever.
  [[nodiscard]] THRONG_HD bool eases_off() const {
    constexpr uint64_t kSpell = 5;  // s
    return walker_.idle >= kIdleInVain && !course_.blind && whole_seconds() / kSpell % 3 == 0;
  }

  [[nodiscard]] THRONG_HD uint64_t whole_seconds() const {
    return static_cast<uint64_t>(static_cast<double>(self_.sim.clock->step) * self_.sim.time_step);
  }

  /// A wall is as stiff as two bodies in a row are soft: twice the crowd's spring.
  THRONG_HD void touch_wall(float distance, Vec2 away, Motion<2>& motion) const {
    const auto& contact = self_.crowd.contact;
    const float overlap = wall_radius(self_.radius) - distance;
    if (overlap > 0 && contact.enabled) {
      const float leaving = glm::dot(self_.velocity, away);
      const float push = positive(2 * contact.spring * overlap - contact.damping * leaving);
      motion.force += push * away -
                      limit_length(contact.shear * (self_.velocity - leaving * away), contact.friction * push);
      motion.load += 2 * contact.spring * overlap;
    }
  }

  const Self& self_;
  bool walks_;
  bool decides_;
  Walker walker_{};
  Course course_;
  Impression<float> seen_;
  float narrowness_ahead_ = 0;
};

/// In a 3D world too, people walk by the 2D law.
template <class Self>
class WalkLaw<Self, false> {
 public:
  THRONG_HD explicit WalkLaw(const Self& /*self*/) {}
};

}  // namespace throng
