// A user's law and passes, for one particle. The same code runs whether their file was built in or loaded.
#pragma once

#include "kernels/behaviour/own_view.hpp"
#include "kernels/step/law_calls.hpp"

namespace throng {

template <class System, int Dims>
using OwnSelf = OwnView<System, Dims == 2 ? feature::kAll2D : feature::kAll3D>;
template <class System, int Dims>
using LawOf = typename System::template Law<OwnSelf<System, Dims>>;

/// Whether the law has a member of that name, even a private one: the name is then ambiguous in LawProbe.
struct LawNames {
  int decide, range, meet;
};
template <class Law>
struct LawProbe : Law, LawNames {};
template <class Law>
concept NamesDecide = !requires { &LawProbe<Law>::decide; };
template <class Law>
concept NamesRange = !requires { &LawProbe<Law>::range; };
template <class Law>
concept NamesMeet = !requires { &LawProbe<Law>::meet; };

template <class System>
concept HasOwnLaw =
    !std::is_same_v<LawOf<System, 2>, typename SystemParts<System>::template Law<OwnSelf<System, 2>>>;

/// A law whose `meet` or `finish` is written for one kind of world works in that kind alone.
template <class System, int Dims, class Law = LawOf<System, Dims>>
concept WorksIn = !HasOwnLaw<System> ||
                  (Finishes<Law, Dims> &&
                   (!NamesMeet<Law> || requires(Law& law, const Neighbour<Dims>& other) { law.meet(other); }));

template <class System>
THRONG_HD bool has_behaviour(const OwnSim<System>& sim, Tag tag) {
  return sim.crowds[tag.crowd()].is_used && (!tag.has(Tag::kDead) || tag.has_left());
}

/// Carries the particle's state to `next`, and adds what its law asks to SimParams::own_motions.
template <class System, int Dims>
THRONG_HD void apply_own_law(const OwnSim<System>& sim, uint32_t index) {
  if constexpr (WorksIn<System, Dims>) {
    // Each of these mistakes would compile, and the law would quietly do nothing.
    using Law = LawOf<System, Dims>;
    static_assert(MeetsNeighbours<Law> == NamesRange<Law> && MeetsNeighbours<Law> == NamesMeet<Law>,
                  "a Law needs both a public range() and a public meet(), or neither");
    static_assert(Decides<Law> == NamesDecide<Law>, "a Law's decide() must be public, and take no argument");
    static_assert(
        !requires(Law& law) { law.finish(Motion<Dims>()); },
        "finish must take its Motion by a reference that is not const, or its forces are lost");

    System::Columns::declare([&](const char*, Features, auto column) {
      // With any padding, which an assignment may leave out.
      std::memcpy(static_cast<void*>(&(sim.next.*column)[index]), &(sim.now.*column)[index],
                  sizeof *(sim.now.*column));
    });
    if (has_behaviour(sim, sim.now.position[index].tag)) {
      const OwnSelf<System, Dims> self(sim, index);
      Motion<Dims> motion;
      sim.own_motions[index].add_to(motion);
      apply_laws(self, motion, Law(self));
      sim.own_motions[index] = OwnMotion::of(motion);
    }
  }
}

template <class System, class... Passes>
THRONG_HD void run_own_pass(const OwnSim<System>& sim, [[maybe_unused]] uint32_t pass, uint32_t index,
                            PassList<Passes...> /*list*/) {
  if (has_behaviour(sim, sim.now.position[index].tag)) {
    static_cast<void>(((pass-- == 0 && (Passes()(sim, index), true)) || ...));
  }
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
