// Fluid: weakly compressible SPH on number density, so that crowds of different mass layer correctly.
//
// With ρ the particles per m² or m³ and p = k(ρ − ρ₀)₊, a particle stores the energy m∫p/ρ² dρ, and
// the force is that energy's gradient. The kernel is Wendland's C2, W ∝ (1 − q)⁴(1 + 4q), with q the
// distance over the support. Viscosity follows Morris, Fox and Zhu (1997).
#pragma once

#include <numbers>

#include "kernels/core/behaviour.hpp"

namespace throng {

struct FluidParams {
  static constexpr const char* kShorthand = "enabled";
  bool enabled = false;
  float rest_density = 2;
  float stiffness = 10;
  float viscosity = 0.5F;
  float smoothing = 2.1F;

  template <class Visitor>
  void declare(Visitor& v) {
    v(enabled, {"enabled", "Fluid", "", {}, "Whether these particles press and flow as a fluid."});
    v(rest_density, {"rest_density",
                     "Rest density",
                     "1/m² or 1/m³",
                     {1e-3, 1e15, 0.1, 100},
                     "Particles per area or volume above which pressure rises."});
    v(stiffness, {"stiffness",
                  "Stiffness",
                  "m²/s²",
                  {0, 1e8, 0.1, 1e4},
                  "k in p = k(ρ − ρ₀): the speed of sound, squared. For a liquid, take 100 times the "
                  "square of its top speed."});
    v(viscosity, {"viscosity", "Viscosity", "m²/s", {0, 1e4, 1e-4, 10}, "Kinematic viscosity."});
    v(smoothing, {"smoothing",
                  "Smoothing",
                  "spacings",
                  {1.8, 4},
                  "How far a particle feels others, in rest spacings. More is smoother and slower."});
  }
};

/// What follows from a crowd's FluidParams.
struct FluidKernel {
  float support = 0;     ///< m
  float spacing = 0;     ///< m, at rest
  float peak = 0;        ///< W(0), scaled so that a lattice at rest spacing sums to the rest density
  float wall_share = 0;  ///< of the rest density, which a wall stands in for at no distance
};

/// The density pass's result for one particle. `mass` is 0 for particles that are no fluid.
struct alignas(16) FluidSample {
  float density;
  float push;  ///< N; m p/ρ² times the kernel's slope, less the factor `kernel_slope(q)`
  float mass;
  float inverse_support;
};

THRONG_HD float kernel_shape(float q) { return square(square(positive(1 - q))) * (1 + 4 * q); }

/// −dW/dq over 20, held at its peak below q = 1/4 so that particles do not pair up.
THRONG_HD float kernel_slope(float q) {
  q = bounded(q, 0.25F, 1.0F);
  return q * cube(1 - q);
}

/// How far a wall counts as fluid: the nearest missing particles would be half a spacing behind it.
THRONG_HD float wall_reach(const FluidKernel& kernel) { return kernel.support - 0.5F * kernel.spacing; }

/// The share of a particle's support that lies in walls, and its gradient.
template <class Body>
struct WallShare {
  float share = 0;
  typename Body::Vector gradient{0.0F};

