// The neighbour visit, which hides the grid from the laws.
#pragma once

#include "kernels/sim_params.hpp"

namespace throng {

/// Threads in a block, for every pass on the GPU.
inline constexpr uint32_t kBlockSize = 128;

/// Indices that passed the distance test and wait for the costlier work. Testing first and working
/// afterwards keeps a warp's lanes together, and spares a CPU its mispredicted branches.
class Shortlist {
 public:
#ifdef __CUDA_ARCH__
  static constexpr uint32_t kSize = 16;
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

/// Calls `visit(index, tag, offset, distance²)` for each living particle within `range` of `point`
/// and in sight of it, but for `skipped`. The order is fixed by the order of storage.
template <Features Set, class Visit>
THRONG_HD void for_each_near(const SimParams& sim, Vec<kDimsOf<Set>> point, float range, uint32_t skipped,
                             const NearWalls& walls, Visit&& visit) {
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
    while (count < Shortlist::kSize && (next < end || (more = runs.next(next, end)))) {
      for (const uint32_t stop = glm::min(end, next + Shortlist::kSize - count); next < stop; ++next) {
        shortlist.offer(count, next,
                        (length_squared(offset_to(positions[next])) < range * range) & (next != skipped));
      }
    }
    for (uint32_t place = 0; place < count; ++place) {
      const uint32_t index = shortlist[place];
      const Position other = positions[index];
      const Vec<kDims> offset = offset_to(other);
      if (!other.tag.has(Tag::kDead) && !((Set & feature::kPlaces) != 0 && walls.hide(Vec2(offset)))) {
        visit(index, other.tag, offset, length_squared(offset));
      }
    }
  }
}

}  // namespace throng
