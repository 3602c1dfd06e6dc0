// Counts and centroids of each crowd, summed as integers so that they repeat.
//
// Along a periodic axis a crowd may stand across the seam. There a first pass takes positions as angles, whose
// mean shows where the crowd is, and the census sums each particle's image that is nearest to that.
#pragma once

#include <numbers>

#include "kernels/neighbours/key_filter.hpp"
#include "kernels/step/sim_params.hpp"
#include "kernels/systems/walking/goals.hpp"

namespace throng {

inline constexpr float kFullTurn = 2 * std::numbers::pi_v<float>;
inline constexpr float kPhaseUnits = 0x1p20F;

/// The centre of `count` particles, in the world.
template <class Real>
THRONG_HD glm::vec<3, Real> centre_of(const SimParams& sim, const Centroid& centroid, uint32_t count) {
  using Vector = glm::vec<3, Real>;
  const Vector mean = Vector(centroid.sum) * (static_cast<Real>(sim.census_unit) / static_cast<Real>(count));
  return mean - Vector(sim.edges.period) *
                    glm::floor((mean - Vector(sim.edges.low)) * Vector(sim.edges.inverse_period));
}

/// The members of a census's chunk lie this far apart, so that a warp reads neighbouring particles.
inline constexpr uint32_t kCensusStride = 32;
inline constexpr uint32_t kCensusChunk = 6;
constexpr uint32_t census_chunks(uint32_t particles) {
  return (particles + kCensusStride * kCensusChunk - 1) / (kCensusStride * kCensusChunk) * kCensusStride;
}

/// The least of a warp's values. On a CPU, each thread is alone.
THRONG_HD uint32_t least_in_warp(uint32_t value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_min_sync(~0U, value);
#else
  return value;
#endif
}

/// Calls `visit(crowd, first, members)` for each crowd in a warp's chunks, with one bit for each particle from
/// `first`. All of the warp's lanes make each call together, some with no members.
template <class Visit>
THRONG_HD void for_each_crowd_in(const SimParams& sim, uint32_t chunk, Visit&& visit) {
  const uint32_t first = chunk / kCensusStride * kCensusStride * kCensusChunk + chunk % kCensusStride;
  const uint32_t size =
      first < sim.clock->count ? glm::min(kCensusChunk, (sim.clock->count - first - 1) / kCensusStride + 1) : 0;
  uint32_t crowds[kCensusChunk];  // NOLINT(modernize-avoid-c-arrays): std::array is not device code
  uint32_t next = kNone;
  for (uint32_t k = 0; k < kCensusChunk; ++k) {
    crowds[k] = k < size ? sim.now.position[first + k * kCensusStride].tag.crowd() : kNone;
    next = glm::min(next, crowds[k]);
  }
  for (uint32_t crowd = least_in_warp(next); crowd != kNone; crowd = least_in_warp(next)) {
    uint32_t members = 0;
    next = kNone;
    for (uint32_t k = 0; k < kCensusChunk; ++k) {
      members |= crowds[k] == crowd ? 1U << k : 0;
      next = crowds[k] > crowd ? glm::min(next, crowds[k]) : next;
    }
    visit(crowd, first, members);
  }
}

THRONG_HD void add_together(glm::vec<3, int64_t>& total, glm::vec<3, int64_t> part) {
  for (int axis = 0; axis < 3; ++axis) {
    atomic_add_together(total[axis], part[axis]);
  }
}

/// Runs over chunks before the census of a periodic world, after the table has been cleared.
struct SumPhases {
  static constexpr const char* kLabel = "census";
  static constexpr uint32_t kGrain = 128;

  THRONG_HD void operator()(const SimParams& sim, uint32_t chunk) const {
    for_each_crowd_in(sim, chunk, [&](uint32_t crowd, uint32_t first, uint32_t members) {
      add(sim, first, members, Tag::kDead, sim.census[crowd].of_alive);
      add(sim, first, members, Tag::kDead | Tag::kFleeing, sim.census[crowd].of_unbroken);
    });
  }

