// The contact law: a linear spring and dashpot, with sliding and static friction after Cundall and Strack
// (1979).
//
// Two spheres overlap by δ (m), part at u (m/s) along their normal and slide at the velocity v (m/s). They push
// with N = max(spring · δ − damping · u, 0) in N, and pull with attraction times the distance of their centres.
// Along their surfaces they drag with shear · v + grip · s, where s (m) is how far they have slid since they
// met. With friction μ above 0, that drag is at most μ N. hertz.hpp gives these values for real materials.
//
// With spin, v is that of the surfaces where they touch, and the drag turns both. Their rolling, R (ω′ − ω)
// with 1/R = 1/r + 1/r′, meets a second such drag of at most μ_r N, whose torque has the lever R (Luding 2008).
#pragma once

#include "kernels/core/random.hpp"
#include "kernels/systems/contact/hertz.hpp"

namespace throng {

/// Without `Stores`, it only finds the forces, and leaves the grips as they are.
template <class Self, bool Stores>
class ContactLaw {
  using Vector = typename Self::Vector;
  /// Where other laws look further, most neighbours are no contacts, and a crowd's values are not worth
  /// registers.
  static constexpr bool kLooksFurther = Self::may(feature::kWalk | feature::kFluid);

 public:
  THRONG_HD explicit ContactLaw(const Self& self) : self_(self) {
    face(self.tag.crowd());
    if (self.uses(feature::kSpin)) {
      spin_ = self.sim.now.spin[self.index].rate;
    }
  }

  /// On the grid's fine and coarse level.
  [[nodiscard]] THRONG_HD Vec2 range() const {
    const float range = self_.radius + self_.sim.largest_radius;
    return self_.crowd.contact.enabled
               ? Vec2(is_summed_ahead() ? 0 : range, range + self_.sim.grid.extra_radius)
               : Vec2(0.0F);
  }

  THRONG_HD void meet(const Neighbour<Self::kDims>& other) {
    if (kLooksFurther &&
        other.distance - self_.radius >= self_.sim.largest_radius + self_.sim.grid.extra_radius) {
      return;
    }
    if (kLooksFurther || other.tag.crowd() != facing_) {
      face(other.tag.crowd());
    }
    const float radius = smallest_ + other.tag.size() * spread_;
    const float overlap = self_.radius + radius - other.distance;
    if (overlap <= 0) {
      return;
    }
    const typename Self::Pair pair = pair_with(other, radius, overlap);
    const float parting = glm::dot(other.velocity, other.normal);
    // Hertz's dashpot may pull, or the restitution would not be the one that was given.
    const float pressed = pair.spring * overlap - pair.damping * parting;
    const float push = positive(pressed);
    Vector slide = other.velocity - parting * other.normal;
    Vec3 their_spin(0.0F);
    const float lever = self_.radius - 0.5F * overlap;
    if (self_.uses(feature::kSpin)) {
      their_spin = self_.sim.now.spin[other.index].rate;
      slide -= Vector(glm::cross(lever * spin_ + (radius - 0.5F * overlap) * their_spin, widen(other.normal)));
    }
    Vector drag = pair.shear * slide;
    if (Self::may(feature::kFriction) && pair.friction > 0) {
      const float limit = pair.friction * push;
      if (Self::may(feature::kGrip) && pair.grip > 0 &&
          (!Self::may(feature::kHertz) || self_.uses(feature::kGrip))) {
        const Vector before(stretch_of(self_.sim.now.grips, other, radius));
        const Vector stretch =
            limit_length(before + (slide * self_.sim.substep - glm::dot(before, other.normal) * other.normal),
                         limit / pair.grip);
        keep(self_.sim.next.grips, grips_, other, radius, widen(stretch));
        drag += pair.grip * stretch;
      }
      drag = limit_length(drag, limit);
    }
    force_ += (pair.attraction * other.distance - (is_hertzian() ? pressed : push)) * other.normal + drag;
    load_ += pair.spring * overlap;
    if (self_.uses(feature::kSpin)) {
      torque_ += lever * glm::cross(widen(other.normal), widen(drag));
    }
    if (self_.uses(feature::kRolling)) {
      resist_rolling(other, radius, their_spin, pair, push);
    }
  }

  THRONG_HD void finish(Motion<Self::kDims>& motion) const {
    motion.force += force_;
    motion.load += load_;
    motion.torque += torque_;
    THRONG_NO_UNROLL
    for (uint32_t row = 0; is_summed_ahead() && row < self_.sim.grid.contact_rows; ++row) {
      const PartialForce partial = self_.sim.partial_forces[self_.index * self_.sim.grid.contact_rows + row];
      motion.force += Vector(partial.force);
      motion.load += partial.load;
      motion.torque += partial.torque;
    }
    if (Stores && self_.uses(feature::kGrip)) {
      Grips::Tiled(self_.sim.next.grips, self_.index).head() = grips_;
    }
    if (Stores && self_.uses(feature::kRolling)) {
      Grips::Tiled(self_.sim.next.rolls, self_.index).head() = rolls_;
    }
  }

