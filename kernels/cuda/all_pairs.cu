// The sum over all pairs. A block takes one slice of the sources, a tile at a time through shared memory, and
// each thread holds several targets in registers so that one read of a source serves them all.
#include <algorithm>

#include "kernels/cuda/all_pairs.hpp"

namespace throng::cuda {
namespace {

constexpr uint32_t kTile = PairSum::kTile;
constexpr uint32_t kTargets = 4;
constexpr uint32_t kBlockTargets = kTile * kTargets;

template <bool Uniform>
__device__ void add_tile(const PointSource* tile, float softening_squared, const PointSource* targets,
                         PointSource* pulls) {
#pragma unroll 16
  for (uint32_t place = 0; place < kTile; ++place) {
    PointSource source = tile[place];
    source.strength = Uniform ? 1 : source.strength;
    for (uint32_t k = 0; k < kTargets; ++k) {
      add_pull(source, softening_squared, targets[k], pulls[k].x, pulls[k].y, pulls[k].z);
    }
  }
}

__global__ void __launch_bounds__(kTile) sum_slice(PairSum sum, uint32_t first_block) {
  __shared__ PointSource tiles[2][kTile];
  const uint32_t count = *sum.count;
  const uint32_t first_target = (first_block + blockIdx.x) * kBlockTargets;
  if (first_target >= count) {
    return;
  }
  const auto source_at = [&](uint32_t index) { return index < count ? sum.sources[index] : PointSource{}; };
  PointSource targets[kTargets];
  PointSource pulls[kTargets] = {};
  for (uint32_t k = 0; k < kTargets; ++k) {
    targets[k] = source_at(first_target + k * kTile + threadIdx.x);
  }

  const uint32_t begin = blockIdx.y * sum.slice_length();
  const uint32_t end = min(begin + sum.slice_length(), count);
  PointSource next = source_at(begin + threadIdx.x);
  for (uint32_t first = begin; first < end; first += kTile) {
    // With two tiles in turn, one barrier is enough.
    PointSource* tile = tiles[first / kTile % 2];
    tile[threadIdx.x] = next;
    const float strength = sum.sources[first].strength;
    const bool uniform = __syncthreads_and(next.strength == strength ? 1 : 0) != 0;
    next = source_at(first + kTile + threadIdx.x);
    // A tile of one species, as most are, needs one multiplication in 13 fewer.
    PointSource parts[kTargets] = {};
    uniform ? add_tile<true>(tile, sum.softening_squared, targets, parts)
            : add_tile<false>(tile, sum.softening_squared, targets, parts);
    for (uint32_t k = 0; k < kTargets; ++k) {
      const Vec3 total = vector_of<3>(pulls[k]) + (uniform ? strength : 1) * vector_of<3>(parts[k]);
      pulls[k] = {total.x, total.y, total.z, 0};
    }
  }
  for (uint32_t k = 0; k < kTargets; ++k) {
    if (const uint32_t target = first_target + k * kTile + threadIdx.x; target < count) {
      sum.sums[size_t{blockIdx.y} * sum.stride + target] = pulls[k];
    }
  }
}

}  // namespace

cudaError_t sum_pairs(const PairSum& sum, uint64_t most, cudaStream_t stream) {
  const uint32_t blocks = (sum.stride + kBlockTargets - 1) / kBlockTargets;
  const uint64_t launches = uint64_t{sum.stride} * sum.stride / most + 1;
  const auto each = static_cast<uint32_t>((blocks + launches - 1) / launches);
  for (uint32_t first = 0; first < blocks; first += each) {
    sum_slice<<<dim3(std::min(each, blocks - first), sum.slices), kTile, 0, stream>>>(sum, first);
  }
  return cudaGetLastError();
}

}  // namespace throng::cuda
