// Moves a unit's formation on by one round. In the open it wheels as a whole, and between walls it follows its
// corridor.
#pragma once

#include "kernels/systems/units/corridor.hpp"

namespace throng {

/// In rad, anticlockwise.
THRONG_HD float angle_between(Vec2 from, Vec2 to) { return std::atan2(cross(from, to), glm::dot(from, to)); }

THRONG_HD Vec2 turned_towards(Vec2 from, Vec2 to, float most) {
  const float angle = angle_between(from, to);
  if (std::fabs(angle) <= most) {
    return to != Vec2(0.0F) ? to : from;
  }
  return direction_of(std::cos(most) * from + std::copysign(std::sin(most), angle) * left_of(from));
}

/// Where a unit that shoots is to face.
THRONG_HD Vec2 middle_of_target(const SimParams& sim, const OrderRow& order) {
  if (order.crowd != kNone) {
    return sim.census[order.crowd].alive > 0 ? Vec2(heart_of(sim, order.crowd)) : Vec2(kFar);
  }
  return order.zone != kNone ? spot_of(sim, sim.marks.zones[order.zone].centre).at : Vec2(order.point);
}

class March {
 public:
  THRONG_HD March(const SimParams& sim, const UnitView& unit)
      : sim_(sim),
        unit_(unit),
        state_(unit.state),
        formation_(unit.formation()),
        path_(unit),
        corridor_(unit),
        top_speed_(sim.crowds[unit.crowd].combat.speed) {}

  THRONG_HD void advance() {
    if (unit_.errand().surveys) {
      corridor_.shape(sim_.crowds[unit_.crowd].radius.max);
      state_.pose.volume = corridor_.volume_at(state_.pose.along);
    }
    if (unit_.errand().plans || (state_.duty != Duty::march && state_.duty != Duty::charge) ||
        state_.needs_path) {
      state_.has_arrived = false;
    }
    choose_manner();
    state_.next = state_.pose;
    if (state_.is_in_corridor) {
      follow_corridor();
    } else {
      cross_open_ground();
    }
    if (is_under_way()) {
      state_.heads_for = glm::max(state_.heads_for, path_.leg_at(state_.next.along)->heads_for);
    }
  }

 private:
  static constexpr float kAcceleration = 2;  // m/s²
  static constexpr float kBraking = 6;       // m/s², when the ranks are held up

  [[nodiscard]] THRONG_HD bool is_under_way() const { return unit_.state.is_moving() && !state_.needs_path; }

  /// From 1 while the ranks keep up to 0 when they are far behind.
  [[nodiscard]] THRONG_HD float keeping_up() const {
    const RollCall& call = unit_.call();
    if (call.keeping_pace == 0) {
      return call.engaged > 0 || call.lost > 0 || sim_.census[unit_.crowd].fleeing > 0 ? 0 : 1;
    }
    const float lag =
        static_cast<float>(call.lag) / RollCall::kLagUnits / static_cast<float>(call.keeping_pace);
    const float allowed = greater(1, formation_.spacing) * (is_locked(sim_, unit_) ? 1.0F : 2.0F);
    return saturate((allowed - lag) / (0.6F * allowed));
  }

  [[nodiscard]] THRONG_HD bool has_room_to_face(Vec2 way) const {
    const Spot centre = state_.pose.centre;
    bool has_room = true;
    for (int corner = 0; corner < 4; ++corner) {
      const Vec2 at =
          centre.at + (corner < 2 ? formation_.front : -formation_.rear) * way +
          (formation_.middle + (corner % 2 == 0 ? 0.5F : -0.5F) * (formation_.width - formation_.spacing)) *
              left_of(way);
      has_room = has_room && unit_.army.ways.barriers.connect(centre, {at, centre.shift}, Barrier::kAny, 0);
    }
    return has_room;
  }

  [[nodiscard]] THRONG_HD Vec2 wanted_heading() const {
    const Pose& pose = state_.pose;
    if (is_under_way() && pose.along + (state_.duty == Duty::charge ? 1.0F : 0.0F) < state_.end) {
      const float look = greater(2, 0.2F * formation_.width);
      return path_.direction_between(pose.along, lesser(pose.along + look, state_.end));
    }
    if (state_.facing == Vec2(0.0F) && state_.duty == Duty::shoot) {
      const Vec2 target = middle_of_target(sim_, unit_.order());
      const Vec2 way = target.x < kFar ? direction_of(target - pose.centre.at) : pose.heading;
      // Archers turn their bodies for a little, and the ranks for more if they have room.
      return glm::dot(way, pose.heading) < 0.9F && has_room_to_face(way) ? way : pose.heading;
    }
    return state_.facing != Vec2(0.0F) ? state_.facing : pose.heading;
  }

