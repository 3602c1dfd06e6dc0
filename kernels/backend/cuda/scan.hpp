#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

namespace throng::cuda {

/// The exclusive prefix sum. With no `scratch`, it only sets `scratch_bytes`.
cudaError_t scan(void* scratch, size_t& scratch_bytes, const uint32_t* values, uint32_t* sums, uint32_t count,
                 cudaStream_t stream);

/// Fails if the build has no code for this GPU.
cudaError_t probe_kernels();
/// Whether they can be made ready while the one before them ends, as from Hopper on.
bool can_kernels_overlap();

}  // namespace throng::cuda
