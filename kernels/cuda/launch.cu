#include "kernels/cuda/launch.hpp"

namespace throng::cuda {
namespace {

// Raw bytes, because a __constant__ variable may not have a constructor.
struct alignas(SimParams) Slot {
  std::byte bytes[sizeof(SimParams)];
};
__constant__ Slot slots[kSlots];

// Asking for this many blocks on a multiprocessor holds a kernel to 80 registers. With fewer it spills.
constexpr int kLeastBlocks = 6;

template <class Pass>
__global__ void __launch_bounds__(kBlockSize, kLeastBlocks)
    for_each_index(int slot, uint32_t count, Pass pass) {
#if __CUDA_ARCH__ >= 900
  // The next kernel's blocks may take their places now, and wait here as this one's do for the last.
  cudaTriggerProgrammaticLaunchCompletion();
  cudaGridDependencySynchronize();
#endif
  const uint32_t index = blockIdx.x * kBlockSize + threadIdx.x;
  if (index < count) {
    pass(reinterpret_cast<const SimParams&>(slots[slot]), index);
  }
}

}  // namespace

cudaError_t upload_params(int slot, const SimParams& params, cudaStream_t stream) {
  return cudaMemcpyToSymbolAsync(slots, &params, sizeof params, slot * sizeof(Slot), cudaMemcpyHostToDevice,
                                 stream);
}

cudaError_t launch(int slot, const AnyPass& pass, uint32_t count, bool early, cudaStream_t stream) {
  cudaLaunchAttribute attribute{};
  attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  attribute.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t shape{
      (count + kBlockSize - 1) / kBlockSize, kBlockSize, 0, stream, &attribute, early ? 1U : 0U};
  return std::visit(
      [&](const auto& listed) {
        return cudaLaunchKernelEx(&shape, for_each_index<std::decay_t<decltype(listed)>>, slot, count, listed);
      },
      pass);
}

bool can_launch_early() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, for_each_index<Place>) == cudaSuccess &&
         attributes.ptxVersion >= 90;
}

cudaError_t probe_kernels() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, for_each_index<Place>);
}

}  // namespace throng::cuda
