// The counting sort that brings `next` back to `now` in cell order.
//
// Whoever writes a particle claims a slot in its cell. After a scan of the counts, FillCells lists each
// cell's members and Reorder ranks them by their previous index, which makes the order repeatable.
#pragma once

#include <cstring>

#include "kernels/core/caching.hpp"
#include "kernels/step/tick.hpp"

namespace throng {

/// A scene with combat has one more cell at its grid's end for each so many fine ones.
inline constexpr uint32_t kCellsToAGrave = 2;

THRONG_HD const Lattice& level_of(const SimParams& sim, Tag tag) {
  return sim.grid.levels[sim.grid.level_count > 1 ? sim.crowds[tag.crowd()].level : 0];
}

THRONG_HD void claim_slot_in(const SimParams& sim, uint32_t index, uint32_t cell) {
  sim.grid.cell_slots[index] = {cell, atomic_add(sim.grid.counts[cell], 1)};
}

template <bool Wraps, int Dims>
THRONG_HD void claim_cell_slot(const SimParams& sim, uint32_t index, Tag tag, Vec<Dims> position) {
  claim_slot_in(sim, index, sim.grid.sorts() ? level_of(sim, tag).cell_at<Wraps>(position) : index);
}

/// The dead lie after all the living, in cells that no search visits. So they cost the living nothing, not even
/// a lane.
template <bool Wraps, int Dims>
THRONG_HD void claim_grave(const SimParams& sim, uint32_t index, Vec<Dims> position) {
  const Lattice& fine = sim.grid.levels[0];
  claim_slot_in(sim, index,
                sim.grid.cell_count - 1 - (fine.cell_at<Wraps>(position) - fine.first_cell) / kCellsToAGrave);
}

/// For passes that are not compiled for a set of features. A 2D grid is one cell deep.
THRONG_HD void claim_cell_slot(const SimParams& sim, uint32_t index) {
  const Position position = sim.next.position[index];
  if ((sim.features & feature::kCombat) != 0 && position.tag.has(Tag::kDead) && !position.tag.has_left()) {
    claim_grave<true>(sim, index, vector_of<3>(position));
  } else {
    claim_cell_slot<true>(sim, index, position.tag, vector_of<3>(position));
  }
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

template <class Record>
THRONG_HD void copy_in_column(Record* from, uint32_t index, Record* to, uint32_t place) {
  if constexpr (IsTiled<Record>) {
    typename Record::Tiled(to, place).copy_from({from, index});
  } else {
    copy_record(from[index], to[place]);
  }
}

template <class Record>
THRONG_HD void clear_in_column(Record* column, uint32_t index) {
  if constexpr (IsTiled<Record>) {
    typename Record::Tiled(column, index).clear();
  } else {
    column[index] = {};
  }
}

/// All but position and velocity, in a scene that uses no more than these features.
template <Features Most = ~Features{0}>
THRONG_HD void copy_other_columns(const State& from, uint32_t index, const State& to, uint32_t place) {
  for_each_column([&](const char*, Features feature, auto column) {
    if ((feature & Most) != 0 && from.*column != nullptr) {
      copy_in_column(from.*column, index, to.*column, place);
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
      if (sim.clock->is_in_next) {  // the run has halted between two quick substeps
        sim.now.position[index] = sim.next.position[index];
        sim.now.velocity[index] = sim.next.velocity[index];
      }
      copy_particle(sim.now, index, sim.next, index);
      for (const OwnColumn& column : sim.own_columns) {
        column.copy(column.now, index, column.next, index);
      }
      claim_cell_slot(sim, index);
    }
  }
};

/// Ends a substep after which the particles keep their order.
struct CopyBack {
  static constexpr const char* kLabel = "sort";
  uint32_t late = 0;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index == 0) {
      tick(sim, false, late);
    }
    // Nothing is written once the run has halted, and after a fault `now` stays as it is.
    if (index < sim.clock->written && sim.clock->fault == 0) {
      copy_particle(sim.next, index, sim.now, index);
    }
  }
};

/// Notes whether the particle at this place in `now` is one of Advance's lead jobs.
THRONG_HD void note_if_near_exit(const SimParams& sim, uint32_t place, bool is_near_exit) {
  const NearExit& near_exit = sim.near_exit;
  if (near_exit.flags != nullptr) {
    near_exit.flags[place] = is_near_exit ? 1 : 0;
  }
  if (is_near_exit) {
    near_exit.indices[atomic_add(*near_exit.count, 1)] = place;
  }
}

THRONG_HD bool is_near_exit(const SimParams& sim, Position position) {
  return sim.near_exit.flags != nullptr &&
         (position.tag.has(Tag::kAtExit | Tag::kDead) || !sim.marks.exits.near(vector_of<2>(position)).empty());
}

/// Voids all contact lists, and finds anew who is near an exit.
struct ForgetLists {
  static constexpr const char* kLabel = "sort";

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index < sim.clock->count) {
      sim.lists.head(index) = {0, 0, ListHead::kForgotten | ListHead::kStrayed, 0};
      note_if_near_exit(sim, index, is_near_exit(sim, sim.now.position[index]));
    }
  }
};

