// How hard a particle is pressed, and how densely others stand round a point.
#pragma once

#include "kernels/step/particle_view.hpp"
#include "kernels/systems/contact/hertz.hpp"

namespace throng {

/// N; the spring force of all of a particle's contacts with others.
template <Features Set>
THRONG_HD float body_force(const ParticleView<Set>& self) {
  const SimParams& sim = self.sim;
  float load = 0;
  if (self.crowd.contact.enabled && !self.tag.has(Tag::kDead)) {
    self.template for_each_near<true>(self.radius + sim.largest_radius, [&](uint32_t, Tag tag, auto,
                                                                            float squared) {
      const CrowdRow& theirs = sim.crowds[tag.crowd()];
      const PairRow& pair = sim.pairs[self.crowd.pair_row][tag.crowd()];
      const float radius = radius_of(theirs, tag);
      const float overlap = positive(self.radius + radius - std::sqrt(squared));
      load += overlap * (self.uses(feature::kHertz) && meet_by_hertz(self.crowd.contact, theirs.contact, pair)
                             ? hertz_spring(self.crowd.contact, theirs.contact,
                                            self.radius * radius / (self.radius + radius), overlap)
                             : pair.spring);
    });
  }
  return load;
}

/// What a particle at `distance² = squared` adds to a density smoothed over `radius`.
template <int Dims, class Real = float>
THRONG_HD Real density_weight(std::type_identity_t<Real> squared, float radius) {
  constexpr float kPi = std::numbers::pi_v<float>;
  const float peak = Dims == 3 ? 15 / (8 * kPi * cube(radius)) : 2 / (kPi * square(radius));
  return peak * (1 - squared / square(radius));
}

}  // namespace throng
