// How finely a step must be cut to stay stable, and how fast anything may move.
#pragma once

#include "kernels/passes/tables.hpp"
#include "scene/scenario.hpp"

namespace throng {

struct Pace {
  uint32_t substeps = 1;
  double substeps_needed = 1;
  float expected_speed = 0;  ///< m/s; the most that launch, fall or drive can give
  float burst_speed = 0;     ///< m/s; the most that overlap or pressure can release
};

inline constexpr uint32_t kMostSubsteps = 1000;
inline constexpr float kNoSpeedCap = 1e9F;  ///< m/s

Pace work_out_pace(const Scenario& scenario, const std::vector<CrowdRow>& rows,
                   const std::vector<PairOverride>& overrides);

}  // namespace throng
