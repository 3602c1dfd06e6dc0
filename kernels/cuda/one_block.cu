// The passes here are compiled for another block size than launch.cu's, so the two files' device code must
// never be linked together.
#define THRONG_BLOCK_SIZE 512
#include <cub/block/block_scan.cuh>

#include "kernels/cuda/one_block.hpp"

namespace throng::cuda {
namespace {

template <class Pass, size_t Index = 0>
consteval uint32_t index_of() {
  if constexpr (std::is_same_v<Pass, std::variant_alternative_t<Index, AnyPass>>) {
    return Index;
  } else {
    return index_of<Pass, Index + 1>();
  }
}
template <class Pass>
constexpr uint32_t kKind = index_of<Pass>();

template <class... Passes>
struct Repertoire {
  template <class Pass>
  static constexpr bool has() {
    return (std::is_same_v<Pass, Passes> || ...);
  }

  __device__ static void run(const SimParams& sim, const Programme::Item& item) {
    static_cast<void>((run_if_it_is<Passes>(sim, item) || ...));
  }

  template <class Pass>
  __device__ static bool run_if_it_is(const SimParams& sim, const Programme::Item& item) {
    static_assert(sizeof(Pass) <= sizeof item.pass);
    if (item.kind != kKind<Pass>) {
      return false;
    }
    Pass pass;
    memcpy(&pass, &item.pass, sizeof pass);
    if constexpr (HasLead<Pass>) {
      // From the other end of the block, where a small crowd leaves warps idle.
      THRONG_NO_UNROLL
      for (uint32_t job = kBlockSize - 1 - threadIdx.x; job < pass.lead_jobs(sim); job += kBlockSize) {
        pass.lead(sim, job);
      }
    }
    THRONG_NO_UNROLL
    for (uint32_t index = threadIdx.x; index < item.count; index += kBlockSize) {
      pass(sim, index);
    }
    return true;
  }
};

/// What studies of people need. Each further pass would be compiled a second time. A substep with
/// any other runs as a graph.
using Known = Repertoire<Advance<feature::kPeopleInTheOpen>, Advance<feature::kPeople>, Enlist, Place, Listen,
                         FollowRoutes, FindRoom<feature::kAll2D>, Release>;

__device__ void scan(const Programme::Item& item) {
  using Scan = cub::BlockScan<uint32_t, kBlockSize, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;
  const uint32_t each = (item.count + kBlockSize - 1) / kBlockSize;
  const uint32_t begin = threadIdx.x * each;
  const uint32_t end = min(begin + each, item.count);
  uint32_t sum = 0;
  for (uint32_t index = begin; index < end; ++index) {
    sum += item.values[index];
  }
  Scan(storage).ExclusiveSum(sum, sum);
  for (uint32_t index = begin; index < end; ++index) {
    item.sums[index] = sum;
    sum += item.values[index];
  }
}

__global__ void __launch_bounds__(kBlockSize)
    perform(const __grid_constant__ SimParams sim, const __grid_constant__ Programme programme,
            uint32_t times) {
  THRONG_NO_UNROLL
  for (uint32_t turn = 0; turn < times * programme.size; ++turn) {
    const Programme::Item& item = programme.items[turn % programme.size];
    item.kind == kNone ? scan(item) : Known::run(sim, item);
    __syncthreads();
  }
}

}  // namespace

void Programme::add(Item item) {
  fits = fits && size < kMostItems;
  if (fits) {
    items[size++] = item;
  }
}

void Programme::add(const AnyPass& pass, uint32_t count) {
  Item item{static_cast<uint32_t>(pass.index()), count, 0, nullptr, nullptr};
  std::visit(
      [&]<class Pass>(const Pass& listed) {
        if constexpr (Known::has<Pass>()) {
          memcpy(&item.pass, &listed, sizeof listed);
        } else {
          fits = false;
        }
      },
      pass);
  add(item);
}

cudaError_t Programme::run(const SimParams& params, uint32_t times, cudaStream_t stream) const {
  perform<<<1, kBlockSize, 0, stream>>>(params, *this, times);
  return cudaGetLastError();
}

}  // namespace throng::cuda
