// The contact law: a linear spring and dashpot, with sliding and static friction after Cundall and Strack
// (1979).
//
// Two spheres overlap by δ (m), part at u (m/s) along their normal and slide at the velocity v (m/s). They push
// with N = max(spring · δ − damping · u, 0) in N, and pull with attraction times the distance of their centres.
// Along their surfaces they drag with shear · v + grip · s, where s (m) is how far they have slid since they
// met. With friction μ above 0, that drag is at most μ N. Particles do not spin.
#pragma once

#include "kernels/systems/contact/contact.hpp"

namespace throng {

/// Without `Stores`, it only finds the forces, and leaves the grips as they are.
template <class Self, bool Stores>
class ContactLaw {
  using Vector = typename Self::Vector;
  /// Where other laws look further, most neighbours are no contacts, and a crowd's values are not worth
  /// registers.
  static constexpr bool kLooksFurther = Self::may(feature::kWalk | feature::kFluid);

 public:
  THRONG_HD explicit ContactLaw(const Self& self) : self_(self) { face(self.tag.crowd()); }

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
    const float overlap = self_.radius + (smallest_ + other.tag.size() * spread_) - other.distance;
    if (overlap <= 0) {
      return;
    }
    const float parting = glm::dot(other.velocity, other.normal);
    const float push = positive(pair_.spring * overlap - pair_.damping * parting);
    const Vector slide = other.velocity - parting * other.normal;
    Vector drag = pair_.shear * slide;
    if (Self::may(feature::kFriction) && pair_.friction > 0) {
      const float limit = pair_.friction * push;
      if (Self::may(feature::kGrip) && pair_.grip > 0) {
        drag += grip(other, slide, limit);
      }
      drag = limit_length(drag, limit);
    }
    force_ += (pair_.attraction * other.distance - push) * other.normal + drag;
    load_ += pair_.spring * overlap;
  }

  THRONG_HD void finish(Motion<Self::kDims>& motion) const {
    motion.force += force_;
    motion.load += load_;
    THRONG_NO_UNROLL
    for (uint32_t row = 0; is_summed_ahead() && row < self_.sim.grid.contact_rows; ++row) {
      const PartialForce partial = self_.sim.partial_forces[self_.index * self_.sim.grid.contact_rows + row];
      motion.force += Vector(partial.force);
      motion.load += partial.load;
    }
    if (Stores && self_.uses(feature::kGrip)) {
      self_.sim.next.grips[self_.index].count = grips_;
    }
  }

 private:
  /// Whether SumLargeContacts has summed its contacts with the fine level.
  [[nodiscard]] THRONG_HD bool is_summed_ahead() const {
    return self_.sim.grid.contact_rows > 0 && self_.crowd.level > 0;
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

  /// Stretches this contact's tangential spring, lets it slip at `limit` and returns its force.
  THRONG_HD Vector grip(const Neighbour<Self::kDims>& other, Vector slide, float limit) {
    if (grips_ == Grips::kMost) {
      return Vector(0.0F);
    }
    const Grips& held = self_.sim.now.grips[self_.index];
    Vector stretch(0.0F);
    for (uint32_t k = 0; k < held.count; ++k) {
      if (held.with[k].id == other.id) {
        stretch = Vector(held.with[k].stretch);
        break;
      }
    }
    stretch += slide * self_.sim.substep - glm::dot(stretch, other.normal) * other.normal;
    stretch = limit_length(stretch, limit / pair_.grip);
    if (Stores) {
      self_.sim.next.grips[self_.index].with[grips_++] = {widen(stretch), other.id};
    }
    return pair_.grip * stretch;
  }

  const Self& self_;
  typename Self::Pair pair_{};
  uint32_t facing_ = 0;
  uint32_t grips_ = 0;
  float smallest_ = 0;
  float spread_ = 0;
  float load_ = 0;
  Vector force_{0.0F};
};

}  // namespace throng
