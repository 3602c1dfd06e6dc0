// The fluid law: weakly compressible SPH on number density, so that crowds of different mass layer correctly.
//
// With ρ the particles per m² or m³ and p = k(ρ − ρ₀)₊, a particle stores the energy m∫p/ρ² dρ, and
// the force is that energy's gradient. The kernel is Wendland's C2, W ∝ (1 − q)⁴(1 + 4q), with q the
// distance over the support. Viscosity follows Morris, Fox and Zhu (1997).
//
// k (m²/s²) is `stiffness`, ρ₀ is `rest_density` and m (kg) is the particle's mass. Forces are in N.
#pragma once

#include "kernels/systems/fluid/smoothing_kernel.hpp"

namespace throng {

/// The share of a particle's support that lies in walls, and its gradient.
template <class Self>
struct WallShare {
  float share = 0;
  typename Self::Vector gradient{0.0F};

  THRONG_HD explicit WallShare(const Self& self) {
    const FluidKernel& kernel = self.crowd.fluid_kernel;
    const float inverse_reach = 1 / wall_reach(kernel);
    const auto add = [&](float distance, typename Self::Vector away) {
      const float depth = positive(1 - distance * inverse_reach);
      const float part = kernel.wall_share * cube(depth);
      gradient =
          gradient * (1 - part) - (3 * kernel.wall_share * square(depth) * inverse_reach * (1 - share)) * away;
      share += part * (1 - share);
    };
    self.for_each_edge(wall_reach(kernel), add);
    if (self.uses(feature::kPlaces) && self.walls.distance() < wall_reach(kernel)) {
      add(self.walls.distance(), typename Self::Vector(widen(self.walls.away())));
    }
  }
};

/// Sums the density at a particle, and from it finds the particle's pressure.
template <class Self>
THRONG_HD FluidSample sample_fluid(const Self& self) {
  const FluidParams& fluid = self.crowd.fluid;
  if (!fluid.enabled || self.tag.has(Tag::kDead)) {
    return {};
  }
  const FluidKernel& kernel = self.crowd.fluid_kernel;
  const float inverse_support = 1 / kernel.support;
  const bool all_are_fluid = kernel.all_are_fluid;
  float sum = 1;
  self.for_each_near(kernel.support, [&](uint32_t, Tag tag, typename Self::Vector, float squared) {
    if (all_are_fluid || tag.crowd() == self.tag.crowd() || self.sim.crowds[tag.crowd()].fluid.enabled) {
      sum += kernel_shape(std::sqrt(squared) * inverse_support);
    }
  });
  const float density = kernel.peak * sum + fluid.rest_density * WallShare<Self>(self).share;
  const float pressure = fluid.stiffness * positive(1 - fluid.rest_density / density);  // p/ρ
  return {density, self.mass() * pressure * (kernel.peak / density) * 20 * inverse_support, self.mass(),
          inverse_support};
}

/// Pressure and viscosity between neighbours, and the pressure of walls.
template <class Self>
class FluidLaw {
  using Vector = typename Self::Vector;
  static_assert(!(Self::may(feature::kFluid) && Self::kHasList), "a pass with lists does not call `fetch`");

 public:
  THRONG_HD explicit FluidLaw(const Self& self) : self_(self) {
    if (self.uses(feature::kFluid)) {
      own_ = self.sim.fluid[self.index];
      pairs_ = self.sim.pairs[self.crowd.pair_row];
    }
  }

  [[nodiscard]] THRONG_HD float range() const { return active() ? self_.sim.largest_support : 0.0F; }

  THRONG_HD void fetch(uint32_t other) {
    if (active()) {
      theirs_ = self_.sim.fluid[other];
    }
  }

  THRONG_HD void meet(const Neighbour<Self::kDims>& other) {
    const FluidSample& theirs = theirs_;
    if (!active() || theirs.mass == 0) {
      return;
    }
    float push = own_.push * kernel_slope(other.distance * own_.inverse_support) +
                 theirs.push * kernel_slope(other.distance * theirs.inverse_support);

    const auto& pair = pairs_[other.tag.crowd()];
    const float mass = harmonic_mean(own_.mass, theirs.mass);
    const float inverse_support = 0.5F * (own_.inverse_support + theirs.inverse_support);
    const float q = other.distance * inverse_support;
    // A weak core parts particles that are too few to build up pressure.
    push += 0.2F * mass * pair.fluid_stiffness * inverse_support * positive(1 - 3 * q);

    constexpr float kPi = std::numbers::pi_v<float>;
    const float peak =
        Self::kDims == 3 ? 21 / (2 * kPi) * cube(inverse_support) : 7 / kPi * square(inverse_support);
    const float weight =
        peak / (own_.density + theirs.density) * 20 * cube(positive(1 - q)) * square(inverse_support);
    force_ += (4 * pair.viscosity * mass * weight) * other.velocity - push * other.normal;
  }

  THRONG_HD void finish(Motion<Self::kDims>& motion) const {
    if (active()) {
      const FluidKernel& kernel = self_.crowd.fluid_kernel;
      const float energy_per_share =
          own_.push * kernel.support / 20 * (self_.crowd.fluid.rest_density / kernel.peak);
      motion.force += force_ - energy_per_share * WallShare<Self>(self_).gradient;
    }
  }

 private:
  [[nodiscard]] THRONG_HD bool active() const { return Self::may(feature::kFluid) && own_.mass > 0; }

  const Self& self_;
  const typename Self::Pair* pairs_ = nullptr;
  FluidSample own_{};
  FluidSample theirs_{};
  Vector force_{0.0F};
};

}  // namespace throng
