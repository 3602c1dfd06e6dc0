// The passes that follow an edit of the walkers' ways or waits.
#pragma once

#include "kernels/step/chosen.hpp"
#include "kernels/systems/walking/goals.hpp"

namespace throng {

/// Keeps a crowd's walkers on legs that exist, after an edit of their number. Reroute must follow.
struct RenumberLegs {
  static constexpr const char* kLabel = "tables";
  uint32_t crowd;
  uint32_t legs_before;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index >= sim.clock->count || sim.now.position[index].tag.crowd() != crowd) {
      return;
    }
    const CrowdRow& row = sim.crowds[crowd];
    Walker& walker = sim.now.walker[index];
    const bool was_sent = walker.stage > 2 * legs_before;
    if (was_sent && walker.leg() - legs_before < row.other_goals) {
      walker.stage = static_cast<uint8_t>(2 * (walker.leg() - legs_before + row.leg_count) + 1);
    } else if (was_sent || row.has_sent(walker)) {
      walker.turn_to(row.leg_count - 1);
    }
  }
};

/// Sends the chosen walkers straight to a goal.
struct SendToGoal {
  static constexpr const char* kLabel = "tables";
  Chosen chosen;
  uint32_t crowd;
  uint32_t leg;  ///< kNone for one who is to stand

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    const Position position = sim.now.position[index];
    if (index >= sim.clock->count || position.tag.crowd() != crowd ||
        chosen.row_of(position.tag, sim.now.velocity[index].id) == kNone) {
      return;
    }
    Walker& walker = sim.now.walker[index];
    walker.turn_to(leg);
    if (leg != kNone) {
      walker.set_choice(first_way(sim, sim.legs[sim.crowds[crowd].first_leg + leg], position.tag,
                                  preference_of(sim, index), vector_of<2>(position)));
    }
  }
};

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
    if (walker.stage > 0) {
      // Back to the leg that it is on or has just ended, unless it is waiting where that still leads.
      const uint32_t index_of_leg = (walker.stage - 1U) / 2;
      const Leg& leg = sim.legs[crowd.first_leg + index_of_leg];
      const Vec2 point = vector_of<2>(position);
      const Choice choice = first_way(sim, leg, position.tag, preference_of(sim, index), point);
      const bool has_no_stop = sim.now.person != nullptr && sim.now.person[index].place == kNone;
      const bool stays =
          walker.stage == 2 * index_of_leg + 2 && leg.choice_count > 0 &&
          (has_no_stop ||
           sim.navigation.way(field_of(sim, leg, choice.shortest()), point).remaining < kWaitingRoom);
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
