// Gives each crowd random numbers of its own.
//
// Ids run on from crowd to crowd, so numbers drawn by id would change whenever an earlier crowd did. Instead a
// member's key is its place in the crowd, counted from a number that follows from where in the world the crowd
// starts.
#pragma once

#include "scenario/scenario.hpp"

namespace throng {

/// What turns the id of each crowd's members into their key, at the start of a run.
std::vector<uint32_t> key_shifts_of(const Scenario& scenario);

/// The key of a crowd's first member.
std::vector<uint32_t> first_keys_of(const Scenario& scenario);

}  // namespace throng
