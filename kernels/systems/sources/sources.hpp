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
  double rate;   ///< 1/s; 0 for timed sites
  double start;  ///< s
  Vec3 velocity;
  bool needs_room;  ///< false for particles that neither touch nor press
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
