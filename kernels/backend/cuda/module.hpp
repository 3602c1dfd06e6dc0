// Makes a kernel of each pass in a list. The build compiles this once for each list, by itself, so a change to
// one system's passes recompiles no other's.
#pragma once

#include <algorithm>
#include <array>

#include "kernels/backend/cuda/launch.hpp"
#include "kernels/neighbours/visit.hpp"

namespace throng {
namespace {

// Raw bytes, because a __constant__ variable may not have a constructor.
struct alignas(SimParams) Slot {
  std::byte bytes[sizeof(SimParams)];
};
__constant__ Slot slots[CudaKernel::kSlots];

#if __CUDA_ARCH__ == 750
constexpr int kMostBlocks = 8;
#else
constexpr int kMostBlocks = 12;
#endif

template <class Pass>
constexpr int kBlocksOf = 6;

template <class Pass>
  requires(Pass::kBlocks > 0)
constexpr int kBlocksOf<Pass> = Pass::kBlocks < kMostBlocks ? Pass::kBlocks : kMostBlocks;

template <class Pass>
concept MayRunBackwards = requires(const Pass& pass) { pass.runs_backwards(); };

template <class Pass>
__device__ __forceinline__ void run_block(const SimParams& sim, uint32_t count, const Pass& pass,
                                          uint32_t lead_blocks) {
  uint32_t block = blockIdx.x;
  if constexpr (HasLead<Pass>) {
    if (block < lead_blocks) {
      const uint32_t jobs = pass.lead_jobs(sim);
      THRONG_NO_UNROLL
      for (uint32_t job = block * kBlockSize + threadIdx.x; job < jobs; job += lead_blocks * kBlockSize) {
        pass.lead(sim, job);
      }
      return;
    }
    block -= lead_blocks;
  }
  if constexpr (MayRunBackwards<Pass>) {
    block = pass.runs_backwards() ? gridDim.x - lead_blocks - 1 - block : block;
  }
  const uint32_t index = block * kBlockSize + threadIdx.x;
  if (index < count) {
    pass(sim, index);
  }
}

template <class Pass>
__global__ void __launch_bounds__(kBlockSize, kBlocksOf<Pass>)
    for_each_index(int slot, uint32_t count, Pass pass, uint32_t lead_blocks) {
  cuda::wait_for_earlier_kernels();
  run_block(reinterpret_cast<const SimParams&>(slots[slot]), count, pass, lead_blocks);
}

/// Constant memory has no room for a second slot for each run, with the states swapped.
template <class Pass>
__global__ void __launch_bounds__(kBlockSize, kBlocksOf<Pass>)
    for_each_index_of(const __grid_constant__ SimParams sim, uint32_t count, Pass pass) {
  cuda::wait_for_earlier_kernels();
  run_block(sim, count, pass, 0);
}

template <class Pass>
cudaError_t launch_pass(const CudaQueue& queue, const void* arguments, uint32_t count) {
  const Pass& pass = *static_cast<const Pass*>(arguments);
  const uint32_t blocks = (count + kBlockSize - 1) / kBlockSize;
  if constexpr (MaySwap<Pass>) {
    return cuda::launch(for_each_index_of<Pass>, blocks, kBlockSize, false, queue, queue.params, count, pass);
  } else {
    // Only the device knows how many lead jobs there are. Blocks that find none end at once.
    const uint32_t lead = HasLead<Pass> ? std::min(blocks, 128 + blocks / 64) : 0;
    return cuda::launch(for_each_index<Pass>, lead + blocks, kBlockSize, false, queue, queue.slot, count, pass,
                        lead);
  }
}

[[maybe_unused]] cudaError_t upload_params(int slot, const SimParams& params, cudaStream_t stream) {
  return cudaMemcpyToSymbolAsync(slots, &params, sizeof params, slot * sizeof(Slot), cudaMemcpyHostToDevice,
                                 stream);
}

template <class... Passes>
std::array<CudaKernel, sizeof...(Passes)> kernels_of(PassList<Passes...> /*list*/,
                                                     CudaKernel::UploadParams upload) {
  return {CudaKernel{launch_pass<Passes>, MaySwap<Passes> ? nullptr : upload}...};
}

}  // namespace

template <class List>
const CudaKernel* CudaModule<List>::kernel(uint32_t index) {
  static const auto kernels = kernels_of(List(), upload_params);
  return kernels.data() + index;
}

}  // namespace throng
