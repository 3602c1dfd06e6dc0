// The features that a scene may use, as bits.
#pragma once

#include "kernels/core/math.hpp"

namespace throng {

/// What a scene uses. Passes are compiled for a few sets of these, so that the rest costs nothing.
using Features = uint32_t;
namespace feature {
inline constexpr Features k3D = 1U << 0U;
inline constexpr Features kWrap = 1U << 1U;    ///< periodic edges, or a folded grid
inline constexpr Features kPlaces = 1U << 2U;  ///< walls, or doors with a flow limit
inline constexpr Features kFriction = 1U << 3U;
inline constexpr Features kGrip = 1U << 4U;
inline constexpr Features kFluid = 1U << 5U;
inline constexpr Features kCombat = 1U << 6U;
inline constexpr Features kWalk = 1U << 7U;
inline constexpr Features kLines = 1U << 8U;
inline constexpr Features kFields = 1U << 9U;  ///< charges, mutual gravity or a trap
inline constexpr Features kOther = 1U << 10U;  ///< any behaviour without a bit of its own
inline constexpr Features kPatterns = 1U << 11U;
/// No scene's feature: the code for whatever is near an exit, which the rest need not run.
inline constexpr Features kExits = 1U << 12U;
inline constexpr Features kDither = 1U << 13U;  ///< slow moves in 3D, which rounding would lose
// No scene's features either: the code for a substep that makes contact lists, and for one that reads them.
inline constexpr Features kListing = 1U << 14U;
inline constexpr Features kListed = 1U << 15U;
inline constexpr Features kOwn = 1U << 16U;      ///< behaviours of the user's own
inline constexpr Features kSteered = 1U << 17U;  ///< a script has steered some particle
inline constexpr Features kLevels = 1U << 18U;   ///< floors at several heights, or terrain
inline constexpr Features kLifts = 1U << 19U;
inline constexpr Features kAgenda = 1U << 20U;  ///< profiles, groups, alarms, services and the like
inline constexpr Features kSpin = 1U << 21U;
inline constexpr Features kRolling = 1U << 22U;  ///< resistance to it
inline constexpr Features kHertz = 1U << 23U;
inline constexpr Features kFoothold = 1U << 24U;  ///< static friction on strands and meshes
inline constexpr Features kWetting = 1U << 25U;   ///< walls that hold a fluid back, and surface tension
inline constexpr Features kBuoyancy = 1U << 26U;  ///< solid particles in a liquid
/// People walk on the floor of a 3D world. The 2D passes serve them, and the 3D passes all the rest.
inline constexpr Features kStanding = 1U << 27U;
/// A pass serves a scene only if both agree in these.
inline constexpr Features kExact = k3D | kListing | kListed;
/// Those that have passes of their own, and that the others need not be compiled for.
inline constexpr Features kApart = kPatterns;
inline constexpr Features kAll2D = ~kExact;
inline constexpr Features kAll3D = k3D | (kAll2D & ~(kWalk | kExits | kLevels | kLifts | kAgenda));

// The common kinds of scene get passes of their own, with fewer registers and branches.
inline constexpr Features kSpheres = k3D;
inline constexpr Features kLiquid = k3D | kFluid;
inline constexpr Features kBalls = k3D | kFriction | kGrip | kSpin | kFoothold | kDither;
inline constexpr Features kGrains = kBalls | kRolling | kPlaces | kWrap;
/// All that a scene with NearLists may use.
inline constexpr Features kSolids3D = kGrains | kHertz | kLines;
inline constexpr Features kSolids2D = kSolids3D & ~k3D;
inline constexpr Features kDiscs = kFriction | kPlaces | kLines;
inline constexpr Features kPeopleInTheOpen = kWalk | kFriction | kSteered;
inline constexpr Features kPeople = kPeopleInTheOpen | kPlaces | kLines;
inline constexpr Features kPeopleWithAgenda = kPeople | kAgenda;
inline constexpr Features kPeopleOnLevels = kPeopleWithAgenda | kLevels | kLifts;
inline constexpr Features kIons = k3D | kFields;
inline constexpr Features kArmies = kFluid | kCombat;
}  // namespace feature

/// A scene's features, as they concern the particles that do not stand.
THRONG_HD constexpr Features aloft(Features used) {
  return (used & feature::kStanding) != 0 ? used & feature::kAll3D : used;
}

template <Features Set>
inline constexpr int kDimsOf = (Set & feature::k3D) != 0 ? 3 : 2;

}  // namespace throng
