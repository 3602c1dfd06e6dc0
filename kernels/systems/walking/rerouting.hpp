// The passes that follow an edit of the walkers' ways or waits.
#pragma once

#include "kernels/systems/walking/goals.hpp"

namespace throng {

/// Lets walkers choose anew, after an edit of their route or of the ground.
struct Reroute {
  static constexpr const char* kLabel = "tables";
  uint32_t only;  ///< a crowd, or kNone for all

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index >= sim.clock->count || sim.now.walker == nullptr) {
      return;
    }
    const Position position = sim.now.position[index];
    if (only != kNone && position.tag.crowd() != only) {
      return;
    }
    const CrowdRow& crowd = sim.crowds[position.tag.crowd()];
    Walker& walker = sim.now.walker[index];
    walker.best = 0;
    walker.idle = 0;
    const Choice none{0, 0};
    walker.set_choice(none);
    if (crowd.leg_count == 0) {
      walker.stage = 0;
      walker.set_choice(none);
    } else if (walker.stage > 0) {
      // Back to the leg that it is on or has just ended, unless it is waiting where that still leads.
      const uint32_t index_of_leg = glm::min((walker.stage - 1U) / 2, crowd.leg_count - 1);
      const Leg& leg = sim.legs[crowd.first_leg + index_of_leg];
      const Vec2 point = vector_of<2>(position);
      const Choice choice = first_way(sim, leg, position.tag, point);
      const bool stays =
          walker.stage == 2 * index_of_leg + 2 && leg.choice_count > 0 &&
          sim.navigation.way(field_of(sim, leg, choice.shortest()), point).remaining < kWaitingRoom;
      if (!stays) {
        walker.stage = static_cast<uint8_t>(2 * index_of_leg + 1);
      }
      walker.set_choice(choice);
    }
  }

  static constexpr float kWaitingRoom = 3;  ///< m around a zone, into which a crowd may push those who wait
};

/// Takes from walkers the choices of a snapshot whose fields were laid out in another way.
struct ForgetChoices {
  static constexpr const char* kLabel = "tables";

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index >= sim.clock->count) {
      return;
    }
    if (Walker& walker = sim.now.walker[index]; walker.choice().offset > 0) {
      walker.follow(walker.choice().shortest());
    }
  }
};

/// After an edit of a delay or of a stop's wait, those who are waiting count the new time from now.
struct RestartWait {
  static constexpr const char* kLabel = "tables";
  uint32_t crowd;
  uint32_t stage;  ///< Walker::stage of those who wait there

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index < sim.clock->count && sim.now.position[index].tag.crowd() == crowd &&
        sim.now.walker[index].stage == stage) {
      sim.now.walker[index].waited = 0;
    }
  }
};

}  // namespace throng
