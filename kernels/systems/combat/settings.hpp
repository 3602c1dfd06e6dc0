// Combat as a scenario gives it. Only the host reads this.
#pragma once

#include <string>

#include "kernels/systems/combat/combat.hpp"
#include "scenario/given.hpp"

namespace throng {

/// The rules' parameters, and the crowd's team.
struct Combat : CombatParams {
  std::string team;

  template <class Visitor>
  void declare(Visitor& v) {
    v(team, {"team", "Team", "", {}, "Crowds of one team are allies. By default a crowd is its own team."});
    CombatParams::declare(v);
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
