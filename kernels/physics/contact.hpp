// Contact: a linear spring and dashpot between overlapping spheres, with sliding and static friction
// after Cundall and Strack (1979). Particles do not spin.
#pragma once

#include "kernels/core/behaviour.hpp"

namespace throng {

struct ContactParams {
  static constexpr const char* kShorthand = "enabled";
  bool enabled = true;
  float spring = 20000;
  float damping = 400;
  float shear = 0;
  float attraction = 0;
  float friction = 0;
  float grip = 0.5F;

  template <class Visitor>
  void declare(Visitor& v) {
    v(enabled, {"enabled", "Contact", "", {}, "Whether these particles collide."});
    v(spring, {"spring", "Spring", "N/m", {0, 1e12, 1, 1e6}, "Push for each metre of overlap."});
    v(damping, {"damping",
                "Damping",
                "N·s/m",
                {0, 1e9, 0.01, 1e4},
                "Resistance along the normal. Spring and damping together never pull."});
    v(shear, {"shear", "Shear", "N·s/m", {0, 1e9, 0.01, 1e4}, "Resistance to sliding."});
    v(attraction, {"attraction",
                   "Attraction",
                   "N/m",
                   {0, 1e12, 0.01, 1e4},
                   "Pull for each metre between the centres, while they touch."});
    v(friction, {"friction",
                 "Friction",
                 "",
                 {0, 10, 0, 1.5},
                 "Coulomb coefficient, also against walls. Above 0 it limits shear and grip."});
    v(grip, {"grip",
             "Grip",
             "",
             {0, 1},
             "Stiffness of static friction, as a share of the spring. It lets a pile stand."});
  }
};

/// The tangential springs of one particle's contacts. Further contacts slide on shear alone.
struct alignas(16) Grips {
  static constexpr uint32_t kMost = 12;
  struct alignas(16) Grip {
    Vec3 stretch;  ///< m
    uint32_t id;
  };
  uint32_t count;
  glm::uvec3 unused;  ///< zero; it takes the place of padding, which could hold anything
  Grip with[kMost];   // NOLINT(modernize-avoid-c-arrays): std::array is not device code
};

/// Some of a large body's contacts with small ones, summed.
struct alignas(16) Burden {
  Vec3 force;
  float load;
};

/// Without `Stores`, it only finds the forces, and leaves the grips as they are.
template <class Body, bool Stores = true>
class ContactLaw {
  using Vector = typename Body::Vector;
  /// Where other laws look further, most neighbours are no contacts, and a crowd's values are not worth
  /// registers.
  static constexpr bool kLooksFurther = Body::may(feature::kWalk | feature::kFluid);

 public:
  THRONG_HD explicit ContactLaw(const Body& self) : self_(self) { face(self.tag.crowd()); }

  /// On the grid's fine and coarse level.
  [[nodiscard]] THRONG_HD Vec2 range() const {
    const float range = self_.radius + self_.sim.largest_radius;
    return self_.crowd.contact.enabled ? Vec2(is_borne() ? 0 : range, range + self_.sim.grid.extra_radius)
                                       : Vec2(0.0F);
  }

  THRONG_HD void meet(const Neighbour<Body::kDims>& other) {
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
    if (Body::may(feature::kFriction) && pair_.friction > 0) {
      const float limit = pair_.friction * push;
      if (Body::may(feature::kGrip) && pair_.grip > 0) {
        drag += grip(other, slide, limit);
      }
      drag = limit_length(drag, limit);
    }
    force_ += (pair_.attraction * other.distance - push) * other.normal + drag;
    load_ += pair_.spring * overlap;
  }

  THRONG_HD void finish(Motion<Body::kDims>& motion) const {
    motion.force += force_;
    motion.load += load_;
    THRONG_NO_UNROLL
    for (uint32_t row = 0; is_borne() && row < self_.sim.grid.borne_rows; ++row) {
      const Burden burden = self_.sim.burdens[self_.index * self_.sim.grid.borne_rows + row];
      motion.force += Vector(burden.force);
      motion.load += burden.load;
    }
    if (Stores && self_.uses(feature::kGrip)) {
      self_.sim.next.grips[self_.index].count = grips_;
    }
  }

 private:
  /// Whether Bear has summed its contacts with the fine level.
  [[nodiscard]] THRONG_HD bool is_borne() const {
    return self_.sim.grid.borne_rows > 0 && self_.crowd.level > 0;
  }

  /// Most neighbours are of the crowd met last, so its values stay in registers.
  THRONG_HD void face(uint32_t crowd) {
    facing_ = crowd;
    pair_ = self_.sim.pairs[self_.tag.crowd()][crowd];
    const auto& radius = self_.sim.crowds[crowd].radius;
    smallest_ = radius.min;
    spread_ = radius.max - radius.min;
    if (kLooksFurther && is_borne() && self_.sim.crowds[crowd].level == 0) {
      smallest_ = -kFar;
    }
  }

  /// Stretches this contact's tangential spring, lets it slip at `limit` and returns its force.
  THRONG_HD Vector grip(const Neighbour<Body::kDims>& other, Vector slide, float limit) {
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

  const Body& self_;
  typename Body::Pair pair_{};
  uint32_t facing_ = 0;
  uint32_t grips_ = 0;
  float smallest_ = 0;
  float spread_ = 0;
  float load_ = 0;
  Vector force_{0.0F};
};

struct ContactBehaviour {
  template <class Body>
  using Law = ContactLaw<Body>;
  ContactParams contact;

  template <class Visitor>
  void declare(Visitor& v) {
    v(contact, {"contact", "Contact", "", {}, "Collisions. On unless `false`."});
  }

  /// Its range and stiffness depend on the other crowds, and are left to the grid's layout and to the Pace.
  [[nodiscard]] Needs needs() const {
    const bool rubs = contact.enabled && contact.friction > 0;
    return {rubs ? feature::kFriction | (contact.grip > 0 ? feature::kGrip : 0) : 0};
  }
};

}  // namespace throng
