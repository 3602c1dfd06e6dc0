// Lays the scenario's lines and areas over measured trajectories.
#pragma once

#include "runtime/summary.hpp"

namespace throng {

struct CompiledScene;

/// For the whole of each recording.
std::vector<RecordingFigures> measure_recordings(const CompiledScene& scene);

}  // namespace throng
