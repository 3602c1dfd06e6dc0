// Launches a kernel so that it is made ready while the one before it ends. Only the CUDA compiler reads this.
#pragma once

#include <array>

#include "kernels/backend/cuda/kernel.hpp"

namespace throng::cuda {

/// Each kernel that `launch` starts must call this before it touches memory.
__device__ __forceinline__ void wait_for_earlier_kernels() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
}

/// With `together`, all blocks run at once, and so can wait for each other.
template <class... Parameters>
cudaError_t launch(void (*kernel)(Parameters...), uint32_t blocks, uint32_t threads, bool together,
                   const CudaQueue& queue, const std::type_identity_t<Parameters>&... arguments) {
  std::array<cudaLaunchAttribute, 2> attributes{};
  attributes[0].id = cudaLaunchAttributeProgrammaticStreamSerialization;
  attributes[0].val.programmaticStreamSerializationAllowed = queue.overlaps ? 1 : 0;
  attributes[1].id = cudaLaunchAttributeCooperative;
  attributes[1].val.cooperative = together ? 1 : 0;
  const cudaLaunchConfig_t config{blocks, threads, 0, queue.stream, attributes.data(), attributes.size()};
  return cudaLaunchKernelEx(&config, kernel, arguments...);
}

}  // namespace throng::cuda
