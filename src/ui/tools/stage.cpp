#include "ui/tools/stage.hpp"

namespace throng::ui {

ImVec2 Stage::on_screen(glm::dvec3 point) const {
  return im(corner + lens.pixel_of(point - workspace.scene().invariants.origin).value_or(Vec2(-1e6F)));
}

Ray Stage::pointer_ray() const {
  const auto [eye, direction] = lens.ray_through(vec(ImGui::GetMousePos()) - corner);
  return {eye, direction, em(0.7F) * lens.pixel, lens.storeys};
}

std::optional<glm::dvec3> Stage::pointer_at_height(double height) const {
  const glm::dvec3 origin = workspace.scene().invariants.origin;
  const std::optional<Vec3> hit =
      lens.point_at(vec(ImGui::GetMousePos()) - corner, static_cast<float>(height - origin.z));
  const double snap = tidy(round_down_nicely(em(0.9F) * lens.metres_per_pixel()), 1);
  return hit ? std::optional(
                   glm::dvec3(glm::round((glm::dvec2(*hit) + glm::dvec2(origin)) / snap) * snap, height))
             : std::nullopt;
}

glm::dvec3 Stage::on_ground(glm::dvec2 point) const {
  return workspace.scenario().place_of({{point, 0}, 2},
                                       workspace.level() != nullptr ? workspace.level()->name : "");
}

std::optional<glm::dvec3> Stage::pointer_on_ground() const {
  constexpr int kLayers = 100;
  const glm::dvec3 origin = workspace.scene().invariants.origin;
  const auto [low, high] = workspace.scenario().relief() ? workspace.scene().bounds()
                                                         : std::pair(Vec3(static_cast<float>(ground())),
                                                                     Vec3(static_cast<float>(ground())));
  // From the highest ground down, until the ray is below the ground.
  for (int layer = 0; layer <= kLayers; ++layer) {
    const float height = glm::mix(high.z, low.z, static_cast<float>(layer) / kLayers);
    if (const std::optional<Vec3> hit = lens.point_at(vec(ImGui::GetMousePos()) - corner, height)) {
      if (const glm::dvec3 point = on_ground(glm::dvec2(*hit) + glm::dvec2(origin));
          point.z >= height || layer == kLayers) {
        return point;
      }
    }
  }
  return std::nullopt;
}

std::optional<glm::dvec3> Stage::pointer_beside(glm::dvec3 near) const {
  const glm::dvec3 origin = workspace.scene().invariants.origin;
  const auto [eye, direction] = lens.ray_through(vec(ImGui::GetMousePos()) - corner);
  const glm::dvec3 facing = is_flat() ? glm::dvec3(0, 0, 1) : lens.ray_through(lens.size / 2.0F).second;
  const double along = glm::dot(near - origin - eye, facing) / glm::dot(direction, facing);
  const double snap = tidy(round_down_nicely(lens.metres_per_pixel()), 1);
  return along > 0 && std::isfinite(along)
             ? std::optional(glm::round((origin + eye + along * direction) / snap) * snap)
             : std::nullopt;
}

Json Stage::point_json(glm::dvec3 point) const {
  return is_flat() && point.z == 0 ? Json{tidy(point.x), tidy(point.y)}
                                   : Json{tidy(point.x), tidy(point.y), tidy(point.z)};
}

}  // namespace throng::ui
