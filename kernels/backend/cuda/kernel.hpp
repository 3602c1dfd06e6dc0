// A pass's kernel, as the CUDA back end launches it. Each call returns its error and waits for nothing.
#pragma once

#include <cuda_runtime_api.h>

#include "kernels/backend/pass_handle.hpp"
#include "kernels/step/sim_params.hpp"

namespace throng {

/// Where one simulation's kernels are launched, and what they see.
struct CudaQueue {
  cudaStream_t stream = nullptr;
  int slot = 0;           ///< in the constant-memory array of SimParams
  bool overlaps = false;  ///< whether a kernel can be made ready while the one before it ends
  SimParams params;       ///< for the kernels that take them as an argument
};

struct CudaKernel {
  using UploadParams = cudaError_t (*)(int slot, const SimParams& params, cudaStream_t stream);

  /// Simulations that can share one process: as many SimParams as fit in constant memory.
  static constexpr int kSlots = (64 * 1024 - 256) / sizeof(SimParams);
  static_assert(kSlots >= 32, "a study runs 32 at once: put what a system adds to SimParams behind a pointer");

  cudaError_t (*launch)(const CudaQueue& queue, const void* pass, uint32_t count);
  /// The kernels of one PassList share this function, and the constant memory that it writes. It is null for a
  /// pass that MaySwap.
  UploadParams upload_params;
};

}  // namespace throng