/// Lists the members of each cell, and leaves the counts at zero for the next sort.
struct FillCells {
  static constexpr const char* kLabel = "sort";
  /// Its threads before the first particle's, so that no particle waits in a warp with the tick.
  static constexpr uint32_t kAhead = 32;
  bool ends_substep;
  uint32_t late = 0;

  THRONG_HD void operator()(const SimParams& sim, uint32_t thread) const {
    if (thread == 0) {
      keep_books(sim);
    }
    const uint32_t index = thread - kAhead;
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

 private:
  THRONG_HD void keep_books(const SimParams& sim) const {
    if (ends_substep) {
      tick(sim, true, late);
    } else {
      sim.clock->is_in_next = false;  // Rebin has seen to it
    }
    sim.clock->drift = 0;
    if (sim.near_exit.count != nullptr) {
      *sim.near_exit.count = 0;
    }
  }
};

THRONG_HD uint32_t sorted_place(const SimParams& sim, uint32_t index, uint32_t cell) {
  const uint32_t begin = sim.grid.starts[cell];
  const uint32_t end = sim.grid.starts[cell + 1];
  uint32_t place = begin;
  for (uint32_t member = begin; end - begin > 1 && member < end; ++member) {
    place += sim.grid.members[member] < index ? 1 : 0;
  }
  return place;
}

/// Copies each particle from `next` to its place in `now`.
struct Reorder {
  static constexpr const char* kLabel = "sort";
  static constexpr int kBlocks = 10;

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
    if (is_never_set(velocity.id, first_bytes(sim.next, index)) || cell == kNone) {
      if (Ledger& ledger = sim.ledgers[position.tag.crowd()]; !position.tag.has_left()) {
        atomic_add(ledger.exited, 1);
        shared_store(ledger.last_exit_step, static_cast<uint32_t>(clock.step) + (clock.substep > 0 ? 1 : 0));
      }
      return;
    }
    const bool is_lead = is_near_exit(sim, position);
    const uint32_t place = sorted_place(sim, index, cell);
    copy_other_columns(sim.next, index, sim.now, place);
    sim.now.position[place] = position;
    sim.now.velocity[place] = velocity;
    sim.grid.keys[place] = level_of(sim, position.tag).key_at(vector_of<3>(position));
    note_if_near_exit(sim, place, is_lead);
  }

 private:
  /// Loads a walker's other records. Their copies would each wait for the one before.
  THRONG_HD static uint32_t first_bytes(const State& state, uint32_t index) {
    uint32_t all = ~0U;
    for_each_column([&](const char*, Features feature, auto column) {
      if (feature == feature::kWalk && state.*column != nullptr) {
        all &= static_cast<uint32_t>(*reinterpret_cast<const std::int8_t*>(state.*column + index));
      }
    });
    return all;
  }
};

/// The same for the columns of users' behaviours. As part of Reorder, it would slow every scene by 1 %.
struct ReorderOwn {
  static constexpr const char* kLabel = "sort";

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index >= sim.clock->written || sim.clock->fault != 0 || sim.grid.cell_slots[index].cell == kNone) {
      return;
    }
    const uint32_t place = sorted_place(sim, index, sim.grid.cell_slots[index].cell);
    for (const OwnColumn& column : sim.own_columns) {
      column.copy(column.next, index, column.now, place);
    }
  }
};

}  // namespace throng
