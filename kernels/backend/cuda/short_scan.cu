#include <algorithm>
#include <cub/block/block_scan.cuh>

#include "kernels/backend/cuda/launch.hpp"
#include "kernels/backend/cuda/short_scan.hpp"

namespace throng::cuda {
namespace {

/// Each block publishes the total of its stretch, and waits for those of the blocks before it. As in CUB, that
/// relies on blocks being started in their order.
template <uint32_t Quads>
__global__ void __launch_bounds__(ShortScan::kThreads) scan_stretches(ShortScan job) {
  using Scan = cub::BlockScan<uint32_t, ShortScan::kThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;
  __shared__ uint32_t turn;
  wait_for_earlier_kernels();
  volatile uint64_t* const totals = job.totals + (gridDim.x - 1) * ShortScan::kMostBlocks;
  const uint64_t last = threadIdx.x == 0 ? totals[blockIdx.x] : 0;
  const uint32_t first = 4 * Quads * (blockIdx.x * ShortScan::kThreads + threadIdx.x);
  const auto value_at = [&](uint32_t index) { return index < job.count ? job.values[index] : 0; };
  uint4 fours[Quads];
  uint32_t sum = 0;
  for (uint32_t quad = 0; quad < Quads; ++quad) {
    const uint32_t at = first + 4 * quad;
    fours[quad] = at + 4 <= job.count ? *reinterpret_cast<const uint4*>(job.values + at)
                                      : uint4{value_at(at), value_at(at + 1), value_at(at + 2), 0};
  }
  for (const uint4 four : fours) {
    sum += four.x + four.y + four.z + four.w;
  }
  uint32_t total = 0;
  Scan(storage).ExclusiveSum(sum, sum, total);
  if (threadIdx.x == 0) {
    turn = static_cast<uint32_t>(last >> 32U) + 1;
    totals[blockIdx.x] = uint64_t{turn} << 32U | total;
  }
  __syncthreads();
  uint64_t theirs = 0;
  while (threadIdx.x < blockIdx.x && (theirs = totals[threadIdx.x]) >> 32U != turn) {
  }
  uint32_t unused = 0;
  Scan(storage).ExclusiveSum(static_cast<uint32_t>(theirs), unused, total);
  sum += total;
  for (uint32_t quad = 0; quad < Quads; ++quad) {
    const uint32_t at = first + 4 * quad;
    const uint4 four = fours[quad];
    const uint32_t sums[4] = {sum, sum + four.x, sum + four.x + four.y, sum + four.x + four.y + four.z};
    if (at + 4 <= job.count) {
      *reinterpret_cast<uint4*>(job.sums + at) = {sums[0], sums[1], sums[2], sums[3]};
    } else {
      for (uint32_t k = 0; k < 3; ++k) {
        if (at + k < job.count) {
          job.sums[at + k] = sums[k];
        }
      }
    }
    sum = sums[3] + four.w;
  }
}

}  // namespace

cudaError_t ShortScan::launch(const CudaQueue& queue) const {
  const uint32_t quads = count <= kLongest / kQuadsEach ? 1 : kQuadsEach;
  const uint32_t blocks = std::max<uint32_t>((count + 4 * quads * kThreads - 1) / (4 * quads * kThreads), 1);
  return cuda::launch(quads == 1 ? scan_stretches<1> : scan_stretches<kQuadsEach>, blocks, kThreads, false,
                      queue, *this);
}

}  // namespace throng::cuda
