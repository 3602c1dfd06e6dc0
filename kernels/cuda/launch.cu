#include "kernels/cuda/launch.hpp"

namespace throng::cuda {
namespace {

// Raw bytes, because a __constant__ variable may not have a constructor.
struct alignas(SimParams) Slot {
  std::byte bytes[sizeof(SimParams)];
};
__constant__ Slot slots[kSlots];

// The blocks that should fit on a multiprocessor at once, which caps a kernel's registers. More of them hide
// more waiting, until values spill or the first-level cache overflows.
template <class Pass>
constexpr int kWantedBlocks = 6;
template <>
constexpr int kWantedBlocks<Advance<feature::kPeople>> = 7;
template <>
constexpr int kWantedBlocks<Advance<feature::kPeopleInTheOpen>> = 8;
template <>
constexpr int kWantedBlocks<Advance<feature::kSpheres>> = 9;
template <>
constexpr int kWantedBlocks<Advance<feature::kLiquid>> = 7;
template <>
constexpr int kWantedBlocks<Advance<feature::kArmies>> = 10;
template <>
constexpr int kWantedBlocks<Density<feature::kArmies>> = 12;
template <>
constexpr int kWantedBlocks<Flex<false>> = 8;

#if __CUDA_ARCH__ == 750
constexpr int kMostBlocks = 8;
#else
constexpr int kMostBlocks = 12;
#endif

// A pass that starts where the one before it ended finds its first data still in the cache.
__device__ bool runs_backwards(const auto& /*pass*/) { return false; }
__device__ bool runs_backwards(const Place& /*pass*/) { return true; }
__device__ bool runs_backwards(const Flex<false>& pass) { return pass.turn % 2 == 1; }

template <class Pass>
__global__ void __launch_bounds__(kBlockSize,
                                  kWantedBlocks<Pass> < kMostBlocks ? kWantedBlocks<Pass> : kMostBlocks)
    for_each_index(int slot, uint32_t count, Pass pass, uint32_t lead_blocks) {
  const auto& sim = reinterpret_cast<const SimParams&>(slots[slot]);
  uint32_t block = runs_backwards(pass) ? gridDim.x - 1 - blockIdx.x : blockIdx.x;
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
  const uint32_t index = block * kBlockSize + threadIdx.x;
  if (index < count) {
    pass(sim, index);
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
      [&]<class Pass>(const Pass& listed) {
        // Only the device knows how many lead jobs there are. Blocks that find none end at once.
        const uint32_t lead = HasLead<Pass> ? std::min(blocks, 128 + blocks / 64) : 0;
        for_each_index<<<lead + blocks, kBlockSize, 0, stream>>>(slot, count, listed, lead);
      },
      pass);
  return cudaGetLastError();
}

cudaError_t probe_kernels() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, for_each_index<Place>);
}

}  // namespace throng::cuda
