// What the host works out about the walkers' journeys.
#pragma once

#include "compile/compiled_scene.hpp"
#include "runtime/host_particles.hpp"
#include "runtime/summary.hpp"

namespace throng {

/// Whether every walker's stage exists in the scene's routes, and `with_choices` its field too.
bool walkers_fit(const HostParticles& particles, const CompiledScene& scene, bool with_choices);

/// The wait before each of a crowd's legs, and after its last.
std::vector<Distribution> waits_of(const CompiledScene& scene, uint32_t crowd);

/// The crowds whose ways an edit has changed; kNone stands for all. `matches` holds each earlier crowd's new
/// index.
std::vector<uint32_t> crowds_to_reroute(const CompiledScene& earlier, const CompiledScene& scene,
                                        const std::vector<uint32_t>& matches);

/// Warnings about the people and the sources' sites, counted by leg and class of body, that have no way at
/// `time`.
std::vector<std::string> describe_lost(const CompiledScene& scene, const std::vector<uint32_t>& lost_people,
                                       const std::vector<uint32_t>& lost_spots, double time);

/// The few spots where the most people stand who have somewhere to go.
std::vector<Jam> find_jams(const CompiledScene& scene, const HostParticles& all);

}  // namespace throng
