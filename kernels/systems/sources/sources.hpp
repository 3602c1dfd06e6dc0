// The source system: crowds that appear during the run.
#pragma once

#include "kernels/core/system.hpp"
#include "kernels/core/views.hpp"

namespace throng {

/// A crowd that appears over time: at `rate` on free sites, or on each site at that site's time.
struct Source {
  uint32_t crowd;
  uint32_t count;
  uint32_t first_site;
  uint32_t site_count;
  double rate;   ///< 1/s; 0 for timed sites, and the highest for a schedule
  double start;  ///< s
  Vec3 velocity;
  bool needs_room;  ///< false for particles that neither touch nor press
  bool is_poisson = false;
  bool has_groups = false;
  uint32_t key = 0;                      ///< of its random times
  Span<const glm::dvec2> schedule = {};  ///< times in s from `start`, and the share that has appeared by then

  [[nodiscard]] THRONG_HD bool is_even() const { return !is_poisson && !has_groups && schedule.size == 0; }

  /// How many the schedule has let appear, so long after the start.
  [[nodiscard]] THRONG_HD double due_after(double seconds) const {
    uint32_t next = 0;  // the first row that is still to come
    for (uint32_t end = schedule.size; next < end;) {
      const uint32_t middle = (next + end) / 2;
      if (schedule[middle].x <= seconds) {
        next = middle + 1;
      } else {
        end = middle;
      }
    }
    if (next == 0 || next == schedule.size) {
      return next == 0 ? 0 : count;
    }
    const glm::dvec2 from = schedule[next - 1];
    const glm::dvec2 to = schedule[next];
    return count * (from.y + (to.y - from.y) * (seconds - from.x) / (to.x - from.x));
  }
};

/// A spot where a particle can appear.
struct Site {
  Vec3 position;
  uint32_t crowd;
  double time;  ///< s
};

/// Its state is in the crowds' ledgers.
struct SourcesSystem : SystemParts<SourcesSystem> {
  /// The sources, the sites of each in turn, and what FindFreeSites has found out about those.
  struct Arrays {
    Span<const Source> sources;
    Span<const Site> sites;
    uint8_t* site_is_free = nullptr;  ///< scratch
  };
};

}  // namespace throng
