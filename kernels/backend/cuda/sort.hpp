#pragma once

#include <cuda_runtime_api.h>

#include "kernels/backend/key_sort.hpp"

namespace throng::cuda {

/// With no `scratch`, it only sets `scratch_bytes`.
cudaError_t sort(void* scratch, size_t& scratch_bytes, const KeySort& job, cudaStream_t stream);

}  // namespace throng::cuda
