#pragma once

#include "kernels/systems/long_range/long_range.hpp"

namespace throng::cpu {

constexpr uint32_t kTargetsPerGroup = 16;

/// Sums the pull of all sources on these groups of targets.
void sum_pairs(const PairSum& sum, uint32_t first_group, uint32_t end_group);

}  // namespace throng::cpu
