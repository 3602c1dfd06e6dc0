// What walls and solid particles are to a fluid. They stand in for the fluid that would be in their place: they
// add to its density, whose pressure pushes on both, and they drag on it as fluid that moves with them would.
#pragma once

#include "kernels/systems/fluid/smoothing_kernel.hpp"

namespace throng {

/// The pressure that follows from a density.
template <class Row>
THRONG_HD FluidSample sample_of(const Row& crowd, float mass, float density, float inverse_support) {
  const float pressure = crowd.fluid.stiffness * positive(1 - crowd.fluid.rest_density / density);  // p/ρ
  return {density, mass * pressure * (crowd.fluid_kernel.peak / density) * 20 * inverse_support, mass,
          inverse_support};
}

/// The sample, if a further share of the particle's support is not fluid.
template <class Row>
THRONG_HD FluidSample with_share(const Row& crowd, const FluidSample& sample, float share) {
  return sample_of(crowd, sample.mass, sample.density + crowd.fluid.rest_density * share,
                   sample.inverse_support);
}

/// In J: what the particle's energy grows by with the share of its support that is not fluid.
template <class Row>
THRONG_HD float energy_per_share(const Row& crowd, const FluidSample& sample) {
  return sample.push * crowd.fluid_kernel.support / 20 * (crowd.fluid.rest_density / crowd.fluid_kernel.peak);
}

/// Calls `visit(distance, away)` for the wall edges and the nearest wall, if they are within reach.
template <class Self, class Visit>
THRONG_HD void for_each_wetted_wall(const Self& self, Visit&& visit) {
  const float reach = wall_reach(self.crowd.fluid_kernel);
  self.for_each_edge(reach, visit);
  if (self.uses(feature::kPlaces) && self.walls.distance() < reach) {
    visit(self.walls.distance(), typename Self::Vector(widen(self.walls.away())));
  }
}

/// The share of a particle's support that lies in walls, and its gradient.
template <class Self>
struct WallShare {
  float share = 0;
  typename Self::Vector gradient{0.0F};

  THRONG_HD explicit WallShare(const Self& self) {
    const FluidKernel& kernel = self.crowd.fluid_kernel;
    const float inverse_reach = 1 / wall_reach(kernel);
    for_each_wetted_wall(self, [&](float distance, typename Self::Vector away) {
      const float depth = positive(1 - distance * inverse_reach);
      const float part = kernel.wall_share * cube(depth);
      gradient =
          gradient * (1 - part) - (3 * kernel.wall_share * square(depth) * inverse_reach * (1 - share)) * away;
      share += part * (1 - share);
    });
  }
};

/// In 1/m²: times the viscosity, it is the rate at which a surface at this distance brakes a particle's
/// sliding.
THRONG_HD float surface_drag(const FluidKernel& kernel, float distance) {
  distance = greater(distance, 0.3F * kernel.spacing);
  return kernel.wall_grip * square(positive(1 - distance / wall_reach(kernel))) / distance;
}

/// The share of a particle's support that lies in a solid ball.
template <int Dims>
struct BallShare {
  float share;
  float slope;  ///< 1/m; how fast it grows towards the ball

  /// `gap` is from the particle's centre to the ball's surface.
  THRONG_HD BallShare(const FluidKernel& kernel, float radius, float gap) {
    // A ball fills less of the support than a wall does.
    const float curved = radius / (radius + 0.8F * kernel.spacing);
    const float most = kernel.wall_share * (Dims == 3 ? curved : std::sqrt(curved));
    const float depth = bounded(1 - gap / wall_reach(kernel), 0, 1.2F);
    share = most * cube(depth);
    slope = 3 * most * square(depth) / wall_reach(kernel);
  }
};

}  // namespace throng
