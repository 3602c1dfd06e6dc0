// The viewport as the tools see it: from the scenario's coordinates to the screen and back.
#pragma once

#include "ui/shell/workspace.hpp"
#include "ui/widgets/widgets.hpp"

namespace throng::ui {

struct Stage {
  Workspace& workspace;
  Lens lens;
  Vec2 corner;

  [[nodiscard]] bool is_flat() const { return workspace.settings().dims() == 2; }
  [[nodiscard]] double ground() const {
    return workspace.level() != nullptr ? workspace.level()->elevation : workspace.scenario().floor()->low.z;
  }
  [[nodiscard]] ImVec2 on_screen(glm::dvec3 point) const;
  /// From the world's centre, as passes take it.
  [[nodiscard]] Ray pointer_ray() const;
  /// Where the pointer meets the level plane at `height`, snapped to a round number.
  [[nodiscard]] std::optional<glm::dvec3> pointer_at_height(double height) const;
  /// Where the pointer meets the ground of the level at hand, which may be terrain. It is not snapped.
  [[nodiscard]] std::optional<glm::dvec3> pointer_on_ground() const;
  /// The point with the height of that ground.
  [[nodiscard]] glm::dvec3 on_ground(glm::dvec2 point) const;
  /// The point under the pointer that is level with `near` in a 2D world, and as far from the eye in a 3D one.
  [[nodiscard]] std::optional<glm::dvec3> pointer_beside(glm::dvec3 near) const;
  /// With as many coordinates as the world has, or three if it has a height.
  [[nodiscard]] Json point_json(glm::dvec3 point) const;
};

}  // namespace throng::ui
