// The beacons that are on, and their gain tables.
#pragma once

#include "kernels/systems/beacons/beacons.hpp"
#include "scenario/scenario.hpp"

namespace throng {

/// Beacons with the same pattern share a gain table. A cone needs none.
struct BeaconTables {
  BeaconTables() = default;
  BeaconTables(const Scenario& scenario, glm::dvec3 origin);

  std::vector<BeaconRow> rows;
  std::vector<std::shared_ptr<const GainTable>> gains;  ///< each once, in the order of their rows on the device
};

/// A beacon's relative field, at whole degrees clockwise from its front and down from its horizon.
float relative_field(const Scenario& scenario, const Beacon& beacon, int azimuth, int depression);

}  // namespace throng
