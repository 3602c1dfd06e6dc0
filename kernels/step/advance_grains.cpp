#include "kernels/step/advance_grains.hpp"

#include "kernels/backend/launcher.hpp"
#include "kernels/step/stepper.hpp"
#include "kernels/systems/contact/sphere_lanes.hpp"

namespace throng {

namespace {

/// A CPU's AdvanceGrains for plain spheres. It runs over tiles of them.
struct AdvanceSpheresInLanes {
  using Singly = AdvanceGrains<feature::kSpheres>;
  static constexpr const char* kLabel = Singly::kLabel;
  static constexpr uint32_t kGrain = 32;
  static constexpr bool kIsForCpu = true;
  static constexpr bool kUsesLanes = true;
  NearLists lists;

  void operator()(const SimParams& sim, uint32_t tile) const {
    const uint32_t first = tile * NearLists::kTile;
    if (first == 0 || first + NearLists::kTile > sim.active()) {
      for (uint32_t lane = 0; lane < kLanes; ++lane) {
        Singly{lists}(sim, first + lane);
      }
      return;
    }
    const SphereLanes sums(sim, lists, first);
    for (uint32_t lane = 0; lane < kLanes; ++lane) {
      advance_grain(GrainView<feature::kSpheres>(sim, first + lane, lists, sums.has(lane)),
                    sums.motion_of(lane));
    }
  }
};

}  // namespace

void move_grains(const StepContext& context) {
  if ((context.params.features & ~feature::kApart) == feature::kSpheres && !context.backend.on_gpu()) {
    Launcher<PassList<AdvanceSpheresInLanes>>(context.backend)
        .run(AdvanceSpheresInLanes{context.near}, context.capacity / NearLists::kTile + 1);
  } else {
    Launcher<AdvanceGrainPasses>(context.backend)
        .run_for<AdvanceGrains>(context.params.features, context.capacity, context.near);
  }
}

}  // namespace throng
