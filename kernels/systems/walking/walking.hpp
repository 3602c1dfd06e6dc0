// The walking system: people who find their way to goals. law.hpp has the equations.
#pragma once

#include "kernels/core/system.hpp"
#include "kernels/ground/map.hpp"
#include "kernels/systems/walking/approaches.hpp"
#include "kernels/systems/walking/navigation.hpp"
#include "kernels/systems/walking/walker.hpp"

namespace throng {

inline constexpr float kWalkRange = 1.2F;       ///< m; how far a walker heeds others and walls
inline constexpr float kWalkWallRange = 0.55F;  ///< m; how far a wall puts it off
/// People turn sideways, and pass a gap of this share of their width.
inline constexpr float kSideways = 0.8F;
/// However hard it is pressed, a walker's centre stays this far from a wall, in m.
inline constexpr float kWalkBackstop = 0.08F;

inline constexpr float kExitRange = 3;     ///< m of way, within which a walker is at its exit
inline constexpr float kWalkOn = 3.5F;     ///< m that someone who has left walks on
inline constexpr float kJambBerth = 0.2F;  ///< m by which people aim inside a threshold's ends
inline constexpr float kApron = 0.3F;      ///< m before a threshold, where the navigation field ends

/// m; how near a body of this radius gets to a wall without touching it, with its shoulders turned.
THRONG_HD float wall_radius(float radius) {
  constexpr float kHalfDepth = 0.16F;  // m
  return greater(lesser(radius, kHalfDepth), kSideways * radius - 0.016F);
}

inline constexpr float kSingleGap = 0.7F;  ///< m; people take a narrower gap one at a time

/// From 0 for a gap that is wider than that to 1 for one that is clearly narrower.
THRONG_HD float narrowness_of(float gap) { return saturate((kSingleGap - gap) / 0.1F); }

/// Maps, route choice and progress are updated once in this many samples of the measures, which is a second.
inline constexpr uint64_t kSamplesPerRouteUpdate = 5;

/// The defaults are the `design` preset.
struct WalkParams {
  static constexpr const char* kShorthand = "enabled";
  bool enabled = false;
  Distribution speed = {0.94F, 1.74F, 1.34F, 0.2F};
  Distribution delay = Distribution::constant(0);
  float urgency = 0;
  float caution = 1.165F;
  float jam_density = 5.4F;
  float confinement = 1.07F;
  float creep = 0.031F;
  float spacing = 0.355F;
  float wall_spacing = 0.85F;
  float avoidance = 2;
  float oncoming = 0.5F;
  float sidestep = 1;
  float lanes = 2.5F;
  float foresight = 3.5F;
  float relaxation = 0.445F;
  float patience = 250;
  float anticipation = 0;
  float firmness = 0;
  float courtesy = 1;
  float funnel_caution = 0;
  float funnel_density = 0.53F;
  float funnel_spacing = 0.26F;
  float closing_up = 0;
  float stair_caution = 2;

