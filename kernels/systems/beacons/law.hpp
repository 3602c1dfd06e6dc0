// The signal law: levels fall with distance, and crowds are drawn to beacons or driven from them.
//
// A beacon of level L (dB at 1 m) gives the power 10^(L/10) · E² / r² at the distance r (m), where E is its
// pattern's relative field in that direction. Powers add, and walls do not weaken them. A particle accelerates
// by attraction · max(level − threshold, 0) in m/s², along the power-weighted mean direction to the beacons.
#pragma once

#include "kernels/systems/beacons/beacons.hpp"

namespace throng {

/// What arrives at a point.
struct Reception {
  float level;   ///< dB
  Vec3 towards;  ///< the mean direction to the beacons, by their power
};

/// The relative field in the direction `way`.
THRONG_HD float field_of(const Beacons& beacons, const BeaconRow& beacon, Vec3 way) {
  constexpr float kDegrees = 180 / std::numbers::pi_v<float>;
  const Vec2 level(glm::dot(way, beacon.front), glm::dot(way, beacon.right));
  const float down = glm::dot(way, glm::cross(beacon.front, beacon.right));
  if (beacon.cone_width > 0) {
    return cone_field(kDegrees * std::atan2(glm::length(Vec2(level.y, down)), level.x), beacon.cone_width);
  }
  const float azimuth = kDegrees * std::atan2(level.y, level.x);
  const float depression = kDegrees * std::atan2(beacon.mirrored ? std::fabs(down) : down, glm::length(level));
  const Vec2 at(bounded(azimuth < 0 ? azimuth + 360 : azimuth, 0, kGainRows - 1.001F),
                bounded(10 * depression + kHorizonColumn, 0, kGainColumns - 1.001F));
  const glm::uvec2 cell(at);
  const auto along = [&](uint32_t row) {
    const float* cells = beacons.gains[beacon.first_row + row] + cell.y;
    return glm::mix(cells[0], cells[1], at.y - static_cast<float>(cell.y));
  };
  return glm::mix(along(cell.x), along(cell.x + 1), at.x - static_cast<float>(cell.x));
}

/// What all beacons together give at a point.
THRONG_HD Reception receive(const Beacons& beacons, Vec3 point) {
  float total = 1e-30F;
  Vec3 towards(0.0F);
  for (const BeaconRow& beacon : beacons.all) {
    const Vec3 way = point - beacon.position;
    const float power = beacon.power * square(field_of(beacons, beacon, way)) /
                        greater(length_squared(way), square(kNearestEar));
    total += power;
    towards -= power * direction_of(way);
  }
  return {10 * std::log10(total), towards / total};
}

/// The pull or push of the beacons.
template <class Self>
class SignalLaw {
 public:
  THRONG_HD explicit SignalLaw(const Self& self) : self_(self) {}

  THRONG_HD void finish(Motion<Self::kDims>& motion) const {
    const SignalParams& signal = self_.crowd.signal;
    if (self_.uses(feature::kOther) && signal.attraction != 0) {
      const Reception heard = receive(self_.sim.beacons, self_.place());
      motion.force += (self_.mass() * signal.attraction * positive(heard.level - signal.threshold)) *
                      typename Self::Vector(heard.towards);
    }
  }

 private:
  const Self& self_;
};

}  // namespace throng
