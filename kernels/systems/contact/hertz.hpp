// Hertz's law for two elastic balls, with Mindlin's tangential stiffness and the damping of Tsuji, Tanaka and
// Ishida (1992).
//
// With 1/R = 1/r + 1/r′, 1/m* = 1/m + 1/m′, 1/E* = Σ (1 − ν²)/E and 1/G* = Σ 2 (2 − ν)(1 + ν)/E, balls that
// overlap by δ touch in a circle of radius a = √(R δ). They push with 4/3 E* a δ, and their grip has the
// stiffness 8 G* a.
#pragma once

#include "kernels/core/pair_row.hpp"
#include "kernels/systems/contact/contact.hpp"

namespace throng {

/// A pair whose spring the scenario has set to 0 passes through each other, whatever its materials.
THRONG_HD bool meet_by_hertz(const ContactParams& a, const ContactParams& b, const PairRow& pair) {
  return a.young > 0 && b.young > 0 && pair.spring > 0;
}

/// In N/m: the force over the overlap. `radius` is R.
THRONG_HD float hertz_spring(const ContactParams& a, const ContactParams& b, float radius, float overlap) {
  return 4.0F / 3 * std::sqrt(radius * overlap) /
         ((1 - square(a.poisson)) / a.young + (1 - square(b.poisson)) / b.young);
}

/// The linear law that gives the same forces at this overlap. `mass` is m*.
THRONG_HD PairRow hertz_pair(PairRow pair, const ContactParams& a, const ContactParams& b, float radius,
                             float mass, float overlap) {
  const auto shear_give = [](const ContactParams& one) {
    return 2 * (2 - one.poisson) * (1 + one.poisson) / one.young;
  };
  // This ratio gives the restitution at any speed, for a dashpot that may pull.
  const float decrement = -std::log(harmonic_mean(a.restitution, b.restitution));
  const float ratio = 1.8257F * decrement * inverse_sqrt(square(decrement) + 9.8696F);  // 2 √(5/6), and π²
  pair.spring = hertz_spring(a, b, radius, overlap);
  pair.grip = 8 * std::sqrt(radius * overlap) / (shear_give(a) + shear_give(b));
  pair.damping = ratio * std::sqrt(1.5F * pair.spring * mass);
  pair.shear = ratio * std::sqrt(pair.grip * mass);
  return pair;
}

}  // namespace throng
