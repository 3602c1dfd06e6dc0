// How finely a step must be cut to stay stable, and how fast anything may move.
#pragma once

#include "kernels/step/crowd_row.hpp"
#include "scenario/scenario.hpp"

namespace throng {

struct StepPlan {
  uint32_t substeps = 1;
  double substeps_needed = 1;
  std::vector<std::string> remedies;  ///< one for each cause that needs more than kMostSubsteps
  float expected_speed = 0;           ///< m/s; the most that launch, fall, fields or drive can give
  float burst_speed = 0;              ///< m/s; the most that overlap or pressure can release
};

inline constexpr uint32_t kMostSubsteps = 1000;
inline constexpr float kNoSpeedCap = 1e9F;  ///< m/s

/// `earlier_speed` is what was expected before edits, which particles in flight may still have.
/// `area_to_mass` is the most of any rigid body, in m²/kg.
StepPlan plan_step(const Scenario& scenario, const std::vector<CrowdRow>& rows,
                   const std::vector<PairOverride>& overrides, float earlier_speed, double area_to_mass);

}  // namespace throng
