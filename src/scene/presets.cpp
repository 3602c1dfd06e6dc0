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
    walk.speed = {1.12F, 1.92F, 1.52F, 0.2F};
    walk.caution = 1.4F;
    walk.jam_density = 6.5F;
    walk.confinement = 0.62F;
    walk.creep = 0.21F;
    walk.spacing = 2.45F;
    walk.wall_spacing = 1.6F;
    walk.avoidance = 2.8F;
    walk.oncoming = 0.7F;
    walk.sidestep = 1.6F;
    walk.lanes = 2.2F;
    walk.foresight = 3.5F;
    walk.relaxation = 0.32F;
    walk.patience = 400;
  }
}

}  // namespace throng
