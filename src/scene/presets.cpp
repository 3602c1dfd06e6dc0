// The walking presets. docs/walking.md says what each was fitted to.
#include "params/json.hpp"
#include "scene/crowd.hpp"

namespace throng {

void Crowd::prepare(const Json& json) {
  if (!json.contains("walk") || !json["walk"].value("enabled", true)) {
    return;
  }
  radius = Distribution::uniform(0.17F, 0.21F);
  contact.shear = 200;
  contact.friction = 0.3F;
  contact.grip = 0;
  if (json["walk"].value("preset", "") == "measured") {
    walk.speed = {1.15F, 1.95F, 1.55F, 0.2F};
    walk.caution = 1.23F;
    walk.jam_density = 7.7F;
    walk.confinement = 0.64F;
    walk.creep = 0.24F;
    walk.spacing = 2.0F;
    walk.wall_spacing = 1.15F;
    walk.avoidance = 2.2F;
    walk.oncoming = 0.74F;
    walk.sidestep = 3.3F;
    walk.lanes = 2.7F;
    walk.relaxation = 0.315F;
    walk.patience = 520;
  }
}

}  // namespace throng
