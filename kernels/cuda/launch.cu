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

cudaError_t launch(int slot, const AnyPass& pass, uint32_t count, cudaStream_t stream) {
  const uint32_t blocks = (count + kBlockSize - 1) / kBlockSize;
  std::visit(
      [&](const auto& listed) { for_each_index<<<blocks, kBlockSize, 0, stream>>>(slot, count, listed); },
      pass);
  return cudaGetLastError();
}

cudaError_t probe_kernels() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, for_each_index<Place>);
}

}  // namespace throng::cuda