  template <class Visitor>
  void declare(Visitor& v) {
    v(enabled, {"enabled", "Walk", "", {}, "Whether these particles walk as people do."});
    v(speed, {"speed", "Free speed", "m/s", {0, 15, 0, 4}, "Speed with nobody ahead."});
    v(delay, {"delay", "Reaction delay", "s", {0, 1e5, 0, 120}, "Time before a person starts to move."});
    v(urgency,
      {"urgency", "Urgency", "", {0, 1}, "From keeping one's distance (0) to pressing on into others (1)."});
    v(caution, {"caution",
                "Caution",
                "1/m²",
                {0.1, 20, 0.5, 4},
                "γ in Weidmann's curve, for the density ahead. Less slows people sooner."});
    v(jam_density,
      {"jam_density", "Jam density", "1/m²", {1, 20, 3, 10}, "The density ahead at which people stop."});
    v(confinement,
      {"confinement",
       "Confinement",
       "",
       {0, 2},
       "How far the density ahead is taken over the free floor alone (1), not over walls too (0)."});
    v(creep, {"creep", "Creep", "m/s", {0, 1}, "The speed at which people still shuffle on in a jam."});
    v(spacing, {"spacing", "Spacing", "m/s", {0, 10, 0, 4}, "How strongly people move away from each other."});
    v(wall_spacing,
      {"wall_spacing", "Wall spacing", "m/s", {0, 10, 0, 4}, "How strongly people move away from walls."});
    v(avoidance,
      {"avoidance", "Avoidance", "", {0, 10, 0, 5}, "How strongly people steer off a collision course."});
    v(oncoming, {"oncoming",
                 "Oncoming weight",
                 "",
                 {0, 2},
                 "What a person coming the other way adds to the density ahead."});
    v(sidestep,
      {"sidestep", "Sidestep", "m/s", {0, 10, 0, 3}, "How strongly people veer to the emptier side."});
    v(lanes,
      {"lanes", "Lanes", "m/s", {0, 10, 0, 5}, "How strongly they veer from those coming the other way."});
    v(foresight, {"foresight",
                  "Foresight",
                  "",
                  {0, 5},
                  "How much people mind a crowd in the next 7 m, and swerve round it."});
    v(anticipation, {"anticipation",
                     "Anticipation",
                     "s/m",
                     {0, 10, 0, 3},
                     "How much less someone ahead counts, for each m/s at which they draw away."});
    v(firmness,
      {"firmness", "Firmness", "", {0, 1}, "How far people ignore those who come close behind them."});
    v(courtesy, {"courtesy",
                 "Courtesy",
                 "",
                 {0, 1},
                 "How far people take a gap for one at their own pace, and are not hurried by those behind."});
    v(funnel_caution, {"funnel_caution",
                       "Caution in a funnel",
                       "m",
                       {0, 30, 0, 6},
                       "How much `caution` grows where people's ways converge, as they do before a door."});
    v(funnel_density, {"funnel_density",
                       "Jam density in a funnel",
                       "m",
                       {0, 30, 0, 6},
                       "How much `jam_density` grows where ways converge."});
    v(funnel_spacing, {"funnel_spacing",
                       "Spacing in a funnel",
                       "m",
                       {0, 30, 0, 6},
                       "How much `spacing` fades where ways converge."});
    v(closing_up, {"closing_up",
                   "Closing up",
                   "m",
                   {0, 30, 0, 12},
                   "How much more it fades before a gap for one, where people close up to keep their turn."});
    v(stair_caution, {"stair_caution",
                      "Caution on stairs",
                      "×",
                      {1, 10, 1, 3},
                      "How many times as large `caution` is on steps. More lets a stair pass more people."});
    v(relaxation, {"relaxation", "Relaxation", "s", {0.05, 5, 0.1, 1}, "Time to take on a new velocity."});
    v(patience, {"patience",
                 "Yield force",
                 "N",
                 {10, 1e4, 50, 2000},
                 "The body force at which a calm person stops pushing. Urgency adds up to 3,700 N."});
  }
};

/// Walking's part of a crowd's row. It tells the grid and the substeps a walker's range and speed.
struct WalkBehaviour {
  WalkParams walk;

  [[nodiscard]] Needs needs() const {
    return walk.enabled ? Needs{feature::kWalk, kWalkRange, walk.speed.max, 1 / walk.relaxation} : Needs{};
  }
};

template <class Self, bool MayWalk = Self::may(feature::kWalk)>
class WalkLaw;

/// The walkers, the map and the forecasts of queues are state. The navigation fields follow from the ground.
struct WalkingSystem : SystemParts<WalkingSystem> {
  using Behaviour = WalkBehaviour;
  template <class Self>
  using Law = WalkLaw<Self>;

  /// Each particle's journey and last decision, in scenes where anyone walks.
  struct Columns {
    Walker* walker = nullptr;
    Drive* drive = nullptr;
    Convergence* convergence = nullptr;

    template <class Visit>
    THRONG_HD static void declare(Visit&& visit) {
      visit("walker", feature::kWalk, &Columns::walker);
      visit("drive", feature::kWalk, &Columns::drive);
      visit("convergence", feature::kWalk, &Columns::convergence);
    }
  };

  /// What walkers find their way by: legs, navigation fields, the density map and the queues.
  struct Arrays {
    float route_update_seconds = 0;
    uint32_t stuck_updates = 0;  ///< route updates without progress that make a walker stuck
    Walls exit_walls;  ///< the walls and wall edges as people at an exit see them: open where they leave
    Navigation navigation;
    Span<const Leg> legs;
    Span<const uint32_t> choices;
    Map map;
    uint32_t* wall_loads = nullptr;      ///< the bits of a float: the peak in N/m, for each cell of the map
    uint64_t* peak_wall_load = nullptr;  ///< a WallLoadPeak
    RouteChoice route_choice;
    NearExit near_exit;      ///< scratch
    float* loads = nullptr;  ///< N; scratch, for each particle
  };
};

}  // namespace throng
