// The little that needs the CUDA compiler. Each call returns its error and waits for nothing.
#pragma once

#include <cuda_runtime_api.h>

#include "kernels/passes/catalogue.hpp"

namespace throng::cuda {

/// Simulations that can share one process: as many SimParams as fit in constant memory.
inline constexpr int kSlots = 60 * 1024 / sizeof(SimParams);

cudaError_t upload_params(int slot, const SimParams& params, cudaStream_t stream);
cudaError_t launch(int slot, const AnyPass& pass, uint32_t count, cudaStream_t stream);
/// Fails if the build has no code for this GPU.
cudaError_t probe_kernels();

}  // namespace throng::cuda
