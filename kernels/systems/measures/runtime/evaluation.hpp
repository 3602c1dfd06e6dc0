// Flow, density and speed, from the history of the tallies.
#pragma once

#include "runtime/measure_figures.hpp"

namespace throng {

struct CompiledScene;
struct TallyHistory;

/// `sample_steps` is the number of steps between two samples of the areas.
Measures evaluate_measures(const CompiledScene& scene, const TallyHistory& history, uint64_t step,
                           uint64_t sample_steps);

}  // namespace throng
