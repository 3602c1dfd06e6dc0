// The passes of the measures.
#pragma once

#include "kernels/step/chunks.hpp"
#include "kernels/systems/measures/follow_routes.hpp"

namespace throng {

/// Runs over chunks, and adds the heads and the speeds in each area to its tallies.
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
          const Vec3 motion(velocity.x, velocity.y, sim.is_aloft(position.tag) ? velocity.z : 0.0F);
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

using MeasuresPasses = PassList<SampleAreas, LogTallies, FollowRoutes>;

}  // namespace throng
