#include "scenario/standing_rules.hpp"

#include "base/problems.hpp"
#include "scenario/crowd.hpp"

namespace throng {

void check_standing(const Settings& settings, Problems& problems) {
  const auto refuse_if = [&](bool is_given, const std::string& place) {
    if (is_given) {
      problems.add(place, "does not work in a 3D world in which people walk");
    }
  };
  if (settings.world.edge(2) != Edge::wall) {
    problems.add("world.edges", "people need a floor to walk on, so the edges along z must be walls");
  }
  refuse_if(settings.world.trap.has_value(), "world.trap");
  refuse_if(settings.world.gravitational_constant > 0, "world.gravitational_constant");
  for (const Crowd& crowd : settings.crowds) {
    const std::string place = "crowds." + crowd.name;
    refuse_if(crowd.charge != 0, place + ".charge");
    refuse_if(crowd.combat.enabled, place + ".combat");
    refuse_if(crowd.walk.enabled && crowd.fluid.enabled, place + ".fluid");
    for (const OwnValues& values : crowd.own) {
      refuse_if(crowd.walk.enabled && values.is_enabled, place + "." + values.behaviour->name());
    }
  }
}

}  // namespace throng
