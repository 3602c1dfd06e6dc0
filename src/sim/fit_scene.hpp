// Sizes the default scene to the back end at hand.
#pragma once

#include "scenario/scenario.hpp"
#include "sim/choose_backend.hpp"

namespace throng {

/// The scene with its ground and its counts grown or shrunk, so that it plays in real time with room to spare
/// and has at most `most` particles. It must be an open field with crowds spawned in shapes.
Scenario fit_scene(const Scenario& scenario, const BackendChoice& backend, uint64_t most);

}  // namespace throng
