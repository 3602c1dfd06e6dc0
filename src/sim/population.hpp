// Works out what an edit does to the particles: which go, which change their row, which are added.
#pragma once

#include <functional>

#include "scene/spawn.hpp"
#include "sim/particle_store.hpp"

namespace throng {

struct PopulationChange {
  std::vector<Ledger> ledgers;
  std::optional<HostParticles> kept;  ///< unless all stay as they are
  Newcomers added;
  std::vector<uint32_t> matches;  ///< each earlier crowd's new index, or kNone
};

/// `earlier` is null at the start of a run. `present` is called only if the particles are needed.
/// Throws InputError if the new ones do not fit.
PopulationChange plan_population(const Tables* earlier, const Tables& tables,
                                 const std::vector<Ledger>& ledgers, uint32_t next_id,
                                 const std::function<HostParticles()>& present);

}  // namespace throng
