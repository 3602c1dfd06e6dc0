#pragma once

#include "kernels/physics/charge.hpp"

namespace throng::cpu {

void sum_pairs(const PairSum& sum, int threads);

}  // namespace throng::cpu
