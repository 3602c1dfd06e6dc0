#pragma once

#include <cuda_runtime_api.h>

#include "kernels/systems/long_range/long_range.hpp"

namespace throng::cuda {

/// Queues the sum for all of `sum.stride` places, in launches of about `most` interactions.
cudaError_t sum_pairs(const PairSum& sum, uint64_t most, cudaStream_t stream);

}  // namespace throng::cuda
