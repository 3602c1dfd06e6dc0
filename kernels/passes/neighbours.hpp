// The neighbour visit, which hides the grid from the laws.
#pragma once

#include "kernels/sim_params.hpp"

namespace throng {

/// Threads in a block, for every pass on the GPU.
inline constexpr uint32_t kBlockSize = 128;

/// Candidates are tested this many at a time, so that their loads overlap. The position array has
/// room to be read that far past its end.
inline constexpr uint32_t kGroup = 4;

/// Indices that passed the distance test and wait for the costlier work. Testing first and working
/// afterwards keeps a warp's lanes together, and spares a CPU its mispredicted branches.
class Shortlist {
 public:
#ifdef __CUDA_ARCH__
  static constexpr uint32_t kSize = 28;
  THRONG_HD uint32_t& operator[](uint32_t place) {
    __shared__ uint32_t lists[kSize][kBlockSize];
    return lists[place][threadIdx.x];
  }
  THRONG_HD void offer(uint32_t& count, uint32_t index, bool wanted) {
    if (wanted) {
      (*this)[count++] = index;
    }
  }
#else
  static constexpr uint32_t kSize = 64;
  uint32_t& operator[](uint32_t place) { return list_[place]; }
  void offer(uint32_t& count, uint32_t index, bool wanted) {
    list_[count] = index;
    count += wanted ? 1 : 0;
  }

 private:
  std::array<uint32_t, kSize> list_;
#endif
};

/// Calls `visit(index, tag, offset)` for each particle within `range` of `point`, but for `skipped`.
/// The order is fixed by the order of storage.
template <Features Set, class Visit>
THRONG_HD void for_each_listed(const SimParams& sim, Vec<kDimsOf<Set>> point, float range, uint32_t skipped,
                               Visit&& visit) {
  constexpr int kDims = kDimsOf<Set>;
  constexpr bool kWraps = (Set & feature::kWrap) != 0;
  const Position* const positions = sim.now.position;
  const bool periodic = kWraps && (sim.features & feature::kWrap) != 0;
  const auto offset_to = [&](const Position& other) {
    const Vec<kDims> offset = vector_of<kDims>(other) - point;
    return periodic ? sim.edges.nearest_image(offset) : offset;
  };

  GridRuns<kDims, kWraps> runs(sim.grid, point, range);
  Shortlist shortlist;
  uint32_t next = 0;
  uint32_t end = 0;
  bool more = true;
  while (more) {
    uint32_t count = 0;
    const auto has_room = [&] { return count + kGroup <= Shortlist::kSize; };
    while (has_room() && (next < end || (more = runs.next(next, end)))) {
      THRONG_NO_UNROLL
      for (; next < end && has_room(); next += kGroup) {
        for (uint32_t k = 0; k < kGroup; ++k) {
          const bool near = length_squared(offset_to(positions[next + k])) < range * range;
          shortlist.offer(count, next + k, near & (next + k < end) & (next + k != skipped));
        }
      }
    }
    THRONG_NO_UNROLL
    for (uint32_t place = 0; place < count; ++place) {
      const uint32_t index = shortlist[place];
      const Position other = positions[index];
      visit(index, other.tag, offset_to(other));
    }
  }
}

/// The one test that every pair passes: the other lives, and no wall lies between.
template <Features Set>
THRONG_HD bool is_seen(Tag tag, Vec<kDimsOf<Set>> offset, const NearWalls& walls) {
  return !((Set & feature::kCombat) != 0 && tag.has(Tag::kDead)) &&
         !((Set & feature::kPlaces) != 0 && walls.hide(Vec2(offset)));
}

/// Calls `visit(index, tag, offset, distance²)` for those within `range` that are seen.
template <Features Set, class Visit>
THRONG_HD void for_each_near(const SimParams& sim, Vec<kDimsOf<Set>> point, float range, uint32_t skipped,
                             const NearWalls& walls, Visit&& visit) {
  for_each_listed<Set>(sim, point, range, skipped, [&](uint32_t index, Tag tag, Vec<kDimsOf<Set>> offset) {
    if (is_seen<Set>(tag, offset, walls)) {
      visit(index, tag, offset, length_squared(offset));
    }
  });
}

}  // namespace throng
