// The energy and momentum of particles among fields, summed in double precision.
#pragma once

#include "kernels/backend.hpp"
#include "sim/particle_store.hpp"
#include "sim/summary.hpp"

namespace throng {

struct Tables;

/// The back end has `params`. The springs of contacts, and pressure, are left out.
Energy measure_energy(const Tables& tables, const HostParticles& particles, const SimParams& params,
                      Backend& backend);

/// Whether measuring it takes about a second at most.
bool is_energy_quick(const SimParams& params, uint32_t count, const Backend& backend);

}  // namespace throng
