// From what the laws ask to a new velocity, and then a new position.
#pragma once

#include "kernels/ground/bounce.hpp"
#include "kernels/step/particle_view.hpp"
#include "kernels/systems/contact/rolling.hpp"
#include "kernels/systems/long_range/law.hpp"

namespace throng {

/// Semi-implicit Euler for one particle and one substep, or the leapfrog where there are fields.
template <Features Set>
class Integrator {
  using Self = ParticleView<Set>;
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
    if (spins()) {
      rim_ = (1 - sim_.drag_loss) * self_.radius * sim_.now.spin[self_.index].rate +
             sim_.drag_kick / (Spin::kInertia * self_.mass()) * (motion.torque / self_.radius);
      rim_ = limit_length(glm::clamp(rim_, -kFar, kFar), 2 * sim_.speed_cap);
    }
    is_pressed_ = motion.force != Vector(0.0F);
    const Vector driven = motion.intent.rate * (motion.intent.velocity - self_.velocity);
    if (self_.uses(feature::kFields)) {
      kick_among_fields(sim_.substep * (pushed + driven));
    } else {
      kick_ = sim_.drag_kick * (pushed + Vector(sim_.gravity) + driven) - sim_.drag_loss * self_.velocity;
      lead_ = 0.5F * kick_;
      velocity_ = self_.velocity + kick_;
    }
    const float squared = length_squared(velocity_);
    if (squared <= square(motion.speed_cap)) {
      return true;
    }
    kick_ = lead_ = lag_ = lost_speed_ = Vector(0.0F);
    velocity_ = limit_length(glm::clamp(velocity_, -kFar, kFar), motion.speed_cap);
    return !std::isnan(squared);
  }

  /// Moves the particle as far as walls, wall edges and doors let it, and counts it at measuring lines.
  THRONG_HD void travel(Crossings& crossings) {
    const Vector way = mean_velocity() * sim_.substep;
    move(self_.sees_walls() ? slide_along_walls(way) : way);
    const bool held = !self_.is_at_exit_or_beyond() && !self_.is_on_open_floor() && hold_at_edges();
    const Vec2 from(self_.position);
    if (self_.sees_walls() && held && !self_.walls.is_safe(Vec2(position_) - from, clearance()) &&
        !sim_.edges.hide(from)) {
      position_.x = from.x;
      position_.y = from.y;
    }
    if ((self_.is_on_open_floor() && !self_.is_at_exit()) ||
        (self_.has_left() && !sim_.marks.apply_to_leavers(from))) {
      return;
    }
    if (self_.uses(feature::kPlaces) && !sim_.marks.turnstiles.empty() && sim_.now.cue != nullptr) {
      hold_at_steps();
    }
    if (passes_opening_unbidden() || (self_.uses(feature::kPlaces) && !sim_.marks.turnstiles.empty() &&
                                      (waits_its_turn() || sim_.marks.stop(from, Vec2(position_))))) {
      position_ = self_.position;
      velocity_ = Vector(0.0F);
    }
    if (self_.uses(feature::kLines)) {
      sim_.marks.count_crossings(from, Vec2(position_), crossings);
    }
  }

  /// Applies the periodic edges. Returns false if the particle is beyond an open one.
  THRONG_HD bool wrap() {
    const Edges& edges = sim_.edges;
    bool inside = true;
    for (int axis = 0; axis < kDims; ++axis) {
      const float low = edges.low[axis];
      const float high = edges.high[axis];
      if (!edges.is_wall[axis] && (position_[axis] < low || position_[axis] >= high)) {
        // Right on an open edge it has yet to cross a line that lies there.
        inside = inside && (edges.period[axis] > 0 || position_[axis] == high);
        position_[axis] -=
            edges.period[axis] * std::floor((position_[axis] - low) * edges.inverse_period[axis]);
      }
    }
    return inside;
  }

  THRONG_HD void store(Tag tag, Vec2 heading) const {
    const Vec3 position = widen(position_);
    const Vec3 velocity = widen(velocity_);
    self_.target().position[self_.index] = {position.x, position.y,
                                            kDims == 2 ? pack_pair(Vec2(remainder_)) : position.z, tag};
    self_.target().velocity[self_.index] = {velocity.x, velocity.y,
                                            kDims == 2 ? pack_pair(heading) : velocity.z, self_.id};
    if (self_.uses(feature::kFields)) {
      sim_.next.residue[self_.index] = {widen(remainder_), widen(lost_speed_), glm::uvec2(0)};
    }
    if (self_.uses(feature::kSpin)) {
      sim_.next.spin[self_.index] = {rim_ / self_.radius, 0};
    }
  }

  /// From a ghost to its deck.
  THRONG_HD void move_by(Vector shift) { position_ += shift; }

  [[nodiscard]] THRONG_HD Vector position() const { return position_; }