  THRONG_HD void choose_manner() {
    Pose& pose = state_.pose;
    const Vec2 extent = extent_on_path(unit_);
    const bool stands = !is_under_way() && !state_.needs_path;
    const bool is_done = state_.has_arrived && state_.duty == Duty::march;
    bool wants_corridor = state_.is_in_corridor;
    if (formation_.follows_bends) {
      wants_corridor = state_.is_formed && !(stands && state_.facing != Vec2(0.0F));
    } else if (is_done && corridor_.fits_at_end()) {
      wants_corridor = false;
    } else if (is_under_way() || state_.is_in_corridor) {
      // It wheels to its path before it narrows.
      wants_corridor = corridor_.is_confined(extent.x, extent.y + 2) &&
                       (state_.is_in_corridor || glm::dot(wanted_heading(), pose.heading) > 0.95F);
    }
    if (wants_corridor && !state_.is_in_corridor) {
      // On the march its head stays where it is, so that the narrows hold the rest back.
      pose.volume = is_under_way() ? corridor_.volume_at(lesser(extent.y, path_.length())) - formation_.front
                                   : corridor_.volume_at(pose.along);
      pose.along = corridor_.along_at(pose.volume);
    }
    if (!wants_corridor && state_.is_in_corridor && is_done) {
      pose.heading = path_.direction_between(state_.end - 0.01F, state_.end);
    }
    state_.is_in_corridor = wants_corridor;
  }

  /// Returns how far it goes in this round, with `left` m to go.
  THRONG_HD float stride(float share, float left) {
    const float wanted = is_under_way() ? unit_.order().speed * share : 0;
    const float dt = sim_.round_seconds;
    const float eased = bounded(wanted, state_.speed - kBraking * dt, state_.speed + kAcceleration * dt);
    const float stopping = state_.duty == Duty::charge ? kFar : std::sqrt(2 * kAcceleration * positive(left));
    state_.speed = left > 0 ? lesser(eased, stopping) : 0;
    return lesser(state_.speed * dt, positive(left));
  }

  /// It has come as far as it can. Unless a door bars its way, that ends the march or this part of it.
  THRONG_HD void halt() {
    if (is_under_way() && (state_.barred >= kFar || state_.duty == Duty::charge)) {
      state_.needs_path = state_.ends_early;
      state_.has_arrived = !state_.ends_early;
    }
  }

  THRONG_HD void follow_corridor() {
    Pose& next = state_.next;
    const Vec2 extent = extent_on_path(unit_);
    const float pace = greater(corridor_.pace_between(extent.x, extent.y), 1e-4F);
    const float last = lesser(corridor_.volume_at(state_.end),
                              corridor_.volume_at(lesser(path_.length(), state_.barred)) - formation_.front);
    const float left = (last - next.volume) / pace;
    const float way = stride(keeping_up(), left);
    next.volume = way >= left && left > 0 ? last : next.volume + way * pace;
    next.along = corridor_.along_at(next.volume);
    next.centre = path_.spot_at(next.along);
    next.heading = path_.direction_between(next.along - 1, next.along + 1);
    if (way >= left) {
      halt();
    }
  }

  THRONG_HD void cross_open_ground() {
    Pose& pose = state_.pose;
    Pose& next = state_.next;
    const Vec2 wanted = is_locked(sim_, unit_) && state_.duty == Duty::charge ? pose.heading : wanted_heading();
    if (glm::dot(wanted, pose.heading) < -0.707F) {
      pose.heading = -pose.heading;
      state_.is_reversed = !state_.is_reversed;
    }
    // The outermost go at most three quarters of their speed.
    const float rate =
        lesser(0.75F * top_speed_ / greater(formation_.radius + unit_.row.turning_radius, 1e-3F), 1.5F);
    next.heading =
        turned_towards(pose.heading, wanted, rate * greater(keeping_up(), 0.2F) * sim_.round_seconds);

    const float astray = std::fabs(angle_between(next.heading, wanted));
    const float footing = sim_.footing_at(pose.centre.laid(), next.heading, Corridor::kWalkingSpeed).factor;
    const float last = lesser(state_.end, lesser(path_.length(), state_.barred) - formation_.front);
    const float left = last - pose.along;
    const float way = stride(keeping_up() * saturate((0.6F - astray) / 0.45F) * footing, left);
    if (way > 0) {
      next.along = way >= left ? last : pose.along + way;
      next.centre = path_.spot_at(next.along);
    }
    if (way >= left && is_under_way()) {
      // It goes on turning until it faces as its last leg does.
      if (state_.facing == Vec2(0.0F) && state_.duty == Duty::march && !state_.ends_early &&
          state_.barred >= kFar) {
        state_.facing = path_.direction_between(state_.end - 0.01F, state_.end);
      }
      halt();
    }
  }

  const SimParams& sim_;
  const UnitView& unit_;
  Unit& state_;
  const FormationRow& formation_;
  Path path_;
  Corridor corridor_;
  float top_speed_;  ///< m/s
};

}  // namespace throng
