// The contact system: collisions between particles. law.hpp has the equations.
#pragma once

#include "kernels/core/system.hpp"
#include "kernels/systems/contact/grips.hpp"

namespace throng {

/// A crowd's `contact` keys: the coefficients of the spring, the dashpot and friction.
struct ContactParams {
  static constexpr const char* kShorthand = "enabled";
  bool enabled = true;
  float spring = 20000;
  float damping = 400;
  float shear = 0;
  float attraction = 0;
  float friction = 0;
  float grip = 0.5F;
  bool spin = false;
  float rolling = 0;
  float young = 0;
  float poisson = 0.3F;
  float restitution = 0.5F;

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
    v(spin, {"spin", "Spin", "", {}, "Friction turns the particles, as solid balls."});
    v(rolling, {"rolling",
                "Rolling resistance",
                "",
                {0, 10, 0, 0.5},
                "With spin: the most torque against rolling, over the normal force and the radius."});
    v(young, {"young",
              "Young's modulus",
              "Pa",
              {0, 1e13, 1e5, 1e9},
              "Above 0, Hertz's law takes the place of spring, damping, shear and grip, towards crowds that "
              "have it too."});
    v(poisson, {"poisson", "Poisson's ratio", "", {0, 0.5}, "For Hertz's law."});
    v(restitution, {"restitution",
                    "Restitution",
                    "",
                    {0.01, 1},
                    "For Hertz's law: the share of their speed with which two particles part."});
  }
};

/// A particle's angular velocity.
struct alignas(16) Spin {
  /// A solid ball's moment of inertia, over m r².
  static constexpr float kInertia = 0.4F;
  Vec3 rate;  ///< rad/s
  uint32_t unused;
};

/// Some of a large body's contacts with small ones, summed.
struct alignas(16) PartialForce {
  Vec3 force;
  float load;
  Vec3 torque;
};

/// Gives each crowd its `contact` key, and asks for friction and grips only where they are used.
struct ContactBehaviour {
  ContactParams contact;

  template <class Visitor>
  void declare(Visitor& v) {
    v(contact, {"contact", "Contact", "", {}, "Collisions. On unless `false`."});
  }

  /// Its range and stiffness depend on the other crowds, and are left to the grid's layout and to the StepPlan.
  [[nodiscard]] Needs needs() const {
    const bool rubs = contact.enabled && contact.friction > 0;
    const bool spins = contact.enabled && contact.spin;
    const bool is_hertzian = contact.enabled && contact.young > 0;
    return {(rubs ? feature::kFriction | (contact.grip > 0 || is_hertzian ? feature::kGrip : 0) : 0) |
            (spins ? feature::kSpin : 0) | (spins && contact.rolling > 0 ? feature::kRolling : 0) |
            (is_hertzian ? feature::kHertz : 0)};
  }
};

template <class Self, bool Stores = true>
class ContactLaw;

/// Grips and spins are state. The partial forces on large bodies are scratch.
struct ContactSystem : SystemParts<ContactSystem> {
  using Behaviour = ContactBehaviour;
  template <class Self>
  using Law = ContactLaw<Self>;

  /// Exists only in scenes with static friction, since grips are large.
  struct Columns {
    Grips* grips = nullptr;
    Grips* rolls = nullptr;  ///< the springs that resist rolling
    Spin* spin = nullptr;

    template <class Visit>
    THRONG_HD static void declare(Visit&& visit) {
      visit("grips", feature::kGrip, &Columns::grips);
      visit("rolls", feature::kRolling, &Columns::rolls);
      visit("spin", feature::kSpin, &Columns::spin);
    }
  };

  /// What SumLargeContacts leaves for the law: a sum for each large body and row of cells.
  struct Arrays {
    PartialForce* partial_forces = nullptr;
  };
};

}  // namespace throng
