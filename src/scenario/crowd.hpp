// A crowd as a scenario gives it, with the behaviours of all systems.
#pragma once

#include "kernels/step/crowd_row.hpp"
#include "kernels/systems/combat/settings.hpp"
#include "kernels/systems/own/settings.hpp"
#include "kernels/systems/units/settings.hpp"
#include "kernels/systems/walking/settings.hpp"
#include "scenario/crowd_basics.hpp"
#include "scenario/own_behaviours.hpp"

namespace throng {

template <class... Each>
Behaviours compile_behaviours(const BehaviourSet<Given<Each>...>& given) {
  Behaviours behaviours{given.Given<Each>::compiled()...};
  behaviours.combat.is_unit = given.is_unit();
  return behaviours;
}

struct Crowd : CrowdBasics, Behaviours::Wrapped<Given> {
  template <class Visitor>
  void declare(Visitor& v) {
    CrowdBasics::declare(v);
    BehaviourSet::declare(v);
  }

  /// Takes on the defaults that depend on other keys, and the keys that `declare` cannot know.
  void prepare(const Json& json) {
    take_walking_preset(json, *this);
    for (const OwnBehaviour* behaviour : loaded_behaviours()) {
      if (json.contains(behaviour->name())) {
        own.emplace_back(*behaviour, json[behaviour->name()]);
      }
    }
  }
};

}  // namespace throng
