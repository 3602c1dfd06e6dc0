// The passes here are compiled for another block size than those of module.hpp, so their device code must
// never be linked together.
#define THRONG_BLOCK_SIZE 512
#include <cub/block/block_scan.cuh>

#include "kernels/backend/cuda/one_block.hpp"
#include "kernels/step/advance.hpp"
#include "kernels/systems/beacons/passes.hpp"
#include "kernels/systems/measures/follow_routes.hpp"
#include "kernels/systems/sources/passes.hpp"

namespace throng::cuda {
namespace {

template <class... Passes>
struct CompiledPasses {
  /// The index of the pass of this type, or kNone.
  static uint32_t kind_of(const std::type_info& type) {
    uint32_t kind = 0;
    return ((type == typeid(Passes) || (++kind, false)) || ...) ? kind : kNone;
  }

  __device__ static void run(const SimParams& sim, const PassSequence::Item& item) {
    uint32_t kind = 0;
    static_cast<void>((run_if_it_is<Passes>(kind++, sim, item) || ...));
  }

  template <class Pass>
  __device__ static bool run_if_it_is(uint32_t kind, const SimParams& sim, const PassSequence::Item& item) {
    static_assert(sizeof(Pass) <= sizeof item.pass);
    if (item.kind != kind) {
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
using Known = CompiledPasses<Advance<feature::kPeopleInTheOpen | feature::kListing>,
                             Advance<feature::kPeople | feature::kListing>,
                             Advance<feature::kPeopleInTheOpen | feature::kListed>,
                             Advance<feature::kPeople | feature::kListed>, Tick, CopyBack, FillCells, Reorder,
                             ReceiveSignals, FollowRoutes, FindFreeSites<feature::kAll2D>, ReleaseParticles>;

/// As much of a sequence as fits among a kernel's arguments.
struct Stretch {
  static constexpr uint32_t kMostItems = 48;
  PassSequence::Item items[kMostItems];
  uint32_t size;
};

__device__ void scan(const PassSequence::Item& item) {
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
    perform(const __grid_constant__ SimParams sim, const __grid_constant__ Stretch sequence, uint32_t times) {
  THRONG_NO_UNROLL
  for (uint32_t turn = 0; turn < times * sequence.size; ++turn) {
    const PassSequence::Item& item = sequence.items[turn % sequence.size];
    if (item.kind == kNone) {
      scan(item);
    } else {
      Known::run(sim, item);
    }
    __syncthreads();
  }
}

}  // namespace

void PassSequence::add(const PassHandle& handle, const void* pass, uint32_t count) {
  Item item{Known::kind_of(handle.type), count, 0, nullptr, nullptr};
  if (item.kind == kNone) {
    fits = false;
    return;
  }
  memcpy(&item.pass, pass, handle.size);
  add(item);
}

cudaError_t PassSequence::run(const SimParams& params, uint32_t times, cudaStream_t stream) const {
  const bool is_whole = items.size() <= Stretch::kMostItems;
  for (uint32_t turn = 0; turn < (is_whole ? 1 : times); ++turn) {
    for (size_t first = 0; first < items.size(); first += Stretch::kMostItems) {
      Stretch stretch{};
      stretch.size = static_cast<uint32_t>(std::min<size_t>(items.size() - first, Stretch::kMostItems));
      std::copy_n(items.begin() + first, stretch.size, stretch.items);
      perform<<<1, kBlockSize, 0, stream>>>(params, stretch, is_whole ? times : 1);
    }
  }
  return cudaGetLastError();
}

}  // namespace throng::cuda
