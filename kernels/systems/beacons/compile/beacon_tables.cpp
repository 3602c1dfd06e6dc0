#include "kernels/systems/beacons/compile/beacon_tables.hpp"

#include <glm/trigonometric.hpp>

namespace throng {

namespace {

/// Null for a cone.
std::shared_ptr<const GainTable> gain_table_of(const Scenario& scenario, const Beacon& beacon) {
  if (!beacon.file.path.empty()) {
    return scenario.gains(beacon);
  }
  if (beacon.pattern == Beam::even) {
    static const auto even = std::make_shared<const GainTable>(size_t{kGainRows} * kGainColumns, 1.0F);
    return even;
  }
  if (beacon.pattern == Beam::dipole) {
    static const auto dipole = std::make_shared<const GainTable>(dipole_gains());
    return dipole;
  }
  return nullptr;
}

}  // namespace

BeaconTables::BeaconTables(const Scenario& scenario, glm::dvec3 origin) {
  for (const auto& [name, beacon] : scenario.settings().beacons) {
    const auto table = gain_table_of(scenario, beacon);  // a bad file is refused even while its beacon is off
    if (!beacon.on) {
      continue;
    }
    const auto index = static_cast<uint32_t>(std::ranges::find(gains, table) - gains.begin());
    if (table && index == gains.size()) {
      gains.push_back(table);
    }
    const float bearing = glm::radians(beacon.bearing);
    rows.push_back({.position = scenario.place_of(beacon.position, beacon.on_level) - origin,
                    .power = std::pow(10.0F, beacon.level / 10),
                    .front = front_of(beacon),
                    .right = Vec3(std::cos(bearing), -std::sin(bearing), 0),
                    .cone_width = table ? 0 : beacon.beam_width,
                    .first_row = index * kGainRows,
                    .mirrored = beacon.file.path.empty()});
  }
}

float relative_field(const Scenario& scenario, const Beacon& beacon, int azimuth, int depression) {
  const auto table = gain_table_of(scenario, beacon);
  if (!table) {
    const Vec2 cosines = glm::cos(glm::radians(Vec2(azimuth, depression)));
    return cone_field(glm::degrees(std::acos(cosines.x * cosines.y)), beacon.beam_width);
  }
  const int below = beacon.file.path.empty() ? std::abs(depression) : std::max(depression, -10);
  return (*table)[azimuth * kGainColumns + static_cast<int>(kHorizonColumn) + 10 * below];
}

}  // namespace throng
