// Lays the scenario's lines and areas over measured trajectories.
#pragma once

#include "sim/summary.hpp"

namespace throng {

struct Tables;

/// For the whole of each recording. `survey_steps` is the number of steps between two samples.
std::vector<RecordingFigures> measure_recordings(const Tables& tables, uint64_t survey_steps);

}  // namespace throng
