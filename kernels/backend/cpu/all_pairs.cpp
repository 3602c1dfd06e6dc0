// The sum over all pairs. Each vector lane is one target, so the vectors' width changes no result.
#include "kernels/backend/cpu/all_pairs.hpp"

#include <algorithm>
#include <array>

#include "kernels/backend/cpu/vectors.hpp"
#include "kernels/systems/long_range/unit_pull.hpp"

namespace throng::cpu {
namespace {

THRONG_VECTORISED void sum_group(const PairSum& sum, uint32_t first) {
  using Lanes = std::array<float, kTargetsPerGroup>;
  const uint32_t count = *sum.count;
  const uint32_t used = std::min(kTargetsPerGroup, count - first);
  std::array<Lanes, 3> at{};
  for (uint32_t lane = 0; lane < used; ++lane) {
    at[0][lane] = sum.sources[first + lane].x;
    at[1][lane] = sum.sources[first + lane].y;
    at[2][lane] = sum.sources[first + lane].z;
  }
  const uint32_t length = (count + sum.rows - 1) / sum.rows;
  for (uint32_t row = 0; row < sum.rows; ++row) {
    std::array<Lanes, 3> pull{};
    for (uint32_t other = row * length; other < std::min((row + 1) * length, count); ++other) {
      const PointSource source = sum.sources[other];
      for (uint32_t lane = 0; lane < kTargetsPerGroup; ++lane) {
        UnitPull::of(source, sum.softening_squared, {at[0][lane], at[1][lane], at[2][lane], 0})
            .add(source.strength, pull[0][lane], pull[1][lane], pull[2][lane]);
      }
    }
    for (uint32_t lane = 0; lane < used; ++lane) {
      sum.sums[size_t{row} * sum.stride + first + lane] = {pull[0][lane], pull[1][lane], pull[2][lane], 0};
    }
  }
}

}  // namespace

void sum_pairs(const PairSum& sum, uint32_t first_group, uint32_t end_group) {
  for (uint32_t group = first_group; group < end_group; ++group) {
    sum_group(sum, group * kTargetsPerGroup);
  }
}

}  // namespace throng::cpu
