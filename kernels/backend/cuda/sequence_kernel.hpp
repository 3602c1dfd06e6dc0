// Makes a SequenceKernel of a list of passes. Include it first: the passes are compiled for another block size
// than those of module.hpp, so their device code must never be linked together.
#pragma once

#define THRONG_BLOCK_SIZE 512
#include <cooperative_groups.h>

#include <cub/block/block_scan.cuh>

#include "kernels/backend/cuda/launch.hpp"
#include "kernels/backend/cuda/sequence.hpp"
#include "kernels/neighbours/visit.hpp"

namespace throng::cuda {
namespace {

static_assert(kBlockSize == SequenceKernel::kThreads);

template <class Value>
__device__ Value read_as(const uint32_t* words) {
  uint32_t copy[(sizeof(Value) + 3) / 4];
  for (uint32_t word = 0; word < sizeof copy / 4; ++word) {
    copy[word] = words[word];
  }
  Value value;
  memcpy(&value, copy, sizeof value);
  return value;
}

__device__ void wait_for_all() {
  if (gridDim.x == 1) {
    __syncthreads();
  } else {
    cooperative_groups::this_grid().sync();
  }
}

/// Each block scans a stretch of the values, once it knows the sum of those before it.
__device__ void scan(Program::Scan job, uint32_t count, uint32_t* block_sums) {
  using Scan = cub::BlockScan<uint32_t, kBlockSize, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;
  const uint32_t quads = count / 4;  // the last block takes what is left over
  const uint32_t each = (quads + gridDim.x - 1) / gridDim.x;
  const uint32_t begin = min(blockIdx.x * each, quads);
  const uint32_t end = min(begin + each, quads);
  const auto load = [&](uint32_t quad) {
    return quad < end ? reinterpret_cast<const uint4*>(job.values)[quad] : uint4{};
  };
  const auto scan_block = [&](uint32_t& value) {
    uint32_t total = 0;
    Scan(storage).ExclusiveSum(value, value, total);
    __syncthreads();
    return total;
  };

  uint32_t before = 0;
  if (gridDim.x > 1) {
    uint32_t sum = 0;
    for (uint32_t quad = begin + threadIdx.x; quad < end; quad += kBlockSize) {
      const uint4 four = load(quad);
      sum += four.x + four.y + four.z + four.w;
    }
    if (const uint32_t total = scan_block(sum); threadIdx.x == 0) {
      block_sums[blockIdx.x] = total;
    }
    wait_for_all();
    for (uint32_t block = threadIdx.x; block < blockIdx.x; block += kBlockSize) {
      before += block_sums[block];
    }
    before = scan_block(before);
  }
  uint4 ahead = load(begin + threadIdx.x);
  for (uint32_t first = begin; first < end; first += kBlockSize) {
    const uint32_t quad = first + threadIdx.x;
    const uint4 four = ahead;
    ahead = load(quad + kBlockSize);
    uint32_t sum = four.x + four.y + four.z + four.w;
    const uint32_t total = scan_block(sum);
    if (sum += before; quad < end) {
      reinterpret_cast<uint4*>(job.sums)[quad] = {sum, sum + four.x, sum + four.x + four.y,
                                                  sum + four.x + four.y + four.z};
    }
    before += total;
  }
  for (uint32_t index = 4 * quads; blockIdx.x == gridDim.x - 1 && threadIdx.x == 0 && index < count; ++index) {
    job.sums[index] = before;
    before += job.values[index];
  }
}

template <class Pass>
__device__ void run_pass(const SimParams& sim, uint32_t count, const uint32_t* arguments) {
  const Pass pass = read_as<Pass>(arguments);
  const uint32_t threads = gridDim.x * kBlockSize;
  const uint32_t thread = blockIdx.x * kBlockSize + threadIdx.x;
  if constexpr (HasLead<Pass>) {
    // From the other end, where a small crowd leaves warps idle.
    THRONG_NO_UNROLL
    for (uint32_t job = threads - 1 - thread; job < pass.lead_jobs(sim); job += threads) {
      pass.lead(sim, job);
    }
  }
  // Few indices are spread over all blocks, a warp at a time.
  const uint32_t spread = (threadIdx.x / 32 * gridDim.x + blockIdx.x) * 32 + threadIdx.x % 32;
  THRONG_NO_UNROLL
  for (uint32_t index = 2 * count < threads ? spread : thread; index < count; index += threads) {
    pass(sim, index);
  }
}

/// No pass may write a branch's condition before a barrier has come between, or the blocks could part ways.
template <int Blocks, class... Passes>
__global__ void __launch_bounds__(kBlockSize, Blocks)
    perform(const __grid_constant__ SimParams sim, const __grid_constant__ Program program, uint32_t times,
            uint32_t* block_sums) {
  wait_for_earlier_kernels();
  THRONG_NO_UNROLL
  for (uint32_t at = 0; times > 0;) {
    const auto item = read_as<Program::Item>(program.words + at);
    const uint32_t* const arguments = program.words + at + sizeof item / sizeof(uint32_t);
    if (item.kind == Program::kBranch) {
      at = *read_as<const uint32_t*>(arguments) != 0 ? item.next : item.count;
      continue;
    }
    if (item.kind == Program::kScan) {
      scan(read_as<Program::Scan>(arguments), item.count, block_sums);
    } else {
      uint32_t kind = 0;
      static_cast<void>(((item.kind == kind++ && (run_pass<Passes>(sim, item.count, arguments), true)) || ...));
    }
    at = item.next < program.size ? item.next : 0;
    times -= at == 0 ? 1 : 0;
    if (times > 0) {
      wait_for_all();
    }
  }
}

/// `Blocks` of it should fit on a multiprocessor, which caps its registers.
template <int Blocks, class... Passes>
constexpr SequenceKernel sequence_kernel_of() {
  return {[](const std::type_info& type) {
            uint32_t kind = 0;
            return ((type == typeid(Passes) || (++kind, false)) || ...) ? kind : kNone;
          },
          [](int* blocks) {
            return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, perform<Blocks, Passes...>, kBlockSize,
                                                                 0);
          },
          [](const CudaQueue& queue, const Program& program, uint32_t times, uint32_t blocks,
             uint32_t* block_sums) {
            return launch(perform<Blocks, Passes...>, blocks, kBlockSize, blocks > 1, queue, queue.params,
                          program, times, block_sums);
          }};
}

}  // namespace
}  // namespace throng::cuda
