#include "kernels/systems/beacons/compile/beacon_tables.hpp"

#include <glm/trigonometric.hpp>

namespace throng {

BeaconTables::BeaconTables(const Scenario& scenario, glm::dvec3 origin, const BeaconTables* earlier) {
  for (const auto& [name, beacon] : scenario.settings().beacons) {
    const bool is_built_in = beacon.file.path.empty();
    const std::pair key(beacon.pattern, beacon.pattern == Beam::cone ? beacon.beam_width : 0);
    if (is_built_in && !built_in_.contains(key)) {
      built_in_[key] = earlier != nullptr && earlier->built_in_.contains(key)
                           ? earlier->built_in_.at(key)
                           : std::make_shared<const GainTable>(built_in_gains(key.first, key.second));
    }
    const auto& table = gains_by_beacon.emplace_back(is_built_in ? built_in_.at(key) : scenario.gains(beacon));
    if (!beacon.on) {
      continue;
    }
    const auto index = static_cast<uint32_t>(std::ranges::find(gains, table) - gains.begin());
    if (index == gains.size()) {
      gains.push_back(table);
    }
    const float bearing = glm::radians(beacon.bearing);
    rows.push_back({scenario.floor()->locate(beacon.position) - origin, std::pow(10.0F, beacon.level / 10),
                    front_of(beacon), Vec3(std::cos(bearing), -std::sin(bearing), 0), index * kGainRows,
                    is_built_in});
  }
}

}  // namespace throng
