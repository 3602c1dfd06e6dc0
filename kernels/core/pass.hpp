// How a pass is declared.
//
// A pass is a struct with `operator()(sim, index)`, which a back end calls for each index, and a `kLabel`,
// which names its timer. Its members are its arguments. It may also have:
//
// - `kGrain`: the number of indices that are worth a CPU thread's while.
// - `kBlocks`: the blocks that should fit on a GPU's multiprocessor at once, which caps the kernel's registers.
//   More of them hide more waiting, until values spill or the first-level cache overflows.
// - `runs_backwards()`: a pass that starts where the last one ended finds its first data still in the cache.
// - `kHasLead`: it also has `lead_jobs(sim)` slow jobs, which a GPU starts first. `lead(sim, job)` does one.
// - `kUsesLanes`: it computes with Lanes, so a CPU runs it with its widest vectors.
// - `in_lanes(sim, first)`: does the work of some of the kLanes indices from `first` at once, and returns a bit
//   for each. A CPU with wide vectors calls it, and then the pass for the rest. Both give the same bits.
// - `kIsForCpu`: it has no kernel for a GPU.
// - `kMaySwap`: it may run while `now` and `next` are swapped. Its kernel then takes SimParams as an argument.
// - `kStage` and `kSeconds`, if its system has no runtime of its own. It then runs over all particles in that
//   stage. In a stage between steps it runs every `kSeconds` of simulated time.
#pragma once

#include <cstdint>

namespace throng {

/// The stages of a step, in their order. Those from `constrain` to `release` run in each substep.
enum class Stage : std::uint8_t {
  decide,     ///< before a step: choices that hold for a while, such as whom to strike
  constrain,  ///< soft bodies move, and push the particles that touch them
  sense,      ///< whatever the laws need to have ready, such as densities and fields
  follow,     ///< after the move, which is in `next` until the sort
  release,    ///< new particles join `next`
  measure,    ///< after a step: samples of the measures
  replan,     ///< after a step: maps, routes and progress
};

/// Passes that are compiled together. A pass can be launched only through a list that holds it.
template <class... Passes>
struct PassList {};

template <class Pass>
concept HasLead = Pass::kHasLead;
template <class Pass>
concept UsesLanes = Pass::kUsesLanes;
template <class Pass>
concept MaySwap = Pass::kMaySwap;

}  // namespace throng
