// The beacon system: sirens and transmitters, and what crowds do about them. law.hpp has the equations.
#pragma once

#include <numbers>

#include "kernels/core/system.hpp"
#include "kernels/core/views.hpp"

namespace throng {

/// How a crowd answers to beacons.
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

/// A cone's relative field at `off_axis` degrees from its front. The loss is 12 · (off_axis / width)² dB, and
/// at most 30 dB.
THRONG_HD float cone_field(float off_axis, float width) {
  return std::pow(10.0F, -lesser(12 * square(off_axis / width), 30.0F) / 20);
}

/// One beacon that is on, as passes read it.
struct BeaconRow {
  Vec3 position;
  float power;  ///< at 1 m, relative to 0 dB
  Vec3 front;
  Vec3 right;
  float cone_width;    ///< degrees; 0 if it has a gain table instead
  uint32_t first_row;  ///< of its gain table
  bool mirrored;       ///< the same above its horizon as below; else the table's top column goes on upwards
};

/// The beacons' tables.
struct Beacons {
  Span<const BeaconRow> all;  ///< those that are on
  Pitched<float> gains;
};

/// The system's part of a crowd's row.
struct SignalBehaviour {
  SignalParams signal;

  template <class Visitor>
  void declare(Visitor& v) {
    v(signal, {"signal", "Signal", "", {}, "What beacons do to the crowd."});
  }

  [[nodiscard]] Needs needs() const { return {signal.attraction != 0 ? feature::kOther : 0}; }
};

/// Whether the particle stands still because no beacon has reached it yet.
template <class Self>
THRONG_HD bool is_asleep(const Self& self) {
  return self.crowd.signal.wakes && !self.tag.has(Tag::kAlerted);
}

template <class Self>
class SignalLaw;

/// Its state is one bit in the tag, Tag::kAlerted.
struct BeaconsSystem : SystemParts<BeaconsSystem> {
  using Behaviour = SignalBehaviour;
  template <class Self>
  using Law = SignalLaw<Self>;

  struct Arrays {
    Beacons beacons;
  };
};

}  // namespace throng
