#pragma once

#include "kernels/systems/long_range/long_range.hpp"

namespace throng::cpu {

void sum_pairs(const PairSum& sum, int threads);

}  // namespace throng::cpu