 private:
  /// `direct` is what contact and drive add. They act at once; the fields and drag, during the move.
  THRONG_HD void kick_among_fields(Vector direct) {
    const Vector coasting = self_.velocity + direct;
    const Vector straight = sim_.drag_kick * Vector(field_acceleration(self_)) - sim_.drag_loss * coasting;
    const Vector change = straight + Vector(magnetic_turn(self_, widen(coasting + 0.5F * straight)));
    const Vector total = direct + change + Vector(sim_.now.residue[self_.index].velocity);
    velocity_ = self_.velocity + total;
    lost_speed_ = total - (velocity_ - self_.velocity);
    lag_ = sim_.drag_lag * change;
    kick_ = direct + straight;
    lead_ = 0.5F * direct;
  }

  [[nodiscard]] THRONG_HD Vector mean_velocity() const {
    return Self::may(feature::kFields) ? velocity_ - lag_ : velocity_;
  }

  /// Far from the centre, a slow move is shorter than the spacing of floats, and must not be lost.
  THRONG_HD void move(Vector way) {
    if (kDims == 2 || self_.uses(feature::kFields)) {
      // Kahan's sum: what rounding drops is added to the next move.
      way += remainder_;
      position_ += way;
      remainder_ = way - (position_ - self_.position);
      return;
    }
    if (!self_.uses(feature::kDither)) {
      position_ += way;
      return;
    }
    // With no lane for a remainder, the move is dithered. The golden ratio's multiples spread the dither so
    // evenly that the error stays within a few spacings.
    const uint32_t turn = static_cast<uint32_t>(sim_.clock->step) * sim_.substeps + sim_.clock->substep;
    const int phase = static_cast<int>(turn * 0x9E3779B9U) / 512;
    const float dither = static_cast<float>(phase) * 0x1p-46F;
    for (int axis = 0; axis < kDims; ++axis) {
      position_[axis] += way[axis] + dither * float_of(bits_of(position_[axis]) & 0x7F800000U);
    }
  }

  [[nodiscard]] THRONG_HD float clearance() const { return walks() ? kWalkBackstop : self_.radius; }

  THRONG_HD Vector slide_along_walls(Vector way) {
    if (sim_.walls.all.empty() && !self_.is_at_exit_or_beyond()) {
      return way;
    }
    // Beyond its reach the index knows of no walls. Substeps keep ordinary moves well within it.
    const Vec2 wanted = limit_length(Vec2(way), sim_.walls.index.reach - clearance());
    const Vec2 allowed = self_.walls.slide(
        wanted, clearance(), [&](Vec2 away, float depth) { return Vec2(bounce(Vector(widen(away)), depth)); });
    way.x = allowed.x;
    way.y = allowed.y;
    return way;
  }

  /// Returns whether a wall edge has changed the move.
  THRONG_HD bool hold_at_edges() {
    const Edges& edges = sim_.edges;
    bool is_clear = true;
    for (int axis = 0; axis < kDims; ++axis) {
      is_clear &= position_[axis] >= edges.low[axis] + self_.radius;
      is_clear &= position_[axis] <= edges.high[axis] - self_.radius;
    }
    if (is_clear) {
      return false;
    }
    bool held = false;
    THRONG_NO_UNROLL
    for (int axis = 0; axis < kDims; ++axis) {
      const float low = component(edges.low, axis);
      const float high = component(edges.high, axis);
      const float margin = lesser(self_.radius, 0.5F * (high - low));
      const auto inside = [&] { return bounded(component(position_, axis), low + margin, high - margin); };
      if (const float shortfall = inside() - component(position_, axis);
          component(edges.is_wall, axis) && shortfall != 0) {
        position_ = with_component(position_, axis, inside());
        position_ +=
            bounce(with_component(Vector(0.0F), axis, shortfall > 0 ? 1.0F : -1.0F), std::fabs(shortfall));
        position_ = with_component(position_, axis, inside());
        held = true;
      }
    }
    return held;
  }

  /// The edge of steps is a wall to someone who cannot take them.
  THRONG_HD void hold_at_steps() {
    const Vec2 from(self_.position);
    THRONG_NO_UNROLL
    for (const uint32_t item : sim_.marks.index.near(from)) {
      const Mark& mark = sim_.marks.all[item];
      if (mark.kind != Mark::Kind::steps || (sim_.now.cue[self_.index].avoids() & mark.slot) == 0) {
        continue;
      }
      constexpr float kShort = 0.05F;  // m before the edge, so that rounding takes nobody over it
      const Vector inward(widen(direction_of(left_of(mark.line.b - mark.line.a))));
      const float step = glm::dot(position_ - self_.position, inward);
      if (step > 0 && mark.line.crossed_between(from, Vec2(position_ + kShort * inward))) {
        position_ -= step * inward;
        velocity_ -= positive(glm::dot(velocity_, inward)) * inward;
      }
    }
  }