 private:
  /// Whether SumLargeContacts has summed its contacts with the fine level.
  [[nodiscard]] THRONG_HD bool is_summed_ahead() const {
    return Self::kMayMeetLarge && self_.sim.grid.contact_rows > 0 && self_.crowd.level > 0;
  }

  /// Most neighbours are of the crowd met last, so its values stay in registers.
  THRONG_HD void face(uint32_t crowd) {
    facing_ = crowd;
    pair_ = self_.sim.pairs[self_.crowd.pair_row][crowd];
    const auto& radius = self_.sim.crowds[crowd].radius;
    smallest_ = radius.min;
    spread_ = radius.max - radius.min;
    if (kLooksFurther && is_summed_ahead() && self_.sim.crowds[crowd].level == 0) {
      smallest_ = -kFar;
    }
  }

  /// Towards the crowd that was met last.
  [[nodiscard]] THRONG_HD bool is_hertzian() const {
    return self_.uses(feature::kHertz) &&
           meet_by_hertz(self_.crowd.contact, self_.sim.crowds[facing_].contact, pair_);
  }

  [[nodiscard]] THRONG_HD typename Self::Pair pair_with(const Neighbour<Self::kDims>& other, float radius,
                                                        float overlap) const {
    if (!is_hertzian()) {
      return pair_;
    }
    const auto& theirs = self_.sim.crowds[facing_];
    const float give =
        (self_.crowd.fixed ? 0 : 1 / self_.mass()) +
        (theirs.fixed ? 0 : 1 / theirs.draw(theirs.mass, self_.sim.seed, other.id, Purpose::mass));
    return hertz_pair(pair_, self_.crowd.contact, theirs.contact,
                      self_.radius * radius / (self_.radius + radius), give > 0 ? 1 / give : 0, overlap);
  }

  /// Whether this particle holds the contact's springs. Of two of one size, the older does.
  [[nodiscard]] THRONG_HD bool holds(const Neighbour<Self::kDims>& other, float radius) const {
    return self_.radius < radius || (self_.radius == radius && self_.id < other.id);
  }

  /// How far a contact's spring was stretched, as this particle sees it. Both read the one record, so their
  /// forces are opposite.
  [[nodiscard]] THRONG_HD Vec3 stretch_of(Grips* column, const Neighbour<Self::kDims>& other,
                                          float radius) const {
    const bool is_own = holds(other, radius);
    const Vec3 stretch =
        Grips::Tiled(column, is_own ? self_.index : other.index).stretch_with(is_own ? other.id : self_.id);
    return is_own ? stretch : -stretch;
  }

  THRONG_HD void keep(Grips* column, Grips::Head& head, const Neighbour<Self::kDims>& other, float radius,
                      Vec3 stretch) const {
    if (Stores && holds(other, radius)) {
      Grips::Tiled(column, self_.index).add(head, stretch, other.id);
    }
  }

  THRONG_HD void resist_rolling(const Neighbour<Self::kDims>& other, float radius, Vec3 their_spin,
                                const typename Self::Pair& pair, float push) {
    // What does not spin is as a wall: the other's value counts.
    const ContactParams& own = self_.crowd.contact;
    const ContactParams& theirs = self_.sim.crowds[facing_].contact;
    const float limit = push * harmonic_mean(own.spin ? own.rolling : (theirs.spin ? theirs.rolling : 0),
                                             theirs.spin ? theirs.rolling : (own.spin ? own.rolling : 0));
    if (!(limit > 0)) {
      return;
    }
    const float lever = self_.radius * radius / (self_.radius + radius);
    const float stiffness = 0.5F * pair.spring;
    const Vec3 roll = lever * (their_spin - spin_);
    const Vec3 stretch = limit_length(stretch_of(self_.sim.now.rolls, other, radius) + roll * self_.sim.substep,
                                      limit / stiffness);
    keep(self_.sim.next.rolls, rolls_, other, radius, stretch);
    torque_ += lever * limit_length(stiffness * stretch + 0.5F * pair.damping * roll, limit);
  }

  const Self& self_;
  typename Self::Pair pair_{};
  uint32_t facing_ = 0;
  Grips::Head grips_{};
  Grips::Head rolls_{};
  float smallest_ = 0;
  float spread_ = 0;
  float load_ = 0;
  Vector force_{0.0F};
  Vec3 spin_{0.0F};
  Vec3 torque_{0.0F};
};

}  // namespace throng