 private:
  THRONG_HD static void add(const SimParams& sim, uint32_t first, uint32_t members, uint32_t excluded,
                            Centroid& total) {
    Centroid part{};
    for (; members != 0; members &= members - 1) {
      const Position position = sim.now.position[first + kCensusStride * lowest_bit(members)];
      const Vec3 angle = kFullTurn * sim.place_of(position) * sim.edges.inverse_period;
      for (int axis = 0; axis < 3 && !position.tag.has(excluded); ++axis) {
        part.cosines[axis] += static_cast<int64_t>(kPhaseUnits * std::cos(angle[axis]));
        part.sines[axis] += static_cast<int64_t>(kPhaseUnits * std::sin(angle[axis]));
      }
    }
    add_together(total.cosines, part.cosines);
    add_together(total.sines, part.sines);
  }
};

/// For a sum that all lanes of a warp add to at once. `value` is within ±2⁴⁴.
template <class Integer>
THRONG_HD void add_as_warp(Integer& sum, Integer value) {
#if __CUDA_ARCH__ >= 800
  if constexpr (sizeof value == sizeof(uint32_t)) {
    value = __reduce_add_sync(~0U, value);
  } else {
    value = int64_t{__reduce_add_sync(~0U, static_cast<int>(value >> 20))} * (1 << 20) +
            __reduce_add_sync(~0U, static_cast<int>(value & 0xFFFFF));
  }
  value = threadIdx.x % 32 == 0 ? value : 0;
#endif
  if (value != 0) {
    atomic_add(sum, value);
  }
}

/// Runs over chunks, after the table has been cleared.
struct TakeCensus {
  static constexpr const char* kLabel = "census";
  static constexpr int kBlocks = 8;
  static constexpr uint32_t kGrain = 128;

  THRONG_HD void operator()(const SimParams& sim, uint32_t chunk) const {
    for_each_crowd_in(sim, chunk, [&](uint32_t crowd, uint32_t first, uint32_t members) {
      Census sum{};
      const bool is_plain = !sim.edges.is_periodic() && !sim.has_levels() && sim.now.walker == nullptr;
      for (; members != 0; members &= members - 1) {
        if (is_plain) {
          count<true>(sim, first + kCensusStride * lowest_bit(members), sum);
        } else {
          count<false>(sim, first + kCensusStride * lowest_bit(members), sum);
        }
      }
      add(sim, sum, sim.census[crowd]);
    });
  }

 private:
  /// Of the point's image nearest to the others. A crowd that is spread all round has no side, and none is
  /// chosen.
  THRONG_HD static glm::vec<3, int64_t> units_of(const SimParams& sim, Vec3 point, const Centroid& others,
                                                 uint32_t crowd) {
    for (int axis = 0; axis < 3 && sim.edges.is_periodic(); ++axis) {
      const Vec2 phase = Vec2(others.cosines[axis], others.sines[axis]) / kPhaseUnits;
      const Ledger& ledger = sim.ledgers[crowd];
      if (length_squared(phase) > square(0.02F * static_cast<float>(ledger.present()))) {
        const float turns =
            point[axis] * sim.edges.inverse_period[axis] - std::atan2(phase.y, phase.x) / kFullTurn;
        point[axis] -= sim.edges.period[axis] * std::floor(turns + 0.5F);
      }
    }
    return in_units(sim, point);
  }

  /// It saturates far outside the world, where a particle may be before its first step.
  THRONG_HD static glm::vec<3, int64_t> in_units(const SimParams& sim, Vec3 point) {
    const auto whole = [&](float metres) {
      return static_cast<int64_t>(bounded(metres / sim.census_unit, -0x1p40F, 0x1p40F));
    };
    return {whole(point.x), whole(point.y), whole(point.z)};
  }

  /// `Plain` is for a scene without periodic edges, levels or walkers.
  template <bool Plain>
  THRONG_HD static void count(const SimParams& sim, uint32_t index, Census& sum) {
    const Position position = sim.now.position[index];
    if (position.tag.has(Tag::kDead)) {
      sum.dead += position.tag.has_left() ? 0 : 1;
      return;
    }
    const uint32_t crowd = position.tag.crowd();
    const Vec3 point = sim.place_of(position);
    ++sum.alive;
    const glm::vec<3, int64_t> units =
        Plain ? in_units(sim, point) : units_of(sim, point, sim.census[crowd].of_alive, crowd);
    sum.of_alive.sum += units;
    if (position.tag.has(Tag::kFleeing)) {
      ++sum.fleeing;
    } else {
      sum.of_unbroken.sum += !Plain && sim.edges.is_periodic()
                                 ? units_of(sim, point, sim.census[crowd].of_unbroken, crowd)
                                 : units;
    }
    if (!Plain && sim.now.walker != nullptr) {
      sum.stuck += status_of(sim, index, position, sim.now.walker[index]).is_stuck ? 1 : 0;
    }
  }

  THRONG_HD static void add(const SimParams& sim, const Census& part, Census& total) {
    add_as_warp(total.alive, part.alive);
    add_as_warp(total.dead, part.dead);
    add_as_warp(total.fleeing, part.fleeing);
    add_as_warp(total.stuck, part.stuck);
    for (int axis = 0; axis < 3; ++axis) {
      if (axis < 2 || (sim.features & (feature::k3D | feature::kLevels)) != 0) {
        add_as_warp(total.of_alive.sum[axis], part.of_alive.sum[axis]);
        add_as_warp(total.of_unbroken.sum[axis], part.of_unbroken.sum[axis]);
      }
    }
  }
};

}  // namespace throng
