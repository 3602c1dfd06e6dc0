// Keeps particles in their true places when the decks are laid out anew, by an edit or by a later release.
#pragma once

#include <vector>

#include "compile/compiled_scene.hpp"
#include "runtime/host_particles.hpp"

namespace throng {

/// Where one deck lies in the atlas. Snapshots hold these.
struct DeckPlace {
  uint64_t name;  ///< a hash of it, and of the flight's number
  Extent box;     ///< in true coordinates
  glm::dvec2 shift;

  bool operator==(const DeckPlace&) const = default;
};

/// Empty without a building.
std::vector<DeckPlace> places_of_decks(const Building* building);

/// Each earlier deck's new index, or kNone. A new name in an old name's place is a renaming.
std::vector<uint32_t> match_decks(const std::vector<DeckPlace>& earlier, const std::vector<DeckPlace>& later);

/// Moves the particles from the earlier layout to the scene's. A single floor stands for the lowest level.
/// Throws InputError if anyone stands on a deck that is gone.
void relocate(HostParticles& particles, const std::vector<DeckPlace>& earlier, const CompiledScene& scene);

}  // namespace throng
