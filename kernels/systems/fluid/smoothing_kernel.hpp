// Wendland's C2 smoothing kernel, as a function of q, the distance over the support.
#pragma once

#include "kernels/systems/fluid/fluid.hpp"

namespace throng {

/// W(q) / W(0).
THRONG_HD float kernel_shape(float q) { return square(square(positive(1 - q))) * (1 + 4 * q); }

/// −dW/dq over 20, held at its peak below q = 1/4 so that particles do not pair up.
THRONG_HD float kernel_slope(float q) {
  q = bounded(q, 0.25F, 1.0F);
  return q * cube(1 - q);
}

/// The shape of the attraction that makes surface tension.
THRONG_HD float kernel_pull(float q) { return q * positive(1 - q); }

/// How far a wall counts as fluid: the nearest missing particles would be half a spacing behind it.
THRONG_HD float wall_reach(const FluidKernel& kernel) { return kernel.support - 0.5F * kernel.spacing; }

/// In m.
inline float rest_spacing(const FluidParams& fluid, int dims) {
  return std::pow(fluid.rest_density, -1.0F / static_cast<float>(dims));
}

/// Scales the kernel so that a lattice at the crowd's rest spacing has its rest density.
inline FluidKernel derive_kernel(const FluidParams& fluid, int dims) {
  constexpr int kMost = 4;  // spacings in the widest support
  double sum = 0;
  double behind_wall = 0;
  for (int z = dims == 3 ? -kMost : 0; z <= (dims == 3 ? kMost : 0); ++z) {
    for (int y = -kMost; y <= kMost; ++y) {
      for (int x = -kMost; x <= kMost; ++x) {
        const float weight = kernel_shape(glm::length(Vec3(x, y, z)) / fluid.smoothing);
        sum += weight;
        behind_wall += x < 0 ? weight : 0;
      }
    }
  }
  FluidKernel kernel;
  kernel.spacing = rest_spacing(fluid, dims);
  kernel.support = fluid.smoothing * kernel.spacing;
  kernel.peak = static_cast<float>(fluid.rest_density / sum);
  // A lattice that starts half a spacing from a wall is then at rest density right up to it.
  kernel.wall_share =
      static_cast<float>(behind_wall / sum) / cube(1 - 0.5F * kernel.spacing / wall_reach(kernel));
  // A lattice in steady shear then has its true stress, with no velocity at the wall.
  float layers = 0;
  for (int layer = 0; layer < kMost; ++layer) {
    layers += square(positive(1 - (static_cast<float>(layer) + 0.5F) * kernel.spacing / wall_reach(kernel)));
  }
  kernel.wall_grip = 1 / (layers * kernel.spacing);
  // An attraction F(r) between particles of density n makes the tension π/8 n² ∫ r⁴ F dr, or ⅓ n² ∫ r³ F dr in
  // a plane (Rayleigh 1890).
  const double tension = dims == 3 ? std::numbers::pi / 8 / 42 * std::pow(fluid.smoothing, 5) / kernel.spacing
                                   : 1.0 / 3 / 30 * std::pow(fluid.smoothing, 4);
  kernel.cohesion = static_cast<float>(std::sqrt(fluid.surface_tension / tension));
  return kernel;
}

}  // namespace throng
