// The beacons that are on, and their gain tables.
#pragma once

#include "kernels/systems/beacons/beacons.hpp"
#include "scenario/scenario.hpp"

namespace throng {

struct BeaconTables {
  BeaconTables() = default;
  /// Takes over the built-in tables of `earlier` that it needs.
  BeaconTables(const Scenario& scenario, glm::dvec3 origin, const BeaconTables* earlier);

  std::vector<BeaconRow> rows;
  std::vector<std::shared_ptr<const GainTable>> gains;  ///< each once, in the order of their rows on the device
  std::vector<std::shared_ptr<const GainTable>> gains_by_beacon;  ///< of those that are off too

 private:
  std::map<std::pair<Beam, float>, std::shared_ptr<const GainTable>> built_in_;
};

}  // namespace throng
