// A pass's kernel, as the CUDA back end launches it. Each call returns its error and waits for nothing.
#pragma once

#include <cuda_runtime_api.h>

#include "kernels/backend/pass_handle.hpp"
#include "kernels/step/sim_params.hpp"

namespace throng {

struct CudaKernel {
  using UploadParams = cudaError_t (*)(int slot, const SimParams& params, cudaStream_t stream);

  /// Simulations that can share one process: as many SimParams as fit in constant memory.
  static constexpr int kSlots = (64 * 1024 - 512) / sizeof(SimParams);
  static_assert(kSlots >= 32, "a study runs 32 at once: put what a system adds to SimParams behind a pointer");

  cudaError_t (*launch)(int slot, const void* pass, uint32_t count, cudaStream_t stream);
  /// The kernels of one PassList share this function, and the constant memory that it writes.
  UploadParams upload_params;
};

}  // namespace throng
