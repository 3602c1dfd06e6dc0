// The survey of the measuring areas, and the review of who gets nowhere.
#pragma once

#include "kernels/passes/census.hpp"

namespace throng {

inline constexpr double kSurveySeconds = 0.2;
inline constexpr uint64_t kSurveysPerReview = 5;

/// Runs over chunks.
struct SampleAreas {
  static constexpr const char* kLabel = "measures";
  static constexpr uint32_t kGrain = 128;

  THRONG_HD void operator()(const SimParams& sim, uint32_t chunk) const {
    const Marks& marks = sim.marks;
    uint32_t tally = kNone;
    int64_t heads = 0;
    int64_t speeds = 0;
    const auto turn_to = [&](uint32_t next) {
      if (next != tally && heads > 0) {
        atomic_add(marks.tallies[tally], heads);
        atomic_add(marks.tallies[tally + 1], speeds);
        heads = speeds = 0;
      }
      tally = next;
    };
    for (uint32_t index = chunk * kChunk; index < glm::min((chunk + 1) * kChunk, sim.active()); ++index) {
      const Position position = sim.now.position[index];
      for (const uint32_t item : marks.index.near(vector_of<2>(position))) {
        const Mark& mark = marks.all[item];
        if (mark.kind == Mark::Kind::area && !position.tag.has(Tag::kDead) &&
            mark.region.contains(marks.edges, vector_of<2>(position))) {
          turn_to(mark.tally);
          ++heads;
          const Velocity velocity = sim.now.velocity[index];
          const Vec3 motion(velocity.x, velocity.y, (sim.features & feature::k3D) != 0 ? velocity.z : 0.0F);
          speeds += static_cast<int64_t>(lesser(glm::length(motion), 1e6F) * kSpeedUnits);
        }
      }
    }
    turn_to(kNone);
  }
};

/// Copies the tallies into one row of the log that the host reads between batches of steps.
struct LogTallies {
  static constexpr const char* kLabel = "measures";
  int64_t* row;

  THRONG_HD void operator()(const SimParams& sim, uint32_t tally) const {
    row[tally] = sim.marks.tallies[tally];
  }
};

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
    if (crowd.leg_count == 0 || (walker.waiting() && walker.stage > 0) || position.tag.has_left()) {
      return;
    }
    const Leg& leg = sim.legs[crowd.first_leg + walker.leg()];
    const Vec2 point = vector_of<2>(position);
    const uint32_t choice = walker.waiting() ? nearest_choice(sim, leg, point) : walker.choice;
    const float remaining = leg.choice_count == 0
                                ? -glm::dot(point, leg.direction)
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
  uint32_t* lost;  ///< one for each leg
  bool at_sites;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (at_sites) {
      count(sim, sim.crowds[sim.sites[index].crowd], 0, Vec2(sim.sites[index].position));
    } else if (const Position position = sim.now.position[index]; !position.tag.has(Tag::kDead)) {
      count(sim, sim.crowds[position.tag.crowd()], sim.now.walker[index].leg(), vector_of<2>(position));
    }
  }

 private:
  THRONG_HD void count(const SimParams& sim, const CrowdRow& crowd, uint32_t next_leg, Vec2 point) const {
    for (uint32_t index = crowd.first_leg + next_leg; index < crowd.first_leg + crowd.leg_count; ++index) {
      const Leg& leg = sim.legs[index];
      if (leg.choice_count > 0 &&
          sim.navigation.way(field_of(sim, leg, nearest_choice(sim, leg, point)), point).remaining >= kFar) {
        atomic_add(lost[index], 1);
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
      const bool just_left = sim.crowds[crowd].leg_count > 0 && sim.ledgers[crowd].exited > 0 &&
                             since_exit < static_cast<float>(sim.stuck_reviews) * sim.review_seconds;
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
