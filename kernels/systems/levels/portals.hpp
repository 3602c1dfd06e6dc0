// The books of a particle in a building, after its move.
#pragma once

#include "kernels/core/atomics.hpp"
#include "kernels/step/particle_view.hpp"

namespace throng {

template <Features Set>
THRONG_HD void note_leaving(const ParticleView<Set>& self, uint32_t deck) {
  shared_store(self.sim.last_left[deck], static_cast<uint32_t>(self.step()) + 1);
}

/// Returns the shift that takes a particle at `to` from a ghost to the real deck. It is zero unless a sort
/// follows.
template <Features Set>
THRONG_HD Vec2 keep_to_deck(const ParticleView<Set>& self, Vec2 to, bool is_present) {
  const SimParams& sim = self.sim;
  Vec2 shift(0.0F);
  if (!self.uses(feature::kLevels)) {
    return shift;
  }
  if (!self.may(feature::kListed)) {
    sim.next.entry[self.index] = sim.now.entry[self.index];
    if (self.uses(feature::kLifts)) {
      sim.next.lift_cue[self.index] = sim.now.lift_cue[self.index];
    }
  }
  if (!is_present) {
    if (!self.has_left()) {
      note_leaving(self, sim.atlas.deck_at(self.position));
    }
    return shift;
  }

  if (self.uses(feature::kLifts) && self.is_closing()) {
    if (const Deck& own = sim.atlas.decks[sim.atlas.deck_at(to)]; own.stop != kNone) {
      const uint32_t lift = sim.lifts->stops[own.stop].lift;
      const uint32_t stop = sim.lifts->rows[lift].first_stop + sim.lifts->cars[lift].stop;
      if (stop != own.stop) {
        sim.next.entry[self.index] = LinkSide::to;
        return sim.atlas.decks[sim.lifts->stops[stop].deck].shift - own.shift;
      }
    }
  }

  // One portal at a time, since it may have passed a whole short flight.
  constexpr int kMostPortals = 4;
  THRONG_NO_UNROLL
  for (int passed = 0; self.is_closing() && passed < kMostPortals; ++passed) {
    const uint32_t found = sim.atlas.ghost_at(to + shift);
    if (found == kNone) {
      break;
    }
    const Ghost& ghost = sim.atlas.ghosts[sim.atlas.ghosts[found].first];
    const Deck& home = sim.atlas.decks[ghost.home];
    if (LinkSide& entry = sim.next.entry[self.index]; ghost.side != LinkSide::none) {
      if (home.is_link() && entry != ghost.side) {
        atomic_add(sim.marks.tallies[home.tally], 1);
      }
      entry = home.is_link() ? LinkSide::none : ghost.side;
    }
    note_leaving(self, ghost.home);
    shift += ghost.shift;
    if (found == ghost.first) {
      break;
    }
  }
  return shift;
}

}  // namespace throng
