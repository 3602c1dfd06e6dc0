// The sum over all pairs. Each vector lane is one target, so the vectors' width changes no result.
#include "kernels/backend/cpu/all_pairs.hpp"

#include <algorithm>
#include <array>

#include "kernels/backend/cpu/vectors.hpp"
#include "kernels/systems/long_range/unit_pull.hpp"

namespace throng::cpu {
namespace {

constexpr uint32_t kLanes = 16;

THRONG_VECTORISED void sum_group(const PairSum& sum, uint32_t first) {
  using Lanes = std::array<float, kLanes>;
  const uint32_t count = *sum.count;
  const uint32_t used = std::min(kLanes, count - first);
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
      for (uint32_t lane = 0; lane < kLanes; ++lane) {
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

void sum_pairs(const PairSum& sum, int threads) {
  constexpr uint32_t kWorthThreads = 256;
  const uint32_t count = *sum.count;
  if (count < kWorthThreads) {
    for (uint32_t first = 0; first < count; first += kLanes) {
      sum_group(sum, first);
    }
    return;
  }
#pragma omp parallel for num_threads(threads) schedule(static)
  for (uint32_t first = 0; first < count; first += kLanes) {
    sum_group(sum, first);
  }
}

}  // namespace throng::cpu
