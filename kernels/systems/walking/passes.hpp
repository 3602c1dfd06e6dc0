// The passes of the walking system.
#pragma once

#include "kernels/systems/lifts/rides.hpp"
#include "kernels/systems/walking/eikonal.hpp"
#include "kernels/systems/walking/gaps.hpp"
#include "kernels/systems/walking/ghost_nodes.hpp"
#include "kernels/systems/walking/maps.hpp"
#include "kernels/systems/walking/progress.hpp"
#include "kernels/systems/walking/rerouting.hpp"
#include "kernels/systems/walking/route_choice.hpp"
#include "kernels/systems/walking/seeding.hpp"
#include "kernels/systems/walking/wall_loads.hpp"

namespace throng {

using WalkingPasses =
    PassList<MeasureGround, MarkGhostNodes, SeedFields, RelaxFields, CopyToGhosts, SeedLifts,
             MeasureBodyForces<kOpenMap>, MeasureBodyForces<kWalledMap>, MeasureBodyForces<feature::kAll2D>,
             MeasureWallLoads, UpdateMap<kOpenMap>, UpdateMap<kWalledMap>,
             MeasureWallLoadsAnd<UpdateMap<feature::kAll2D>>, MeasureApproaches, CountTravellers,
             TraceTravellers, ForecastWaits, ForecastDelays, ChooseApproach, ReviewWays<false>,
             ReviewWays<true>, LookForGaps, NoteRemainders, DetectStall, FindLost, RenumberLegs, SendToGoal,
             Reroute, ForgetChoices, RestartWait>;

}  // namespace throng
