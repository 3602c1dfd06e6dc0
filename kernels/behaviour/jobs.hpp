// A user's law and passes, for one particle. The same code runs whether their file was built in or loaded.
#pragma once

#include "kernels/behaviour/own_view.hpp"
#include "kernels/step/law_calls.hpp"

namespace throng {

template <class System, int Dims>
using OwnSelf = OwnView<System, Dims == 2 ? feature::kAll2D : feature::kAll3D>;
template <class System, int Dims>
using LawOf = typename System::template Law<OwnSelf<System, Dims>>;

/// A law whose `meet` or `finish` is written for one kind of world works in that kind alone.
template <class System, int Dims, class Law = LawOf<System, Dims>>
concept WorksIn = (Finishes<Law, Dims> || !requires { &Law::finish; }) &&
                  (requires(Law& law, Neighbour<Dims> other) { law.meet(other); } || !requires { &Law::meet; });

/// Carries the particle's state to `next`, and adds what its law asks to SimParams::own_motions.
template <class System, int Dims>
THRONG_HD void apply_own_law(const OwnSim<System>& sim, uint32_t index) {
  if constexpr (WorksIn<System, Dims>) {
    using Law = LawOf<System, Dims>;
    static_assert(MeetsNeighbours<Law> || !requires { &Law::meet; }, "a Law with meet() also needs range()");
    System::Columns::declare(
        [&](const char*, Features, auto column) { (sim.next.*column)[index] = (sim.now.*column)[index]; });
    const Tag tag = sim.now.position[index].tag;
    if (!sim.crowds[tag.crowd()].is_used || (tag.has(Tag::kDead) && !tag.has_left())) {
      return;
    }
    const OwnSelf<System, Dims> self(sim, index);
    Motion<Dims> motion;
    sim.own_motions[index].add_to(motion);
    apply_laws(self, motion, Law(self));
    sim.own_motions[index] = OwnMotion::of(motion);
  }
}

template <class System, class... Passes>
THRONG_HD void run_own_pass(const OwnSim<System>& sim, [[maybe_unused]] uint32_t pass,
                            [[maybe_unused]] uint32_t index, PassList<Passes...> /*list*/) {
  static_cast<void>(sim);
  static_cast<void>(((pass-- == 0 && (Passes()(sim, index), true)) || ...));
}

}  // namespace throng

#ifdef __CUDACC__
/// Defines the kernels NAME_law_in_2d, NAME_law_in_3d and NAME_passes.
#define THRONG_OWN_KERNELS(name, System, Passes)                                      \
  THRONG_OWN_KERNEL(name##_law_in_2d, System, (apply_own_law<System, 2>(sim, index))) \
  THRONG_OWN_KERNEL(name##_law_in_3d, System, (apply_own_law<System, 3>(sim, index))) \
  THRONG_OWN_KERNEL(name##_passes, System, (run_own_pass(sim, pass, index, Passes())))

#define THRONG_OWN_KERNEL(name, System, work)                                                 \
  extern "C" __global__ void __launch_bounds__(kBlockSize, 6)                                 \
      name(const __grid_constant__ OwnSim<System> sim, [[maybe_unused]] uint32_t pass) {      \
    if (const uint32_t index = blockIdx.x * kBlockSize + threadIdx.x; index < sim.active()) { \
      work;                                                                                   \
    }                                                                                         \
  }
#endif
