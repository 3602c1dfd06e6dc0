// The passes of the walking system.
#pragma once

#include "kernels/systems/walking/eikonal.hpp"
#include "kernels/systems/walking/exit_choice.hpp"
#include "kernels/systems/walking/foresight.hpp"
#include "kernels/systems/walking/maps.hpp"
#include "kernels/systems/walking/progress.hpp"
#include "kernels/systems/walking/rerouting.hpp"

namespace throng {

using WalkingPasses =
    PassList<MeasureGround, SeedFields, RelaxFields, MeasureBodyForces, UpdateMap, CountExitLoads, SumExitLoads,
             ChooseExit, LookAhead, TrackProgress, DetectStall, FindLost, Reroute, RestartWait>;

}  // namespace throng
