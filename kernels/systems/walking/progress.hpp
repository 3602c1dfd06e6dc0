// Finds who gets nowhere, who has no way, and whether the whole run has stalled.
#pragma once

#include "kernels/systems/walking/foresight.hpp"

namespace throng {

/// Counts the route updates since the walker last got nearer to its goal.
template <class Look = LookAhead<false>>
THRONG_HD void track_progress(const SimParams& sim, uint32_t index, Position position, bool time_passed,
                              Walker& walker, Look look = {}) {
  const CrowdRow& crowd = sim.crowds[position.tag.crowd()];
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
                              : look.way(sim.navigation, field_of(sim, leg, choice), point).remaining;
  // Someone swept this far back, or round a periodic world, starts afresh.
  const float setback = sim.edges.is_periodic() ? 1 : 8;  // m
  const bool progress = walker.waiting() || (walker.best != 0 && remaining < walker.best - least_progress(leg));
  if (progress || walker.best == 0 || remaining > walker.best + setback) {
    walker.best = remaining;
  }
  walker.idle = progress ? 0 : static_cast<uint16_t>(glm::min(walker.idle + (time_passed ? 1 : 0), 0xFFFF));
}

/// Runs over particles after an edit, and notes how far each has to go.
struct NoteRemainders {
  static constexpr const char* kLabel = "progress";
  static constexpr uint32_t kGrain = 1024;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index < sim.active()) {
      track_progress(sim, index, sim.now.position[index], false, sim.now.walker[index]);
    }
  }
};

/// What one route update has found. Each entry holds the number of the last update that found it, so none needs
/// clearing.
struct Headway {
  static constexpr uint32_t kAnyoneBusy = 0;  ///< someone waits on purpose or is getting somewhere
  static constexpr uint32_t kAnyoneStuck = 1;
  static constexpr uint32_t kStuckInCrowd = 2;  ///< plus the crowd's index
  uint32_t* entries;
  uint32_t update;  ///< from 1

  THRONG_HD void note(uint32_t entry) const { atomic_max(entries[entry], update); }
  [[nodiscard]] THRONG_HD bool has(uint32_t entry) const { return entries[entry] == update; }
};

template <bool HasOneWays>
struct ReviewWays;
uint32_t review_ways_in_lanes(const ReviewWays<false>& pass, const SimParams& sim, uint32_t first);

/// Runs over particles. Each walker looks ahead, and checks its progress.
template <bool HasOneWays>
struct ReviewWays {
  static constexpr const char* kLabel = "foresight";
  static constexpr uint32_t kGrain = 256;
  static constexpr int kBlocks = 8;
  Headway headway;

  [[nodiscard]] uint32_t in_lanes(const SimParams& sim, uint32_t first) const
    requires(!HasOneWays)
  {
    return review_ways_in_lanes(*this, sim, first);
  }

  /// `look` may have looked ahead already.
  template <class Look = LookAhead<HasOneWays>>
  THRONG_HD void operator()(const SimParams& sim, uint32_t index, Look look = {}) const {
    if (index >= sim.active()) {
      return;
    }
    const Position position = sim.now.position[index];
    Walker walker = sim.now.walker[index];
    if (!walker.waiting()) {
      walker.set_swerve(look.swerve_of(sim, position, walker));
    }
    track_progress(sim, index, position, true, walker, look);
    sim.now.walker[index] = walker;

    const WalkerStatus status = status_of(sim, index, position, walker);
    if (status.is_busy) {
      headway.note(Headway::kAnyoneBusy);
    }
    if (status.is_stuck) {
      headway.note(Headway::kAnyoneStuck);
      headway.note(Headway::kStuckInCrowd + position.tag.crowd());
    }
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

/// Halts a run in which some are stuck and nobody is getting anywhere. One thread, after ReviewWays.
struct DetectStall {
  static constexpr const char* kLabel = "progress";
  Headway headway;

  THRONG_HD void operator()(const SimParams& sim, uint32_t /*thread*/) const {
    if (headway.has(Headway::kAnyoneBusy) || !headway.has(Headway::kAnyoneStuck)) {
      return;
    }
    bool goes_on = false;
    for (uint32_t crowd = 0; crowd < sim.crowds.size; ++crowd) {
      // Whoever left a moment ago was getting somewhere, and has made room for the next.
      const double since_exit =
          static_cast<double>(sim.clock->step - sim.ledgers[crowd].last_exit_step) * sim.time_step;
      goes_on |= sim.crowds[crowd].leg_count + sim.crowds[crowd].other_goals > 0 &&
                 sim.ledgers[crowd].exited > 0 &&
                 since_exit < static_cast<float>(sim.stuck_updates) * sim.route_update_seconds;
    }
    for (const Source& source : sim.sources) {
      const Ledger& ledger = sim.ledgers[source.crowd];
      const bool blocked = ledger.owed >= 2 && headway.has(Headway::kStuckInCrowd + source.crowd);
      goes_on |= ledger.spawned < source.count && !blocked;
    }
    // A door that is still earning the credit for its next person will go on.
    for (const Turnstile& turnstile : sim.marks.turnstiles) {
      goes_on |= turnstile.credit < 1;
    }
    if (!goes_on && sim.may_stall && sim.clock->halt == Halt::none) {
      sim.clock->halt = Halt::stalled;
    }
  }
};

}  // namespace throng
