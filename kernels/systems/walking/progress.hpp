// Finds who gets nowhere, who has no way, and whether the whole run has stalled.
#pragma once

#include "kernels/systems/walking/goals.hpp"

namespace throng {

/// Runs over particles, and counts the route updates since each walker last got nearer to its goal.
struct TrackProgress {
  static constexpr const char* kLabel = "progress";
  static constexpr uint32_t kGrain = 1024;
  bool time_passed;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index >= sim.active()) {
      return;
    }
    const Position position = sim.now.position[index];
    const CrowdRow& crowd = sim.crowds[position.tag.crowd()];
    Walker walker = sim.now.walker[index];
    if (!crowd.has_way_for(walker) || (walker.waiting() && walker.stage > 0) || position.tag.has_left()) {
      return;
    }
    const Leg& leg = sim.legs[crowd.first_leg + walker.leg()];
    const Vec2 point = vector_of<2>(position);
    const Preference preference = preference_of(sim, index);
    // A push may have taken it to where there is an open way, or none.
    if (!walker.waiting() && (walker.choice().offset == 0 || leads_to_shut_door(sim, walker.choice()))) {
      walker.set_choice(first_way(sim, leg, position.tag, preference, point));
    }
    // Getting nearer to a shut door is no progress.
    const Choice choice = walker.waiting() || leads_to_shut_door(sim, walker.choice())
                              ? shortest_way(leg, position.tag, preference)
                              : walker.choice();
    const float remaining = leg.choice_count == 0
                                ? -glm::dot(Vec2(sim.place_of(position)), leg.direction)
                                : sim.navigation.way(field_of(sim, leg, choice), point).remaining;
    // Someone swept this far back, or round a periodic world, starts afresh.
    const float setback = sim.edges.is_periodic() ? 1 : 8;  // m
    const bool progress =
        walker.waiting() || (walker.best != 0 && remaining < walker.best - least_progress(leg));
    if (progress || walker.best == 0 || remaining > walker.best + setback) {
      walker.best = remaining;
    }
    walker.idle = progress ? 0 : static_cast<uint16_t>(glm::min(walker.idle + (time_passed ? 1 : 0), 0xFFFF));
    sim.now.walker[index] = walker;
  }
};

/// Runs over particles or over sites, and counts each at the first leg to come that has no way from there.
struct FindLost {
  static constexpr const char* kLabel = "progress";
  static constexpr uint32_t kGrain = 1024;
  uint32_t* lost;  ///< for each leg, Choice::kMostBodies
  bool at_sites;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (at_sites) {
      const uint32_t crowd = sim.sites[index].crowd;
      const CrowdRow& row = sim.crowds[crowd];
      const bool is_mixed =
          sim.agenda != nullptr && !sim.agenda->rows[crowd].profiles.empty() && row.leg_count > 0;
      const uint8_t bodies = is_mixed ? sim.legs[row.first_leg].bodies : 1;
      for (uint8_t body = 1; body <= bodies; ++body) {
        count(sim, row, Tag{}, body, Walker{}, Vec2(sim.sites[index].position));
      }
    } else if (index < sim.clock->count && !sim.now.position[index].tag.has(Tag::kDead)) {
      const Position position = sim.now.position[index];
      count(sim, sim.crowds[position.tag.crowd()], position.tag, preference_of(sim, index).body,
            sim.now.walker[index], vector_of<2>(position));
    }
  }

 private:
  THRONG_HD void count(const SimParams& sim, const CrowdRow& crowd, Tag tag, uint8_t body, Walker walker,
                       Vec2 point) const {
    const uint32_t end = crowd.first_leg + crowd.last_leg_of(walker) + 1;
    for (uint32_t index = crowd.first_leg + walker.leg(); index < end; ++index) {
      const Leg& leg = sim.legs[index];
      const Choice shortest = shortest_way(leg, tag, {0, body});
      if (leg.choice_count > 0 && sim.navigation.way(field_of(sim, leg, shortest), point).remaining >= kFar) {
        atomic_add(lost[index * Choice::kMostBodies + shortest.family], 1);
        return;
      }
    }
  }
};

/// Halts a run in which some are stuck and nobody is getting anywhere. One thread, after a census.
struct DetectStall {
  static constexpr const char* kLabel = "progress";

  THRONG_HD void operator()(const SimParams& sim, uint32_t /*thread*/) const {
    uint32_t stuck = 0;
    uint32_t busy = 0;
    for (uint32_t crowd = 0; crowd < sim.crowds.size; ++crowd) {
      stuck += sim.census[crowd].stuck;
      // Whoever left a moment ago was getting somewhere, and has made room for the next.
      const double since_exit =
          static_cast<double>(sim.clock->step - sim.ledgers[crowd].last_exit_step) * sim.time_step;
      const bool just_left = sim.crowds[crowd].leg_count + sim.crowds[crowd].other_goals > 0 &&
                             sim.ledgers[crowd].exited > 0 &&
                             since_exit < static_cast<float>(sim.stuck_updates) * sim.route_update_seconds;
      busy += sim.census[crowd].busy + (just_left ? 1 : 0);
    }
    for (const Source& source : sim.sources) {
      const Ledger& ledger = sim.ledgers[source.crowd];
      const bool blocked = ledger.owed >= 2 && sim.census[source.crowd].stuck > 0;
      busy += ledger.spawned < source.count && !blocked ? 1 : 0;
    }
    // A door that is still earning the credit for its next person will go on.
    for (const Turnstile& turnstile : sim.marks.turnstiles) {
      busy += turnstile.credit < 1 ? 1 : 0;
    }
    if (stuck > 0 && busy == 0 && sim.may_stall && sim.clock->halt == Halt::none) {
      sim.clock->halt = Halt::stalled;
    }
  }
};

}  // namespace throng
