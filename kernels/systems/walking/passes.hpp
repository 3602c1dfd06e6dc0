// The passes of the walking system.
#pragma once

#include "kernels/systems/lifts/rides.hpp"
#include "kernels/systems/walking/eikonal.hpp"
#include "kernels/systems/walking/foresight.hpp"
#include "kernels/systems/walking/ghost_nodes.hpp"
#include "kernels/systems/walking/maps.hpp"
#include "kernels/systems/walking/progress.hpp"
#include "kernels/systems/walking/rerouting.hpp"
#include "kernels/systems/walking/route_choice.hpp"
#include "kernels/systems/walking/seeding.hpp"
#include "kernels/systems/walking/wall_loads.hpp"

namespace throng {

using WalkingPasses =
    PassList<MeasureGround, MarkGhostNodes, SeedFields, RelaxFields, CopyToGhosts, SeedLifts, MeasureBodyForces,
             MeasureWallLoads, UpdateMap, MeasureApproaches, CountTravellers, TraceTravellers, ForecastWaits,
             ForecastDelays, ChooseApproach, LookAhead<false>, LookAhead<true>, TrackProgress, DetectStall,
             FindLost, RenumberLegs, SendToGoal, Reroute, ForgetChoices, RestartWait>;

}  // namespace throng
