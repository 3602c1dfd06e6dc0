// The counting sort that brings `next` back to `now` in cell order, and the clock's tick.
//
// Whoever writes a particle claims a slot in its cell. After a scan of the counts, FillCells lists each
// cell's members and Reorder ranks them by their previous index, which makes the order repeatable.
#pragma once

#include <cstring>

#include "kernels/step/sim_params.hpp"

namespace throng {

THRONG_HD const Lattice& level_of(const SimParams& sim, Tag tag) {
  return sim.grid.levels[sim.grid.level_count > 1 ? sim.crowds[tag.crowd()].level : 0];
}

template <bool Wraps, int Dims>
THRONG_HD void claim_cell_slot(const SimParams& sim, uint32_t index, Tag tag, Vec<Dims> position) {
  const uint32_t cell = sim.grid.sorts() ? level_of(sim, tag).cell_at<Wraps>(position) : index;
  sim.grid.cell_slots[index] = {cell, atomic_add(sim.grid.counts[cell], 1)};
}

/// For passes that are not compiled for a set of features. A 2D grid is one cell deep.
THRONG_HD void claim_cell_slot(const SimParams& sim, uint32_t index) {
  const Position position = sim.next.position[index];
  claim_cell_slot<true>(sim, index, position.tag, vector_of<3>(position));
}

template <class Record>
concept CopiesInPart = requires(Record& record) { record.copy_from(record); };

/// A record that is mostly unused has a `copy_from`, which copies only the part in use.
template <class Record>
THRONG_HD void copy_record(const Record& from, Record& to) {
  if constexpr (CopiesInPart<Record>) {
    to.copy_from(from);
  } else {
    to = from;
  }
}

/// All but position and velocity.
THRONG_HD void copy_other_columns(const State& from, uint32_t index, const State& to, uint32_t place) {
  for_each_column([&](const char*, Features feature, auto column) {
    if (feature != 0 && from.*column != nullptr) {
      copy_record((from.*column)[index], (to.*column)[place]);
    }
  });
}

THRONG_HD void copy_particle(const State& from, uint32_t index, const State& to, uint32_t place) {
  to.position[place] = from.position[index];
  to.velocity[place] = from.velocity[index];
  copy_other_columns(from, index, to, place);
}

/// Starts a sort with no step before it, after the host has changed the particles or the grid.
struct Rebin {
  static constexpr const char* kLabel = "sort";

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index == 0) {
      sim.clock->written = sim.clock->count;
    }
    if (index < sim.clock->count) {
      copy_particle(sim.now, index, sim.next, index);
      claim_cell_slot(sim, index);
    }
  }
};

/// Ends a substep. It runs in FillCells, where no other thread reads what it writes.
THRONG_HD void tick(const SimParams& sim) {
  Clock& clock = *sim.clock;
  if (clock.halt != Halt::none) {
    return;
  }
  if (clock.fault != 0) {
    clock.halt = Halt::failed;
    return;
  }
  clock.count = sim.grid.starts[sim.grid.cell_count];
  const uint32_t present = clock.count - clock.gone;
  clock.any_left = clock.any_left || present < clock.written;
  clock.gone = 0;
  sim.marks.settle_turnstiles(sim.substep);
  if (++clock.substep >= sim.substeps) {
    clock.substep = 0;
    ++clock.step;
    if (present == 0 && clock.to_come == 0 && clock.any_left && sim.may_empty) {
      clock.halt = Halt::emptied;
    }
  }
}

/// Lists the members of each cell, and leaves the counts at zero for the next sort.
struct FillCells {
  static constexpr const char* kLabel = "sort";
  bool ends_substep;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index == 0 && ends_substep) {
      tick(sim);
    }
    if (index == 0 && sim.near_exit.count != nullptr) {
      *sim.near_exit.count = 0;
    }
    if (index >= sim.clock->written) {
      return;
    }
    const CellSlot claim = sim.grid.cell_slots[index];
    if (claim.cell != kNone) {
      sim.grid.members[sim.grid.starts[claim.cell] + claim.slot] = index;
      if (claim.slot == 0) {
        sim.grid.counts[claim.cell] = 0;
      }
    }
  }
};

/// Copies each particle from `next` to its place in `now`.
struct Reorder {
  static constexpr const char* kLabel = "sort";

  [[nodiscard]] THRONG_HD static bool runs_backwards() { return true; }

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    const Clock& clock = *sim.clock;
    // After a fault `now` stays as it is: the last good state.
    if (index >= clock.written || clock.fault != 0) {
      return;
    }
    // Loaded first, so that they are on their way while the place is worked out.
    const Position position = sim.next.position[index];
    const Velocity velocity = sim.next.velocity[index];
    const uint32_t cell = sim.grid.cell_slots[index].cell;
    if (cell == kNone) {
      if (Ledger& ledger = sim.ledgers[position.tag.crowd()]; !position.tag.has_left()) {
        atomic_add(ledger.exited, 1);
        shared_store(ledger.last_exit_step, static_cast<uint32_t>(clock.step) + (clock.substep > 0 ? 1 : 0));
      }
      return;
    }
    const NearExit& near_exit = sim.near_exit;
    const bool is_near_exit =
        near_exit.flags != nullptr &&
        (position.tag.has(Tag::kAtExit | Tag::kDead) || !sim.marks.exits.near(vector_of<2>(position)).empty());
    const uint32_t begin = sim.grid.starts[cell];
    const uint32_t end = sim.grid.starts[cell + 1];
    uint32_t place = begin;
    for (uint32_t member = begin; end - begin > 1 && member < end; ++member) {
      place += sim.grid.members[member] < index ? 1 : 0;
    }
    copy_other_columns(sim.next, index, sim.now, place);
    sim.now.position[place] = position;
    sim.now.velocity[place] = velocity;
    sim.grid.keys[place] = level_of(sim, position.tag).key_at(vector_of<3>(position));
    if (near_exit.flags != nullptr) {
      near_exit.flags[place] = is_near_exit ? 1 : 0;
    }
    if (is_near_exit) {
      near_exit.indices[atomic_add(*near_exit.count, 1)] = place;
    }
  }
};

}  // namespace throng
