// Walking as a scenario gives it: goals, routes and presets. Only the host reads this.
#pragma once

#include "base/json.hpp"
#include "kernels/systems/walking/walking.hpp"
#include "params/values.hpp"
#include "scenario/given.hpp"

namespace throng {

enum class GoalChoice : uint8_t { nearest, quickest };
constexpr std::array<const char*, 2> choices(GoalChoice /*choice*/) { return {"nearest", "quickest"}; }

/// A goal, or a waypoint on the way to it.
struct Destination {
  static constexpr const char* kShorthand = "zones";
  std::vector<std::string> zones;
  GoalChoice choose = GoalChoice::nearest;
  Point direction;
  Distribution wait = Distribution::constant(0);
  std::optional<double> until;
  float chance = 1;

  bool operator==(const Destination&) const = default;

  template <class Visitor>
  void declare(Visitor& v) {
    v(zones,
      {"zones", "Zones", "", {}, "The zone to reach, or several to choose from. A stop can name services."});
    v(choose, {"choose", "Choice", "", {}, "The shortest way, or the least time with queues counted."});
    v(direction, {"direction", "Direction", "", {}, "In place of zones: walk this way for ever."});
    v(wait, {"wait", "Wait", "s", {0, 1e5, 0, 120}, "Time spent there."});
    v(until, {"until",
              "Until",
              "s",
              {0, 1e7, 0, 3600},
              "For a stop: people stay until this time, and their `wait` follows. After it, they pass it by."});
    v(chance, {"chance", "Chance", "", {0, 1}, "For a stop: the share of people who make it."});
  }
};

enum class LiftUse : uint8_t { if_needed, if_quicker, never };
constexpr std::array<const char*, 3> choices(LiftUse /*use*/) { return {"if_needed", "if_quicker", "never"}; }

enum class WalkPreset : uint8_t { design, measured };
constexpr std::array<const char*, 2> choices(WalkPreset /*preset*/) { return {"design", "measured"}; }

/// The law's parameters, and where the crowd is going.
struct Walk : WalkParams {
  WalkPreset preset = WalkPreset::design;
  std::optional<Destination> goal;
  std::vector<Destination> route;
  std::vector<Destination> other_goals;
  LiftUse lifts = LiftUse::if_needed;
  Distribution premovement = Distribution::constant(0);
  Named<float> knows;
  Named<float> came_in_by;
  std::optional<float> familiarity;
  float following = 0;

  template <class Visitor>
  void declare(Visitor& v) {
    v(preset, {"preset",
               "Preset",
               "",
               {},
               "`design` follows Weidmann's curve and IMO's door limit; `measured` is fitted to laboratory "
               "crowds. Each brings its own defaults for walking, radius and contact."});
    v(goal, {"goal", "Goal", "", {}, "Where people leave the scene. Without one they stand."});
    v(route, {"route", "Route", "", {}, "Waypoints to visit, in order, before the goal."});
    v(other_goals, {"other_goals", "Other goals", "", {}, "Goals to which a script can send single people."});
    v(lifts, {"lifts",
              "Lifts",
              "",
              {},
              "People take one only where they have no other way, or wherever it is quicker with a wait of 15 "
              "s, or never."});
    v(premovement,
      {"premovement",
       "Pre-movement",
       "s",
       {0, 1e5, 0, 300},
       "From a person's alarm until they make for the goal. It can be a preset, such as `office`."});
    v(knows,
      {"knows",
       "Knows",
       "",
       {0, 1},
       "By the name of a zone of the goal, the share who know of it. All know those that are not listed."});
    v(came_in_by, {"came_in_by",
                   "Came in by",
                   "",
                   {0, 1},
                   "Likewise, the share who came in there. Without it, those who appear over time came in by "
                   "the nearest."});
    v(familiarity, {"familiarity",
                    "Familiarity",
                    "s",
                    {0, 1e5, 0, 120},
                    "How much longer people will take to leave the way that they came in. By default 30 s with "
                    "`came_in_by`, and else 0."});
    v(following, {"following",
                  "Following",
                  "s",
                  {0, 1e5, 0, 60},
                  "How much longer they will take to leave the way that all round them are going."});
    WalkParams::declare(v);
  }

  [[nodiscard]] float bonus_for_entrance() const { return familiarity.value_or(came_in_by.empty() ? 0 : 30); }
  /// Whether each person picks an exit by more than the way there.
  [[nodiscard]] bool has_leanings() const {
    return !knows.empty() || !came_in_by.empty() || bonus_for_entrance() > 0 || following > 0;
  }
};

/// A crowd's `walk` key. Its goal and route stay on the host, and the rest goes into the crowd's row.
template <>
struct Given<WalkBehaviour> {
  Walk walk;

  template <class Visitor>
  void declare(Visitor& v) {
    v(walk, {"walk", "Walk", "", {}, "Walking. In a 3D world, people keep to its floor."});
  }
  [[nodiscard]] WalkBehaviour compiled() const { return {static_cast<const WalkParams&>(walk)}; }
};

/// Gives a crowd the defaults of the preset that its `json` names. docs/walking.md says what each was fitted
/// to.
template <class Crowd>
void take_walking_preset(const Json& json, Crowd& crowd) {
  if (!json.contains("walk") || !json["walk"].value("enabled", true)) {
    return;
  }
  crowd.radius = Distribution::uniform(0.17F, 0.21F);
  crowd.contact.shear = 200;
  crowd.contact.friction = 0.3F;
  crowd.contact.grip = 0;
  if (json["walk"].value("preset", "") == "measured") {
    crowd.radius = Distribution::uniform(0.155F, 0.195F);
    crowd.contact.spring = 15000;
    crowd.walk.speed = {1.16F, 1.96F, 1.56F, 0.2F};
    crowd.walk.caution = 1.445F;
    crowd.walk.jam_density = 5.43F;
    crowd.walk.confinement = 1.09F;
    crowd.walk.creep = 0.28F;
    crowd.walk.spacing = 1.54F;
    crowd.walk.wall_spacing = 2.58F;
    crowd.walk.avoidance = 1.52F;
    crowd.walk.oncoming = 0.38F;
    crowd.walk.sidestep = 0;
    crowd.walk.lanes = 2.4F;
    crowd.walk.foresight = 0.42F;
    crowd.walk.relaxation = 0.68F;
    crowd.walk.stair_caution = 1;
    crowd.walk.patience = 550;
    crowd.walk.anticipation = 1.04F;
    crowd.walk.firmness = 0.22F;
    crowd.walk.courtesy = 0.75F;
    crowd.walk.funnel_caution = 2.1F;
    crowd.walk.funnel_density = 2.75F;
    crowd.walk.funnel_spacing = 0;
    crowd.walk.closing_up = 8;
  }
}

}  // namespace throng
