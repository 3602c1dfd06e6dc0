// The contact system: collisions between particles. law.hpp has the equations.
#pragma once

#include <iterator>

#include "kernels/core/system.hpp"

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
  /// How far one contact has slid since it began, and the id of the other particle.
  struct alignas(16) Grip {
    Vec3 stretch;  ///< m
    uint32_t id;
  };
  THRONG_HD void copy_from(const Grips& other) {
    count = other.count;
    for (uint32_t k = 0; k < other.count; ++k) {
      with[k] = other.with[k];
    }
  }
  void clear_unused() { std::fill(std::begin(with) + count, std::end(with), Grip{}); }
  [[nodiscard]] bool is_valid() const { return count <= kMost; }

  uint32_t count;
  glm::uvec3 unused;  ///< zero; it takes the place of padding, which could hold anything
  Grip with[kMost];   // NOLINT(modernize-avoid-c-arrays): std::array is not device code
};

/// Some of a large body's contacts with small ones, summed.
struct alignas(16) PartialForce {
  Vec3 force;
  float load;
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
    return {rubs ? feature::kFriction | (contact.grip > 0 ? feature::kGrip : 0) : 0};
  }
};

template <class Self, bool Stores = true>
class ContactLaw;

/// Grips are state. The partial forces on large bodies are scratch.
struct ContactSystem : SystemParts<ContactSystem> {
  using Behaviour = ContactBehaviour;
  template <class Self>
  using Law = ContactLaw<Self>;

  /// Exists only in scenes with static friction, since grips are large.
  struct Columns {
    Grips* grips = nullptr;

    template <class Visit>
    THRONG_HD static void declare(Visit&& visit) {
      visit("grips", feature::kGrip, &Columns::grips);
    }
  };

  /// What SumLargeContacts leaves for the law: a sum for each large body and row of cells.
  struct Arrays {
    PartialForce* partial_forces = nullptr;
  };
};

}  // namespace throng
