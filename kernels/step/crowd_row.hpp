// A row of the crowd table, and what follows from it.
#pragma once

#include <array>

#include "kernels/core/pair_row.hpp"
#include "kernels/core/random.hpp"
#include "kernels/system_list.hpp"

namespace throng {

using Behaviours = Systems::Behaviours;

/// One crowd's values, as passes read them.
struct alignas(16) CrowdRow : Behaviours {
  Distribution radius;
  Distribution mass;
  float charge = 0;  ///< C
  bool fixed = false;
  uint8_t level = 0;       ///< of the grid
  float release_rate = 0;  ///< 1/s, if it has a source; kFar if that releases unevenly
  uint32_t team = 0;
  uint32_t first_leg = 0;
  uint32_t leg_count = 0;    ///< of its route and its goal
  uint32_t other_goals = 0;  ///< legs that follow those, and to which a script sends single people
  uint32_t key_shift = 0;    ///< from a member's id to the key of its random traits
  uint32_t pair_row = 0;     ///< in the table of pairs; crowds that meet others alike share one
  FluidKernel fluid_kernel;

  /// Whether a script has sent this member to one of the other goals.
  [[nodiscard]] THRONG_HD bool has_sent(const Walker& walker) const { return walker.stage > 2 * leg_count; }
  /// Whether this member has anywhere to go.
  [[nodiscard]] THRONG_HD bool has_way_for(const Walker& walker) const {
    return leg_count > 0 || walker.stage > 0;
  }
  /// The last leg of this member's journey.
  [[nodiscard]] THRONG_HD uint32_t last_leg_of(const Walker& walker) const {
    return has_sent(walker) ? walker.leg() : leg_count - 1;
  }

  /// One member's value of a trait. It does not depend on how many ids other crowds have taken.
  [[nodiscard]] THRONG_HD float draw(const Distribution& trait, uint32_t seed, uint32_t id, Purpose purpose,
                                     uint64_t counter = 0) const {
    return trait.draw(seed, id + key_shift, purpose, counter);
  }
};

THRONG_HD float radius_of(const CrowdRow& crowd, Tag tag) {
  return crowd.radius.min + tag.size() * (crowd.radius.max - crowd.radius.min);
}

THRONG_HD bool touches_bodies(const CrowdRow& crowd) { return crowd.contact.enabled || crowd.fluid.enabled; }

/// Only pressure keeps its particles apart.
THRONG_HD bool is_liquid(const CrowdRow& crowd) { return crowd.fluid.enabled && !crowd.contact.enabled; }
/// It takes up room in a liquid.
THRONG_HD bool is_solid(const CrowdRow& crowd) { return crowd.contact.enabled && !crowd.fluid.enabled; }

/// It stands upright, and so passes under what is higher than kStature.
THRONG_HD bool is_person(const CrowdRow& crowd) {
  return crowd.walk.enabled || crowd.combat.enabled || crowd.combat.is_unit;
}
inline constexpr float kStature = 1.8F;  ///< m
/// Static friction holds it on a strand or a mesh.
THRONG_HD bool takes_footholds(const CrowdRow& crowd) {
  return is_solid(crowd) && !is_person(crowd) && !crowd.fixed;
}

/// All that `mix_crowds` reads of a crowd.
using Material = std::array<float, 9>;

inline Material material_of(const CrowdRow& crowd) {
  const ContactParams& contact = crowd.contact;
  return {contact.enabled ? 1.0F : 0.0F,
          contact.spring,
          contact.damping,
          contact.shear,
          contact.attraction,
          contact.friction,
          contact.grip,
          crowd.fluid.viscosity,
          crowd.fluid.stiffness};
}

/// Harmonic means, which give two particles of one crowd exactly that crowd's values.
THRONG_HD PairRow mix_crowds(const CrowdRow& a, const CrowdRow& b) {
  PairRow pair{};
  if (a.contact.enabled && b.contact.enabled) {
    pair.spring = harmonic_mean(a.contact.spring, b.contact.spring);
    pair.damping = harmonic_mean(a.contact.damping, b.contact.damping);
    pair.shear = harmonic_mean(a.contact.shear, b.contact.shear);
    pair.attraction = harmonic_mean(a.contact.attraction, b.contact.attraction);
    pair.friction = harmonic_mean(a.contact.friction, b.contact.friction);
    pair.grip = pair.spring * harmonic_mean(a.contact.grip, b.contact.grip);
  }
  pair.viscosity = harmonic_mean(a.fluid.viscosity, b.fluid.viscosity);
  pair.fluid_stiffness = harmonic_mean(a.fluid.stiffness, b.fluid.stiffness);
  return pair;
}

/// A pair of crowds whose values the scenario gives.
struct PairOverride {
  uint32_t a;
  uint32_t b;
  PairRow row;

  bool operator==(const PairOverride&) const = default;
};

}  // namespace throng
