// The passes that release new particles.
#pragma once

#include "kernels/neighbours/near_list.hpp"
#include "kernels/neighbours/sort.hpp"
#include "kernels/step/crowd_tables.hpp"
#include "kernels/step/particle_view.hpp"

namespace throng {

/// Sources release before each sort.
THRONG_HD float release_seconds(const SimParams& sim) {
  return sim.substep * static_cast<float>(sim.cycle_substeps());
}

/// Finds the sites where a new particle would overlap nobody.
template <Features Set>
struct FindFreeSites {
  static constexpr const char* kLabel = "sources";
  static constexpr bool kMaySwap = true;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    const Site& site = sim.sites[index];
    const CrowdRow& crowd = sim.crowds[site.crowd];
    if (sim.ledgers[site.crowd].owed + 1.001F * crowd.release_rate * release_seconds(sim) < 1 ||
        sim.clock->halt != Halt::none || !sim.serves<Set>({0, 0, 0, Tag{site.crowd}})) {
      return;
    }
    const float room = crowd.fluid.enabled ? 0.9F * crowd.fluid_kernel.spacing : 0.0F;
    bool free = true;
    if (crowd.contact.enabled || crowd.fluid.enabled) {
      const float range = greater(room, crowd.radius.max + sim.largest_radius);
      for_each_near<Set, true>(
          sim, Vec<kDimsOf<Set>>(site.position), range, kNone, NearWalls(),
          [&](uint32_t, Tag tag, auto, float squared) {
            const float touching =
                crowd.contact.enabled ? crowd.radius.max + radius_of(sim.crowds[tag.crowd()], tag) : 0.0F;
            free = free && squared >= square(0.999F * greater(room, touching));
          });
    }
    sim.site_is_free[index] = free ? 1 : 0;
  }
};

/// A blocked source catches up at a bounded rate, which bounds the memory that it needs.
THRONG_HD uint32_t most_at_once(const Source& source, float seconds) {
  return static_cast<uint32_t>(glm::min(2 * source.rate * seconds + 1,
                                        source.needs_room ? static_cast<double>(source.site_count) : 1e9));
}

/// Appends the particles that are due. One thread does it, so that ids and order repeat.
struct ReleaseParticles {
  static constexpr const char* kLabel = "sources";
  static constexpr bool kMaySwap = true;
  NearListState* near = nullptr;  ///< while there are NearLists

  THRONG_HD void operator()(const SimParams& sim, uint32_t /*thread*/) const {
    Clock& clock = *sim.clock;
    if (clock.halt != Halt::none || clock.fault != 0) {
      return;
    }
    const double substep = sim.time_step / sim.substeps;
    const double time = static_cast<double>(clock.step) * sim.time_step + (clock.substep + 1) * substep;
    clock.to_come = 0;
    for (const Source& source : sim.sources) {
      Ledger& ledger = sim.ledgers[source.crowd];
      if (source.site_count == 0) {
        continue;
      }
      if (source.rate > 0) {
        // The margin keeps a sum such as 50 × 0.02 from falling short of 1.
        const bool flowing = time > source.start && ledger.spawned < source.count;
        const auto substeps =
            glm::min<double>(sim.cycle_substeps(), std::ceil((time - source.start) / substep));
        if (source.schedule.empty()) {
          ledger.owed = flowing ? ledger.owed + source.rate * substeps * substep * (1 + 1e-9) : 0;
        } else {
          ledger.owed = source.due_after(time - source.start) * (1 + 1e-9) - ledger.spawned;
        }
        release_on_free_sites(sim, source, ledger, clock.count);
      } else {
        while (ledger.spawned < source.count &&
               source.start + sim.sites[source.first_site + ledger.spawned].time <= time) {
          release(sim, source, source.first_site + ledger.spawned);
        }
      }
      clock.to_come += source.count - glm::min(source.count, ledger.spawned);
    }
    if (near != nullptr && clock.written != clock.count) {
      near->is_stale = 1;
    }
  }

 private:
  /// Those from `first_new` on were released in this substep, where FindFreeSites has not seen them.
  THRONG_HD static void release_on_free_sites(const SimParams& sim, const Source& source, Ledger& ledger,
                                              uint32_t first_new) {
    const uint32_t first_own = sim.clock->written;
    const auto is_free = [&](uint32_t site) {
      bool free = sim.site_is_free[site] != 0;
      for (uint32_t other = first_new; free && other < first_own; ++other) {
        const Position position = sim.next.position[other];
        free = glm::distance(vector_of<3>(position), sim.sites[site].position) >=
               sim.crowds[source.crowd].radius.max + sim.crowds[position.tag.crowd()].radius.max;
      }
      return free;
    };
    uint32_t allowed = most_at_once(source, release_seconds(sim));
    Price price = price_of_next(sim, source, ledger);
    if (source.has_groups && price.leads && ledger.owed >= price.due) {
      // The sites lie in order. A group takes some that follow each other, and the next group starts elsewhere.
      ledger.next_site = static_cast<uint32_t>(scramble(ledger.spawned) % source.site_count);
    }
    for (uint32_t tried = 0; (tried < source.site_count || !source.needs_room) && ledger.owed >= price.due &&
                             allowed > 0 && ledger.spawned < source.count;
         ++tried) {
      ledger.next_site = (ledger.next_site + 1) % source.site_count;
      if (!source.needs_room || is_free(source.first_site + ledger.next_site)) {
        release(sim, source, source.first_site + ledger.next_site);
        ledger.owed -= price.paid;
        --allowed;
        price = price_of_next(sim, source, ledger);
      }
    }
  }

  /// What must be owed before the next particle appears, and what that takes from the debt.
  struct Price {
    double due;
    double paid;
    bool leads;  ///< it is the first of its group
  };

  /// A group appears all at once.
  THRONG_HD static Price price_of_next(const SimParams& sim, const Source& source, const Ledger& ledger) {
    Member member{0, 0, 0, 1};
    if (source.has_groups) {
      const Span<const Member> roster = sim.agenda->rows[source.crowd].roster;
      member = roster[ledger.spawned % roster.size];
    }
    if (member.rank > 0) {
      return {-kFar, source.is_poisson ? 0.0 : 1.0, false};
    }
    const double gap = source.is_poisson
                           ? -std::log(random_unit(sim.seed, source.key, Purpose::arrival, ledger.spawned)) *
                                 static_cast<float>(member.size)
                           : 1;
    return {gap, gap, true};
  }

  THRONG_HD static void release(const SimParams& sim, const Source& source, uint32_t site) {
    const uint32_t index = sim.clock->written++;
    for_each_column([&](const char*, Features, auto column) {
      if (sim.next.*column != nullptr) {
        clear_in_column(sim.next.*column, index);
      }
    });
    for (const OwnColumn& column : sim.own_columns) {
      column.copy(nullptr, 0, column.next, index);
    }
    const Vec3 at = sim.sites[site].position;
    sim.next.position[index] = {at.x, at.y, at.z, Tag{source.crowd}};
    sim.next.velocity[index] = {source.velocity.x, source.velocity.y, source.velocity.z, sim.clock->next_id++};
    if (sim.next.person != nullptr) {
      sim.next.person[index].member = sim.ledgers[source.crowd].spawned + 1;
    }
    draw_traits(sim, sim.next, index);
    claim_cell_slot(sim, index);
    ++sim.ledgers[source.crowd].spawned;
  }
};

using SourcesPasses =
    PassList<FindFreeSites<feature::kAll2D>, FindFreeSites<feature::kAll3D>, ReleaseParticles>;

}  // namespace throng
