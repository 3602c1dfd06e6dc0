// The passes of the level system.
#pragma once

#include "kernels/core/atomics.hpp"
#include "kernels/core/pass.hpp"
#include "kernels/step/sim_params.hpp"

namespace throng {

/// Runs over particles, and counts the living on each deck.
struct CountOnDecks {
  static constexpr const char* kLabel = "census";
  uint32_t* counts;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (const Position position = sim.now.position[index]; !position.tag.has(Tag::kDead)) {
      atomic_add(counts[sim.atlas.deck_at(vector_of<2>(position))], 1);
    }
  }
};

using LevelsPasses = PassList<CountOnDecks>;

}  // namespace throng
