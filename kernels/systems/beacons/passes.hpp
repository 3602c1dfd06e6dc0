// Who the beacons reach, and their coverage of the ground.
#pragma once

#include "kernels/step/sim_params.hpp"
#include "kernels/systems/beacons/law.hpp"

namespace throng {

/// Marks and counts those who are reached for the first time. It works in each step's first substep.
struct ReceiveSignals {
  static constexpr const char* kLabel = "beacons";
  static constexpr uint32_t kGrain = 512;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index >= sim.active() || sim.clock->substep != 0) {
      return;
    }
    Position& position = sim.now.position[index];

    if (!position.tag.has(Tag::kAlerted | Tag::kDead) &&
        receive(sim.beacons, sim.place_of(position)).level >=
            sim.crowds[position.tag.crowd()].signal.threshold) {
      position.tag.bits |= Tag::kAlerted;
      atomic_add(sim.ledgers[position.tag.crowd()].reached, 1);
    }
  }
};

/// Runs over the cells of `layout`.
struct MapCoverage {
  static constexpr const char* kLabel = "maps";
  static constexpr uint32_t kGrain = 512;
  Map layout;
  float* levels;

  THRONG_HD void operator()(const SimParams& sim, uint32_t cell) const {
    const Vec2 centre = layout.centre_of(cell);
    levels[cell] = receive(sim.beacons, sim.place_of({centre.x, centre.y, sim.edges.low.z, Tag{}})).level;
  }
};

using BeaconsPasses = PassList<ReceiveSignals, MapCoverage>;

}  // namespace throng
