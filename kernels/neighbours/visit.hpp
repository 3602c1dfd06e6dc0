// The neighbour visit, which hides the grid from the laws.
#pragma once

#include <array>

#include "kernels/neighbours/key_filter.hpp"
#include "kernels/step/sim_params.hpp"

namespace throng {

#ifndef THRONG_BLOCK_SIZE
#define THRONG_BLOCK_SIZE 128
#endif
/// Threads in a block, for the kernels of the file that includes this one.
constexpr uint32_t kBlockSize = THRONG_BLOCK_SIZE;

/// Those of up to 32 particles in a row that may be near.
struct alignas(8) Candidates {
  uint32_t first;
  uint32_t bits;
};

/// What has passed the key filter and waits for the costlier work. Filtering first and working afterwards keeps
/// a warp's lanes together, and spares a CPU its mispredicted branches.
template <uint32_t Size>
class Shortlist {
 public:
#ifdef __CUDA_ARCH__
  static constexpr uint32_t kStride = kBlockSize;
  THRONG_HD Candidates* begin() {
    __shared__ Candidates lists[Size * kStride];
    return lists + threadIdx.x;
  }
#else
  static constexpr uint32_t kStride = 1;
  Candidates* begin() { return list_.data(); }

 private:
  std::array<Candidates, Size> list_;
#endif
};

/// Room for the usual runs and no more: on the GPU, what the list takes is lost to the first-level cache. A
/// kernel of many passes has larger blocks, and room for one list, which they share.
template <Features Set>
constexpr uint32_t kShortlistSize = kBlockSize > 128
                                        ? 9
                                        : (kDimsOf<Set> == 2 ? 4 : ((Set & feature::kFluid) != 0 ? 11 : 9));

/// m; between two sorts, the cells and the keys tell only where the particles were.
template <Features Set>
THRONG_HD float drift_of(const SimParams& sim) {
  return (Set & (feature::kWalk | feature::kListing)) == feature::kWalk || Set == feature::kAll3D
             ? sim.clock->drift
             : 0.0F;
}

/// Calls `visit(index, tag, offset, range)` for each that waits in a Shortlist, from `first` up to `last`.
template <uint32_t Together, uint32_t Stride, class OffsetTo, class Visit>
THRONG_HD void visit_shortlist(const Candidates* first, const Candidates* last, const Position* positions,
                               OffsetTo&& offset_to, float range, Visit&& visit) {
  Candidates left{};
  const Candidates* waiting = first;
  const auto any_waiting = [&] { return left.bits != 0 || waiting != last; };
  const auto take = [&] {
    if (left.bits == 0) {
      left = *waiting;
      waiting += Stride;
    }
    const uint32_t index = left.first + lowest_bit(left.bits);
    left.bits &= left.bits - 1;
    return index;
  };
  THRONG_NO_UNROLL
  while (any_waiting()) {
    uint32_t indices[Together];  // NOLINT(modernize-avoid-c-arrays): std::array is not device code
    THRONG_UNROLL
    for (uint32_t k = 0; k < Together; ++k) {
      indices[k] = k == 0 || any_waiting() ? take() : indices[0];
    }
    Position others[Together];  // NOLINT(modernize-avoid-c-arrays)
    THRONG_UNROLL
    for (uint32_t k = 0; k < Together; ++k) {
      others[k] = positions[indices[k]];
    }
    THRONG_UNROLL
    for (uint32_t k = 0; k < Together; ++k) {
      // One that only makes up the number is put out of range. A branch would part the loads.
      auto offset = offset_to(others[k]);
      offset.x = k > 0 && indices[k] == indices[0] ? 1e6F : offset.x;
      visit(indices[k], others[k].tag, offset, range);
    }
  }
}

template <Features Set, uint32_t Together, class Visit>
THRONG_HD void for_each_on_level(const SimParams& sim, const Lattice& level, Vec<kDimsOf<Set>> point,
                                 float range, uint32_t skipped, Visit&& visit, RowShare share) {
  constexpr int kDims = kDimsOf<Set>;
  constexpr bool kWraps = (Set & feature::kWrap) != 0;
  const Position* const positions = sim.now.position;
  const bool periodic = kWraps && (sim.features & feature::kWrap) != 0;
  const auto offset_to = [&](const Position& other) {
    const Vec<kDims> offset = vector_of<kDims>(other) - point;
    return periodic ? sim.edges.nearest_image(offset) : offset;
  };
  const uint32_t key = level.key_at(point);
  const float key_range = range * level.keys_per_metre + level.key_slack;
  const auto by_keys =
      [&, keys = sim.grid.keys, squared = static_cast<int>(square(lesser(key_range, kWidestKeyRange)))](
          uint32_t first, uint32_t count) { return filter_keys(keys + first, count, key, squared); };
  const auto by_positions = [&](uint32_t first, uint32_t count) {
    uint32_t bits = 0;
    THRONG_NO_UNROLL
    for (uint32_t group = 0; group < count; group += 4) {
      for (uint32_t k = 0; k < 4; ++k) {
        bits |= (length_squared(offset_to((positions + first + group)[k])) < range * range ? 1U << k : 0U)
                << group;
      }
    }
    return bits;
  };

  const float drift = drift_of<Set>(sim);
  GridRuns<kDims, kWraps> runs(level, sim.grid.starts, point, range + drift);
  if (!runs.take(share)) {
    return;
  }
  constexpr uint32_t kListed = kShortlistSize<Set>;
  constexpr uint32_t kStride = Shortlist<kListed>::kStride;
  Shortlist<kListed> shortlist;
  uint32_t next = 0;
  uint32_t end = 0;
  do {
    Candidates* const first = shortlist.begin();
    Candidates* last = first;
    const auto fill = [&](const auto& filter) {
      THRONG_NO_UNROLL
      do {
        if (next == end) {
          runs.next(next, end);
        }
        const uint32_t count = glm::min(end - next, 32U);
        const uint32_t bits = filter(next, count) & bits_below(count) & ~bit_or_none(skipped - next);
        *last = {next, bits};
        last += bits != 0 ? kStride : 0;
        next += count;
      } while ((next != end || runs.any_left()) && last != first + kListed * kStride);
    };
    if (key_range < kWidestKeyRange && drift == 0) {
      fill(by_keys);
    } else {
      fill(by_positions);
    }

    visit_shortlist<Together, kStride>(first, last, positions, offset_to, range, visit);
  } while (next != end || runs.any_left());
}

/// Calls `visit(index, tag, offset, range)` for each particle within range of `point`, but for `skipped`, and
/// for a few just beyond. `ranges` are those on the fine and the coarse level. The order is fixed by the order
/// of the decks, and then of storage. Only a `Set` with kWrap can take a share. So many `Together` are loaded
/// at once, and some are then visited again, far out of range.
template <Features Set, uint32_t Together = 1, class Visit>
THRONG_HD void for_each_listed(const SimParams& sim, Vec<kDimsOf<Set>> point, Vec2 ranges, uint32_t skipped,
                               Visit&& visit, RowShare share = {}) {
  if ((Set & feature::kStanding) != 0 && (sim.features & feature::kStanding) != 0) {
    ranges = kDimsOf<Set> == 2 ? Vec2(0, ranges.y) : Vec2(ranges.x, 0);
  }
  const auto search = [&](Vec<kDimsOf<Set>> around, auto&& found) {
    THRONG_NO_UNROLL
    for (uint32_t level = 0; level < sim.grid.level_count; ++level) {
      if (const float range = level == 0 ? ranges.x : ranges.y; range > 0) {
        for_each_on_level<Set, Together>(sim, sim.grid.levels[level], around, range, skipped, found, share);
      }
    }
  };
  if constexpr ((Set & feature::kLevels) != 0) {
    DecksInSight decks(sim.atlas, point, greater(ranges.x, ranges.y) + drift_of<Set>(sim));
    THRONG_NO_UNROLL
    do {
      const Vec2 there = point + decks.shift();
      search(there, [&](uint32_t index, Tag tag, Vec2 offset, float range) {
        if (decks.admits(there + offset)) {
          visit(index, tag, offset, range);
        }
      });
    } while (decks.next());
  } else {
    search(point, visit);
  }
}

/// What someone with a void contact list does: calls `visit(index, position)` for each of `positions` within
/// `range` of the point, in the order of storage. The grid is one that has lists: plain, and of one level.
template <class Visit>
THRONG_HD void for_each_on_stale_deck(const SimParams& sim, const Position* positions, Vec2 point, float range,
                                      float drift, Visit&& visit) {
  GridRuns<2, false> runs(sim.grid.levels[0], sim.grid.starts, point, range + drift);
  uint32_t index = 0;
  uint32_t end = 0;
  THRONG_NO_UNROLL
  while (index != end || runs.any_left()) {
    if (index == end) {
      runs.next(index, end);
      continue;
    }
    // With a margin, so that rounding loses nobody whom a law would count.
    constexpr uint32_t kTogether = 4;  // whose loads overlap
    uint32_t bits = 0;
    THRONG_UNROLL
    for (uint32_t k = 0; k < kTogether; ++k) {
      bits |=
          length_squared(vector_of<2>((positions + index)[k]) - point) < 1.01F * square(range) ? 1U << k : 0;
    }
    const uint32_t count = glm::min(end - index, kTogether);
    THRONG_NO_UNROLL
    for (bits &= bits_below(count); bits != 0; bits &= bits - 1) {
      const uint32_t other = index + lowest_bit(bits);
      visit(other, positions[other]);
    }
    index += count;
  }
}

/// The same on each deck in sight.
template <Features Set, class Visit>
THRONG_HD void for_each_in_stale_grid(const SimParams& sim, const Position* positions, Vec2 point, float range,
                                      float drift, Visit&& visit) {
  if constexpr ((Set & feature::kLevels) != 0) {
    DecksInSight decks(sim.atlas, point, range + drift);
    THRONG_NO_UNROLL
    do {
      for_each_on_stale_deck(sim, positions, point + decks.shift(), range, drift,
                             [&](uint32_t index, Position other) {
                               if (decks.admits(vector_of<2>(other))) {
                                 visit(index, other);
                               }
                             });
    } while (decks.next());
  } else {
    for_each_on_stale_deck(sim, positions, point, range, drift, visit);
  }
}

/// Whether the other lives and has not left, and no wall lies between.
template <Features Set>
THRONG_HD bool is_seen(Tag tag, Vec<kDimsOf<Set>> offset, const NearWalls& walls) {
  return !((Set & feature::kCombat) != 0 && tag.has(Tag::kDead)) &&
         !((Set & feature::kPlaces) != 0 && walls.hide(Vec2(offset)));
}

/// Calls `visit(index, tag, offset, distance²)` for those within `range` that are seen. With `ToTouch`, the
/// range is one that allows for SimParams::largest_radius, and grows for the large bodies on the coarse level.
template <Features Set, bool ToTouch = false, uint32_t Together = 1, class Visit>
THRONG_HD void for_each_near(const SimParams& sim, Vec<kDimsOf<Set>> point, float range, uint32_t skipped,
                             const NearWalls& walls, Visit&& visit) {
  for_each_listed<Set, Together>(sim, point, {range, range + (ToTouch ? sim.grid.extra_radius : 0)}, skipped,
                                 [&](uint32_t index, Tag tag, Vec<kDimsOf<Set>> offset, float within) {
                                   if (const float squared = length_squared(offset);
                                       squared < within * within && is_seen<Set>(tag, offset, walls)) {
                                     visit(index, tag, offset, squared);
                                   }
                                 });
}

}  // namespace throng
