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
    walk.speed = {1.16F, 1.96F, 1.56F, 0.2F};
    walk.caution = 1.19F;
    walk.jam_density = 7.7F;
    walk.confinement = 0.7F;
    walk.creep = 0.22F;
    walk.spacing = 1.9F;
    walk.wall_spacing = 1.2F;
    walk.avoidance = 2.0F;
    walk.oncoming = 0.68F;
    walk.sidestep = 2.9F;
    walk.lanes = 3.0F;
    walk.relaxation = 0.32F;
    walk.patience = 480;
  }
}

}  // namespace throng
