// The pass that the fluid law needs before it.
#pragma once

#include "kernels/step/particle_view.hpp"
#include "kernels/systems/fluid/law.hpp"

namespace throng {

/// Samples each fluid particle's density and pressure.
template <Features Set>
struct Density {
  static constexpr const char* kLabel = "density";
  static constexpr uint32_t kGrain = 128;
  static constexpr int kBlocks = Set == feature::kArmies ? 12 : 6;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index < sim.active() && sim.serves<Set>(sim.now.position[index])) {
      sim.fluid[index] = sample_fluid(ParticleView<Set>(sim, index));
    }
  }
};

using FluidPasses = PassList<Density<feature::kLiquid>, Density<feature::kArmies>, Density<feature::kAll2D>,
                             Density<feature::kAll3D>>;

}  // namespace throng
