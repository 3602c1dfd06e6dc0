// From what the laws ask to a new velocity, and then a new position.
#pragma once

#include "kernels/passes/body.hpp"

namespace throng {

template <Features Set>
class Integrator {
  using Self = Body<Set>;
  using Vector = typename Self::Vector;
  static constexpr int kDims = Self::kDims;

 public:
  THRONG_HD explicit Integrator(const Self& self) : self_(self), sim_(self.sim), position_(self.position) {
    if (self.uses(feature::kFields)) {
      remainder_ = Vector(sim_.now.residue[self.index].position);
    } else if constexpr (kDims == 2) {
      remainder_ = unpack_pair(self.stored_position.z);
    }
  }

  /// Returns false if the velocity is not a number.
  THRONG_HD bool accelerate(const Motion<kDims>& motion) {
    const Vector pushed = motion.force * (1 / self_.mass());
    const Vector driven = motion.drive_rate * (motion.drive - self_.velocity);
    if (self_.uses(feature::kFields)) {
      kick(sim_.substep * (pushed + driven));
    } else {
      velocity_ = sim_.drag_keep * self_.velocity + sim_.drag_kick * (pushed + Vector(sim_.gravity) + driven);
    }
    const float squared = length_squared(velocity_);
    if (squared <= square(motion.speed_cap)) {
      return true;
    }
    lag_ = lost_speed_ = Vector(0.0F);
    velocity_ = limit_length(glm::clamp(velocity_, -kFar, kFar), motion.speed_cap);
    return !std::isnan(squared);
  }

  /// Moves the particle as far as walls and doors let it, and counts it at measuring lines.
  THRONG_HD void travel(Crossings& crossings) {
    Vector way = (Self::may(feature::kFields) ? velocity_ - lag_ : velocity_) * sim_.substep;
    if (self_.uses(feature::kPlaces)) {
      way = slide_along_walls(way);
    }
    move(way);
    if (self_.uses(feature::kPlaces) && !sim_.marks.turnstiles.empty() &&
        sim_.marks.stop(Vec2(self_.position), Vec2(position_))) {
      position_ = self_.position;
      velocity_ = Vector(0.0F);
    }
    if (self_.uses(feature::kLines)) {
      sim_.marks.count_crossings(Vec2(self_.position), Vec2(position_), crossings);
    }
  }

  /// Applies the world's edges. Returns false if the particle has left by an open one.
  THRONG_HD bool stay_inside() {
    const Edges& edges = sim_.edges;
    bool inside = true;
    for (int axis = 0; axis < kDims; ++axis) {
      const float low = edges.low[axis];
      const float high = edges.high[axis];
      if (edges.is_wall[axis]) {
        const float margin = lesser(self_.radius, 0.5F * (high - low));
        const float held = bounded(position_[axis], low + margin, high - margin);
        if (held != position_[axis]) {
          Vector away(0.0F);
          away[axis] = held > position_[axis] ? 1.0F : -1.0F;
          position_[axis] = held;
          position_ += bounce(away);
        }
      } else if (position_[axis] < low || position_[axis] >= high) {
        inside = inside && edges.period[axis] > 0;
        position_[axis] -=
            edges.period[axis] * std::floor((position_[axis] - low) * edges.inverse_period[axis]);
      }
    }
    return inside;
  }

  THRONG_HD void store(Vec2 heading) const {
    const Vec3 position = widen(position_);
    const Vec3 velocity = widen(velocity_);
    sim_.next.position[self_.index] = {position.x, position.y,
                                       kDims == 2 ? pack_pair(Vec2(remainder_)) : position.z, self_.tag};
    sim_.next.velocity[self_.index] = {velocity.x, velocity.y, kDims == 2 ? pack_pair(heading) : velocity.z,
                                       self_.id};
    if (self_.uses(feature::kFields)) {
      sim_.next.residue[self_.index] = {widen(remainder_), widen(lost_speed_), glm::uvec2(0)};
    }
  }

  [[nodiscard]] THRONG_HD Vector position() const { return position_; }

 private:
  /// `direct` is what contact and drive add. They act at once; the fields and drag, half way through the move.
  THRONG_HD void kick(Vector direct) {
    const Vector coasting = self_.velocity + direct;
    const Vector change = (sim_.drag_keep - 1) * coasting +
                          (sim_.drag_kick / sim_.substep) * Vector(field_kick(self_, widen(coasting)));
    const Vector total = direct + change + Vector(sim_.now.residue[self_.index].velocity);
    velocity_ = self_.velocity + total;
    lost_speed_ = total - (velocity_ - self_.velocity);
    lag_ = 0.5F * change;
  }

  /// In 2D and among fields this is Kahan's sum: what rounding drops is added to the next move.
  THRONG_HD void move(Vector way) {
    if (kDims == 2 || self_.uses(feature::kFields)) {
      way += remainder_;
      position_ += way;
      remainder_ = way - (position_ - self_.position);
    } else {
      position_ += way;
    }
  }

  THRONG_HD Vector slide_along_walls(Vector way) {
    if (sim_.walls.all.empty()) {
      return way;
    }
    // Beyond its reach the index knows of no walls. Substeps keep ordinary moves well within it.
    const float clearance = walks() ? kWalkBackstop : self_.radius;
    const Vec2 wanted = limit_length(Vec2(way), sim_.walls.index.reach - clearance);
    const Vec2 allowed = self_.walls.slide(wanted, clearance, [&](Vec2 away) { bounce(Vector(widen(away))); });
    way.x = allowed.x;
    way.y = allowed.y;
    return way;
  }

  /// Turns the velocity back from a wall. Returns the part of this substep's move that friction undoes.
  THRONG_HD Vector bounce(Vector away) {
    const float into = -glm::dot(velocity_, away);
    if (into <= 0) {
      return Vector(0.0F);
    }
    const Vector along = velocity_ + into * away;
    const float rebound = walks() ? 0.0F : sim_.restitution * into;
    Vector braking(0.0F);
    if (Self::may(feature::kFriction) && self_.crowd.contact.enabled && !walks()) {
      braking = -limit_length(along, self_.crowd.contact.friction * (into + rebound));
    }
    velocity_ = along + braking + rebound * away;
    return braking * sim_.substep;
  }

  [[nodiscard]] THRONG_HD bool walks() const { return Self::may(feature::kWalk) && self_.crowd.walk.enabled; }

  const Self& self_;
  const SimParams& sim_;
  Vector position_;
  Vector velocity_{0.0F};
  Vector remainder_{0.0F};
  Vector lost_speed_{0.0F};
  Vector lag_{0.0F};  ///< of the mean velocity behind the new one
};

}  // namespace throng
