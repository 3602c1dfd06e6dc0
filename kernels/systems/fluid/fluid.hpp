// The fluid system: pressure and viscosity by smoothed-particle hydrodynamics. law.hpp has the equations.
#pragma once

#include <numbers>

#include "kernels/core/system.hpp"

namespace throng {

/// A crowd's `fluid` keys: its equation of state, its viscosity and the width of its kernel.
struct FluidParams {
  static constexpr const char* kShorthand = "enabled";
  bool enabled = false;
  float rest_density = 2;
  float stiffness = 10;
  float viscosity = 0.5F;
  float smoothing = 2.1F;
  float surface_tension = 0;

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
    v(surface_tension, {"surface_tension",
                        "Surface tension",
                        "N/m",
                        {0, 1e6, 1e-3, 100},
                        "It draws a liquid into drops. Water has 0.072. In a 2D world it is a force, in N."});
  }
};

/// What follows from a crowd's FluidParams.
struct FluidKernel {
  float support = 0;           ///< m
  float spacing = 0;           ///< m, at rest
  float peak = 0;              ///< W(0), scaled so that a lattice at rest spacing sums to the rest density
  float wall_share = 0;        ///< of the rest density, which a wall stands in for at no distance
  float wall_grip = 0;         ///< 1/m; a wall's drag is this times m ν depth² v/distance
  float cohesion = 0;          ///< the root of a pair's attraction over kernel_pull, in √N
  bool all_are_fluid = false;  ///< then a neighbour's crowd need not be looked up
};

/// The density pass's result for one particle. `mass` is 0 for particles that are no fluid.
struct alignas(16) FluidSample {
  float density;
  float push;  ///< N; m p/ρ² times the kernel's slope, less the factor `kernel_slope(q)`
  float mass;
  float inverse_support;
};

/// Gives each crowd its `fluid` key, and asks for the density pass if it is on.
struct FluidBehaviour {
  FluidParams fluid;

  template <class Visitor>
  void declare(Visitor& v) {
    v(fluid, {"fluid", "Fluid", "", {}, "Pressure and viscosity."});
  }

  /// As with contact, the other crowds have a say in its range and stiffness.
  [[nodiscard]] Needs needs() const {
    return {fluid.enabled ? feature::kFluid | (fluid.surface_tension > 0 ? feature::kWetting : 0) : 0};
  }
};

template <class Self>
class FluidLaw;

/// It keeps no state: each substep samples the densities anew.
struct FluidSystem : SystemParts<FluidSystem> {
  using Behaviour = FluidBehaviour;
  template <class Self>
  using Law = FluidLaw<Self>;

  /// How far the law looks, and what the density pass leaves for it.
  struct Arrays {
    float largest_support = 0;     ///< m
    float wall_hold = 0;           ///< 1 − world.slip
    FluidSample* fluid = nullptr;  ///< scratch, for each particle
    /// NotedNeighbours, where all particles are of liquids with one support. Else it is null.
    uint32_t* noted = nullptr;
  };
};

}  // namespace throng
