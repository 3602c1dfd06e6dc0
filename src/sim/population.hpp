// Works out what an edit does to the particles: which go, which change their row, which are added.
#pragma once

#include <functional>

#include "compile/spawn/spawn.hpp"
#include "runtime/host_particles.hpp"

namespace throng {

struct PopulationChange {
  std::vector<Ledger> ledgers;
  std::optional<HostParticles> kept;  ///< unless all stay as they are
  Newcomers added;
  uint32_t next_id = 0;
  std::vector<uint32_t> matches;  ///< each earlier crowd's new index, or kNone
};

/// How many of the crowd's count found no room, and are not to be added later.
inline uint32_t left_out_of(const Crowd& crowd, const Ledger& ledger) {
  return crowd.spawn.over_time() ? 0 : ledger.next_site;
}

/// The invariants of `earlier`, for its crowds in their places among the edited ones.
RunInvariants invariants_for(const Settings& edited, const CompiledScene& earlier);

/// `earlier` is null at the start of a run. `present` and `vertices` are called only if they are needed; no
/// vertices stand for bodies at their start. Throws InputError if the new ones do not fit.
PopulationChange plan_population(const CompiledScene* earlier, const CompiledScene& scene,
                                 const std::vector<Ledger>& ledgers, uint32_t next_id,
                                 const std::function<HostParticles()>& present,
                                 const std::function<std::vector<VertexPosition>()>& vertices);

}  // namespace throng
