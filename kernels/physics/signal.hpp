// Beacons: directional sources whose level falls with distance, and what a crowd does about it.
// Levels add as powers. Walls do not weaken them.
#pragma once

#include <numbers>

#include "kernels/core/behaviour.hpp"
#include "kernels/core/views.hpp"

namespace throng {

struct SignalParams {
  float threshold = 65;
  bool wakes = false;
  float attraction = 0;

  template <class Visitor>
  void declare(Visitor& v) {
    v(threshold, {"threshold",
                  "Threshold",
                  "dB",
                  {-200, 250, 20, 120},
                  "A particle is reached once the level where it stands is this high."});
    v(wakes, {"wakes",
              "Wakes",
              "",
              {},
              "People stand still until they are reached. Their reaction delay starts then."});
    v(attraction, {"attraction",
                   "Attraction",
                   "m/s² per dB",
                   {-1e6, 1e6, -1, 1},
                   "Pull towards the beacons for each dB above the threshold. Below 0 they repel."});
  }
};

/// A gain table has a row for each degree clockwise from its front, and a column for each tenth of a degree
/// from 10 above its horizon to straight down.
inline constexpr uint32_t kGainRows = 361;
inline constexpr uint32_t kGainColumns = 1001;
inline constexpr uint32_t kHorizonColumn = 100;
/// Nearer than this, in m, a beacon gets no louder.
inline constexpr float kNearestEar = 0.01F;

struct BeaconRow {
  Vec3 position;
  float power;  ///< at 1 m, relative to 0 dB
  Vec3 front;
  Vec3 right;
  uint32_t first_row;  ///< of its gain table
  bool mirrored;       ///< the same above its horizon as below; else the table's top column goes on upwards
};

struct Reception {
  float level;   ///< dB
  Vec3 towards;  ///< the mean direction to the beacons, by their power
};

struct Beacons {
  Span<const BeaconRow> all;  ///< those that are on
  Pitched<float> gains;

  /// The relative field in the direction `way`, interpolated.
  [[nodiscard]] THRONG_HD float field(const BeaconRow& beacon, Vec3 way) const {
    constexpr float kDegrees = 180 / std::numbers::pi_v<float>;
    const Vec2 level(glm::dot(way, beacon.front), glm::dot(way, beacon.right));
    const float down = glm::dot(way, glm::cross(beacon.front, beacon.right));
    const float azimuth = kDegrees * std::atan2(level.y, level.x);
    const float depression =
        kDegrees * std::atan2(beacon.mirrored ? std::fabs(down) : down, glm::length(level));
    const Vec2 at(bounded(azimuth < 0 ? azimuth + 360 : azimuth, 0, kGainRows - 1.001F),
                  bounded(10 * depression + kHorizonColumn, 0, kGainColumns - 1.001F));
    const glm::uvec2 cell(at);
    const auto along = [&](uint32_t row) {
      const float* cells = gains[beacon.first_row + row] + cell.y;
      return glm::mix(cells[0], cells[1], at.y - static_cast<float>(cell.y));
    };
    return glm::mix(along(cell.x), along(cell.x + 1), at.x - static_cast<float>(cell.x));
  }

  [[nodiscard]] THRONG_HD Reception receive(Vec3 point) const {
    float total = 1e-30F;
    Vec3 towards(0.0F);
    for (const BeaconRow& beacon : all) {
      const Vec3 way = point - beacon.position;
      const float power =
          beacon.power * square(field(beacon, way)) / greater(length_squared(way), square(kNearestEar));
      total += power;
      towards -= power * direction_of(way);
    }
    return {10 * std::log10(total), towards / total};
  }
};

template <class Body>
THRONG_HD bool is_asleep(const Body& self) {
  return self.crowd.signal.wakes && !self.tag.has(Tag::kAlerted);
}

template <class Body>
class SignalLaw {
 public:
  THRONG_HD explicit SignalLaw(const Body& self) : self_(self) {}

  [[nodiscard]] THRONG_HD float range() const { return 0; }
  THRONG_HD void meet(const Neighbour<Body::kDims>& /*other*/) {}

  THRONG_HD void finish(Motion<Body::kDims>& motion) const {
    const SignalParams& signal = self_.crowd.signal;
    if (self_.uses(feature::kOther) && signal.attraction != 0) {
      const Reception heard = self_.sim.beacons.receive(widen(self_.position));
      motion.force += (self_.mass() * signal.attraction * positive(heard.level - signal.threshold)) *
                      typename Body::Vector(heard.towards);
    }
  }

 private:
  const Body& self_;
};

struct SignalBehaviour {
  template <class Body>
  using Law = SignalLaw<Body>;
  SignalParams signal;

  template <class Visitor>
  void declare(Visitor& v) {
    v(signal, {"signal", "Signal", "", {}, "What beacons do to the crowd."});
  }

  [[nodiscard]] Needs needs() const { return {signal.attraction != 0 ? feature::kOther : 0}; }
};

}  // namespace throng
