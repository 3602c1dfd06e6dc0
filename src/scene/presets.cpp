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
    walk.speed = {1.1F, 1.9F, 1.5F, 0.2F};
  }
}

}  // namespace throng
