// The sum over all pairs, with each pair worked out once for both its members.
//
// The sources lie in a ring of tiles. A block meets one tile with the tile `shift` places on, so the shifts up
// to half the ring cover all pairs. Each shift of a launch has two rows of sums to itself, one for the pulls
// and one for the reactions: no two blocks write one place, and the order of all additions is fixed.
#include <algorithm>

#include "kernels/backend/cuda/all_pairs.hpp"
#include "kernels/systems/long_range/unit_pull.hpp"

namespace throng::cuda {
namespace {

constexpr uint32_t kTile = PairSum::kTile;
constexpr uint32_t kLanes = 32;
constexpr uint32_t kTargets = 4;  ///< in each thread's registers, so that one read of a source serves them all
constexpr uint32_t kThreads = kTile / kTargets;

/// Meets a warp's targets with 32 sources, and returns the reaction on the source at this lane's place. The
/// lanes take the sources in rotation, and hand the reactions on with them.
__device__ Vec3 meet_sources(const PointSource* sources, float softening_squared, const PointSource* targets,
                             Vec3* pulls) {
  Vec3 reaction(0.0F);
#pragma unroll 8
  for (uint32_t turn = 0; turn < kLanes; ++turn) {
    const PointSource source = sources[(threadIdx.x + turn) % kLanes];
    for (uint32_t k = 0; k < kTargets; ++k) {
      const UnitPull pull = UnitPull::of(source, softening_squared, targets[k]);
      pull.add(source.strength, pulls[k].x, pulls[k].y, pulls[k].z);
      pull.add(-targets[k].strength, reaction.x, reaction.y, reaction.z);
    }
    const auto hand_on = [](float part) { return __shfl_sync(~0U, part, (threadIdx.x + 1) % kLanes); };
    reaction = {hand_on(reaction.x), hand_on(reaction.y), hand_on(reaction.z)};
  }
  return reaction;
}

__global__ void __launch_bounds__(kThreads) meet_tiles(PairSum sum, uint32_t first_tile, uint32_t first_shift) {
  __shared__ PointSource sources[kTile];
  __shared__ Vec3 reactions[kThreads / kLanes][kTile];
  const uint32_t count = *sum.count;
  const uint32_t tiles = (count + kTile - 1) / kTile;
  const uint32_t own = first_tile + blockIdx.x;
  const uint32_t shift = first_shift + blockIdx.y;
  const bool meets = 2 * shift < tiles || (2 * shift == tiles && own < shift);
  // The first launch fills all rows, if only with zeros; the later ones add to them.
  if (own >= tiles || (!meets && first_shift > 0)) {
    return;
  }
  const uint32_t other = (own + shift) % tiles;

  const auto source_at = [&](uint32_t index) { return index < count ? sum.sources[index] : PointSource{}; };
  PointSource targets[kTargets];
  Vec3 pulls[kTargets];
  for (uint32_t k = 0; k < kTargets; ++k) {
    const uint32_t place = k * kThreads + threadIdx.x;
    targets[k] = source_at(own * kTile + place);
    pulls[k] = Vec3(0.0F);
    sources[place] = source_at(other * kTile + place);
  }
  __syncthreads();
  const uint32_t met = meets ? min(kTile, count - other * kTile) : 0;
  for (uint32_t first = 0; first < met; first += kLanes) {
    reactions[threadIdx.x / kLanes][first + threadIdx.x % kLanes] =
        meet_sources(sources + first, sum.softening_squared, targets, pulls);
  }
  __syncthreads();

  const auto add_to = [&](uint32_t row, uint32_t index, Vec3 part) {
    if (index < count) {
      PointSource& total = sum.sums[size_t{row} * sum.stride + index];
      part += first_shift > 0 ? vector_of<3>(total) : Vec3(0.0F);
      total = {part.x, part.y, part.z, 0};
    }
  };
  for (uint32_t k = 0; k < kTargets; ++k) {
    const uint32_t place = k * kThreads + threadIdx.x;
    Vec3 reaction(0.0F);
    if (shift > 0 && place < met) {  // within one tile, the pulls hold both halves of each pair
      for (const auto& of_warp : reactions) {
        reaction += of_warp[place];
      }
    }
    add_to(2 * blockIdx.y, own * kTile + place, pulls[k]);
    add_to(2 * blockIdx.y + 1, other * kTile + place, reaction);
  }
}

}  // namespace

cudaError_t sum_pairs(const PairSum& sum, uint64_t most, cudaStream_t stream) {
  const uint32_t tiles = (sum.stride + kTile - 1) / kTile;
  const uint32_t shifts = sum.rows / 2;
  const auto each = static_cast<uint32_t>(most / (uint64_t{sum.rows} * kTile * kTile) + 1);
  for (uint32_t first_shift = 0; 2 * first_shift <= tiles; first_shift += shifts) {
    for (uint32_t first = 0; first < tiles; first += each) {
      meet_tiles<<<dim3(std::min(each, tiles - first), shifts), kThreads, 0, stream>>>(sum, first, first_shift);
    }
  }
  return cudaGetLastError();
}

}  // namespace throng::cuda
