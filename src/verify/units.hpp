// What the reference cases of units share with their tests.
#pragma once

#include "verify/bench.hpp"

namespace throng::verify {

/// A block of soldiers who stand 1 m apart.
Json block(const std::string& name, int files, int ranks, const Json& centre, const Json& facing);

/// The share of that block's places that have one of the crowd's members within 0.3 m.
double share_in_place(const Simulation& simulation, uint32_t crowd, glm::ivec2 files_and_ranks,
                      glm::dvec2 centre, glm::dvec2 facing);

}  // namespace throng::verify