  /// Those who stand abreast at a flow limit would all pass on one person's credit. So they take turns: in each
  /// substep, only one stretch of the line is open to them, and it is narrower than a body.
  [[nodiscard]] THRONG_HD bool waits_its_turn() const {
    constexpr float kStretch = 0.25F;  // m
    const Vec2 from(self_.position);
    if (self_.velocity != Vector(0.0F)) {
      return false;  // it was not stopped in the last substep
    }
    bool waits = false;
    THRONG_NO_UNROLL
    for (const uint32_t item : sim_.marks.index.near(from)) {
      const Mark& mark = sim_.marks.all[item];
      if (mark.kind == Mark::Kind::turnstile && sim_.marks.turnstiles[mark.slot].credit < 1 &&
          mark.line.crossed_between(from, Vec2(position_))) {
        const float stretches = glm::distance(mark.line.a, mark.line.b) / kStretch;
        const uint32_t turn = static_cast<uint32_t>(sim_.clock->step) * sim_.substeps + sim_.clock->substep;
        waits |= turn % (static_cast<uint32_t>(stretches) + 1) !=
                 static_cast<uint32_t>(saturate(mark.line.along(from)) * stretches);
      }
    }
    return waits;
  }

  /// An exit's opening is a wall to anyone who has not left.
  [[nodiscard]] THRONG_HD bool passes_opening_unbidden() const {
    const Vec2 from(self_.position);
    return self_.is_at_exit_or_beyond() && !self_.has_left() &&
           (sim_.edges.hide(Vec2(position_)) || NearWalls(sim_.walls, from).hide(Vec2(position_) - from));
  }

  /// Turns the velocity back from a wall that the move went `depth` into. Returns the rest of the move: the
  /// flight from the wall, less the slide that friction prevents.
  THRONG_HD Vector bounce(Vector away, float depth) {
    const float into = -glm::dot(velocity_, away);
    if (into <= 0) {
      return Vector(0.0F);
    }
    const Vector along = velocity_ + into * away;
    if (walks()) {
      velocity_ = along;
      return Vector(0.0F);
    }
    const Rebound rebound = rebound_along(away, into, depth);
    Vector rest = rebound.height * away;
    if (spins()) {
      const ContactParams& contact = self_.crowd.contact;
      const Rub rub = rub_on_surface(widen(along), rim_, widen(away), positive(into + rebound.speed),
                                     contact.friction, contact.rolling);
      rim_ += rub.rim;
      velocity_ = along + Vector(rub.velocity) + rebound.speed * away;
      // Among fields the move had the mean velocity. On the wall it has the last.
      return rest + sim_.substep * (Vector(rub.velocity) + lag_ - glm::dot(lag_, away) * away);
    }
    float braking = 0;  // the share of the speed along the wall that friction takes
    if (Self::may(feature::kFriction) && self_.crowd.contact.enabled && self_.crowd.contact.friction > 0) {
      braking = saturate(self_.crowd.contact.friction * (into + rebound.speed) *
                         inverse_sqrt(greater(length_squared(along), 1e-36F)));
      const Vector slide = mean_velocity() - glm::dot(mean_velocity(), away) * away;
      rest -= (braking * sim_.substep) * slide;
    }
    velocity_ = (1 - braking) * along + rebound.speed * away;
    return rest;
  }

  [[nodiscard]] THRONG_HD Rebound rebound_along(Vector away, float into, float depth) const {
    // A neighbour's push is far from steady over the move. A whole flight from the wall would go farther
    // against it than it was reckoned for, and heat the crowd; none would cool it.
    if (is_pressed_) {
      return {0.5F * sim_.restitution * lesser(depth, into * sim_.substep), sim_.restitution * into};
    }
    Rebound rebound = rebound_from({into, -glm::dot(kick_, away), -glm::dot(lead_, away)}, depth, sim_.substep,
                                   sim_.restitution);
    if (self_.uses(feature::kFields) && rebound.speed > 0) {
      // The trap's pull was taken at the middle of the move, and the particle ends at another distance from
      // there.
      const float half = -0.5F * sim_.substep * glm::dot(mean_velocity(), away);
      const float stiffness = glm::dot(Vector(sim_.fields.trap_stiffness), away * away) / self_.mass();
      rebound.speed = std::sqrt(
          positive(square(rebound.speed) - stiffness * (square(half - depth - rebound.height) - square(half))));
    }
    return rebound;
  }

  [[nodiscard]] THRONG_HD bool walks() const { return Self::may(feature::kWalk) && self_.crowd.walk.enabled; }

  [[nodiscard]] THRONG_HD bool spins() const {
    return Self::may(feature::kSpin) && self_.crowd.contact.enabled && self_.crowd.contact.spin;
  }

  const Self& self_;
  const SimParams& sim_;
  Vector position_;
  Vector velocity_{0.0F};
  Vec3 rim_{0.0F};  ///< m/s; the radius times the spin
  Vector remainder_{0.0F};
  Vector lost_speed_{0.0F};
  Vector lag_{0.0F};   ///< of the mean velocity behind the new one
  Vector kick_{0.0F};  ///< what forces that do work have added to the velocity
  bool is_pressed_ = false;
  Vector lead_{0.0F};  ///< of the true velocity at the substep's end ahead of the new one
};

}  // namespace throng
