// Combat as a scenario gives it. Only the host reads this.
#pragma once

#include <string>

#include "kernels/systems/combat/combat.hpp"
#include "scenario/given.hpp"

namespace throng {

/// What a unit shoots with.
struct Bow {
  float speed = 45;
  float scatter = 2;
  float reload = 6;
  float damage = 50;

  template <class Visitor>
  void declare(Visitor& v) {
    v(speed, {"speed", "Speed", "m/s", {1, 300, 10, 100}, "Of an arrow as it leaves. It sets the range."});
    v(scatter,
      {"scatter",
       "Scatter",
       "°",
       {0, 20, 0, 8},
       "The deviation of a shot's bearing and elevation. Each degree also varies its speed by 1.75 %."});
    v(reload, {"reload", "Reload", "s", {0.5, 1e6, 1, 30}, "From one volley to the next."});
    v(damage, {"damage", "Damage", "", {0, 1e9, 0, 200}, "Health that one arrow takes."});
  }
};

/// The rules' parameters, the crowd's team, and what only a unit has.
struct Combat : CombatParams {
  std::string team;
  float fear = 0.6F;
  float turning_radius = 0;
  Bow bow;

  template <class Visitor>
  void declare(Visitor& v) {
    v(team, {"team", "Team", "", {}, "Crowds of one team are allies. By default a crowd is its own team."});
    CombatParams::declare(v);
    v(fear, {"fear",
             "Fear",
             "",
             {0, 1000, 0, 2},
             "For a unit: the strain on a fighter when all the friends round it are fleeing."});
    v(turning_radius, {"turning_radius",
                       "Turning radius",
                       "m",
                       {0, 1000, 0, 15},
                       "Above 0, a unit's members are riders, who turn no tighter and throw others down."});
    v(bow, {"bow", "Bow", "", {}, "What a unit shoots with, if it is ordered to."});
  }
};

template <>
struct Given<CombatBehaviour> {
  Combat combat;

  template <class Visitor>
  void declare(Visitor& v) {
    v(combat, {"combat", "Combat", "", {}, "Fighting."});
  }
  [[nodiscard]] CombatBehaviour compiled() const { return {static_cast<const CombatParams&>(combat)}; }
};

}  // namespace throng
