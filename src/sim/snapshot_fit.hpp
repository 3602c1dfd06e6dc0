// Whether a snapshot's state fits the scene that its scenario compiles to.
#pragma once

#include <vector>

#include "sim/snapshot.hpp"

namespace throng {

struct CompiledScene;

/// Throws an InputError that gives the cause if it does not fit.
void check_that_it_fits(const Snapshot& snapshot, const CompiledScene& scene);

/// The cells of a snapshot that was taken between two sorts. It is empty if there are none that fit the scene.
std::vector<uint32_t> saved_cells(const Snapshot& snapshot, const CompiledScene& scene);

/// Likewise its anchors, in a scene whose NearLists have this leeway.
std::vector<Position> saved_anchors(const Snapshot& snapshot, const CompiledScene& scene, float leeway);

/// For a snapshot from a release that laid the decks out in another way. Its maps start again.
Snapshot laid_out_anew(Snapshot snapshot, const CompiledScene& scene);

}  // namespace throng