  THRONG_HD explicit WallShare(const Body& self) {
    const FluidKernel& kernel = self.crowd.fluid_kernel;
    const float inverse_reach = 1 / wall_reach(kernel);
    const auto add = [&](float distance, typename Body::Vector away) {
      const float depth = positive(1 - distance * inverse_reach);
      const float part = kernel.wall_share * cube(depth);
      gradient =
          gradient * (1 - part) - (3 * kernel.wall_share * square(depth) * inverse_reach * (1 - share)) * away;
      share += part * (1 - share);
    };
    self.for_each_edge(wall_reach(kernel), add);
    if (self.uses(feature::kPlaces) && self.walls.distance() < wall_reach(kernel)) {
      add(self.walls.distance(), typename Body::Vector(widen(self.walls.away())));
    }
  }
};

template <class Body>
THRONG_HD FluidSample sample_fluid(const Body& self) {
  const FluidParams& fluid = self.crowd.fluid;
  if (!fluid.enabled || self.tag.has(Tag::kDead)) {
    return {};
  }
  const FluidKernel& kernel = self.crowd.fluid_kernel;
  const float inverse_support = 1 / kernel.support;
  float sum = 1;
  self.for_each_near(kernel.support, [&](uint32_t, Tag tag, typename Body::Vector, float squared) {
    if (tag.crowd() == self.tag.crowd() || self.sim.crowds[tag.crowd()].fluid.enabled) {
      sum += kernel_shape(std::sqrt(squared) * inverse_support);
    }
  });
  const float density = kernel.peak * sum + fluid.rest_density * WallShare<Body>(self).share;
  const float pressure = fluid.stiffness * positive(1 - fluid.rest_density / density);  // p/ρ
  return {density, self.mass() * pressure * (kernel.peak / density) * 20 * inverse_support, self.mass(),
          inverse_support};
}

template <class Body>
class FluidLaw {
  using Vector = typename Body::Vector;

 public:
  THRONG_HD explicit FluidLaw(const Body& self) : self_(self) {
    if (self.uses(feature::kFluid)) {
      own_ = self.sim.fluid[self.index];
    }
  }

  [[nodiscard]] THRONG_HD float range() const { return active() ? self_.sim.largest_support : 0.0F; }

  THRONG_HD void meet(const Neighbour<Body::kDims>& other) {
    if (!active()) {
      return;
    }
    const FluidSample theirs = self_.sim.fluid[other.index];
    if (theirs.mass == 0) {
      return;
    }
    float push = own_.push * kernel_slope(other.distance * own_.inverse_support) +
                 theirs.push * kernel_slope(other.distance * theirs.inverse_support);

    const auto& pair = self_.sim.pairs[self_.tag.crowd()][other.tag.crowd()];
    const float mass = harmonic_mean(own_.mass, theirs.mass);
    const float inverse_support = 0.5F * (own_.inverse_support + theirs.inverse_support);
    const float q = other.distance * inverse_support;
    // A weak core parts particles that are too few to build up pressure.
    push += 0.2F * mass * pair.fluid_stiffness * inverse_support * positive(1 - 3 * q);

    constexpr float kPi = std::numbers::pi_v<float>;
    const float peak =
        Body::kDims == 3 ? 21 / (2 * kPi) * cube(inverse_support) : 7 / kPi * square(inverse_support);
    const float weight =
        peak / (own_.density + theirs.density) * 20 * cube(positive(1 - q)) * square(inverse_support);
    force_ += (4 * pair.viscosity * mass * weight) * other.velocity - push * other.normal;
  }

  THRONG_HD void finish(Motion<Body::kDims>& motion) const {
    if (active()) {
      const FluidKernel& kernel = self_.crowd.fluid_kernel;
      const float energy_per_share =
          own_.push * kernel.support / 20 * (self_.crowd.fluid.rest_density / kernel.peak);
      motion.force += force_ - energy_per_share * WallShare<Body>(self_).gradient;
    }
  }

 private:
  [[nodiscard]] THRONG_HD bool active() const { return Body::may(feature::kFluid) && own_.mass > 0; }

  const Body& self_;
  FluidSample own_{};
  Vector force_{0.0F};
};

struct FluidBehaviour {
  template <class Body>
  using Law = FluidLaw<Body>;
  FluidParams fluid;

  template <class Visitor>
  void declare(Visitor& v) {
    v(fluid, {"fluid", "Fluid", "", {}, "Pressure and viscosity."});
  }

  /// As with contact, the other crowds have a say in its range and stiffness.
  [[nodiscard]] Needs needs() const { return {fluid.enabled ? feature::kFluid : 0}; }
};

}  // namespace throng
