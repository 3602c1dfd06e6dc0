// Every pass that a back end can run.
//
// A pass is a struct with `operator()(sim, index)` and a `kLabel` that names its timer. It may set
// `kGrain`, the number of indices that are worth a CPU thread's while. With `kHasLead`, it also has
// `lead_jobs(sim)` slow jobs, each done by `lead(sim, job)`, which a GPU starts before the rest.
#pragma once

#include <stdexcept>
#include <variant>

#include "kernels/passes/advance.hpp"
#include "kernels/passes/bear.hpp"
#include "kernels/passes/charges.hpp"
#include "kernels/passes/eikonal.hpp"
#include "kernels/passes/flex.hpp"
#include "kernels/passes/foresight.hpp"
#include "kernels/passes/itinerary.hpp"
#include "kernels/passes/listen.hpp"
#include "kernels/passes/observe.hpp"
#include "kernels/passes/observe_springs.hpp"
#include "kernels/passes/probe.hpp"
#include "kernels/passes/queues.hpp"
#include "kernels/passes/round.hpp"
#include "kernels/passes/sources.hpp"
#include "kernels/passes/survey.hpp"

namespace throng {

// The common kinds of scene get passes of their own, with fewer registers and branches.
namespace feature {
inline constexpr Features kSpheres = k3D;
inline constexpr Features kLiquid = k3D | kFluid;
inline constexpr Features kPeopleInTheOpen = kWalk | kFriction;
inline constexpr Features kPeople = kWalk | kFriction | kPlaces | kLines;
inline constexpr Features kIons = k3D | kFields;
inline constexpr Features kArmies = kFluid | kCombat;
}  // namespace feature

using AnyPass = std::variant<
    Advance<feature::kSpheres>, Advance<feature::kLiquid>, Advance<feature::kPeopleInTheOpen>,
    Advance<feature::kPeople>, Advance<feature::kArmies>, Advance<feature::kIons>, Advance<feature::kAll2D>,
    Advance<feature::kAll3D>, Density<feature::kLiquid>, Density<feature::kArmies>, Density<feature::kAll2D>,
    Density<feature::kAll3D>, Fight<feature::kArmies>, Fight<feature::kAll2D>, Fight<feature::kAll3D>,
    FindRoom<feature::kAll2D>, FindRoom<feature::kAll3D>, Publish<feature::kAll2D>, Publish<feature::kAll3D>,
    Bear<feature::kAll2D>, Bear<feature::kAll3D>, Rebin, Enlist, Place, FindLost, Release, MixPairs,
    OverridePairs, Refit, Reroute, RestartWait, SumPhases, TakeCensus, PlanTactics, Suffer, SampleAreas,
    LogTallies, TrackProgress, DetectStall, CountQueues, SumQueues, ChooseQueue, LookAhead, WeighLoads,
    MarkPresent, UpdateMap, SurveyGround, SeedFields, RelaxFields, PackSources, SumPotential, Listen,
    MapCoverage, FollowRoutes, Flex<false>, Flex<true>, Slide, Repin, FindTouches<feature::kAll2D>,
    FindTouches<feature::kAll3D>, ListTouches<feature::kAll2D>, ListTouches<feature::kAll3D>, Press, EndTouches,
    WeighSprings, PublishVertices, Pick, Portray<feature::kAll2D>, Portray<feature::kAll3D>>;

template <class Pass>
concept HasLead = Pass::kHasLead;

namespace detail {

template <template <Features> class Pass, class Listed>
struct SetOf {
  static constexpr bool kMatches = false;
};
template <template <Features> class Pass, Features Set>
struct SetOf<Pass, Pass<Set>> {
  static constexpr bool kMatches = true;
  static constexpr Features kSet = Set;
};

}  // namespace detail

/// The first `Pass` in AnyPass that was compiled for all of `used`.
template <template <Features> class Pass, size_t Index = 0, class... Arguments>
AnyPass compiled_for(Features used, const Arguments&... arguments) {
  if constexpr (Index == std::variant_size_v<AnyPass>) {
    throw std::logic_error("no pass was compiled for these features");
  } else {
    using Listed = std::variant_alternative_t<Index, AnyPass>;
    using Found = detail::SetOf<Pass, Listed>;
    if constexpr (Found::kMatches) {
      if ((used & ~Found::kSet & ~feature::kApart) == 0 && ((used ^ Found::kSet) & feature::k3D) == 0) {
        return Listed{arguments...};
      }
    }
    return compiled_for<Pass, Index + 1>(used, arguments...);
  }
}

}  // namespace throng
