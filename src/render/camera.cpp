#include "render/camera.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include "compile/scene_view.hpp"
#include "render/gl.hpp"

namespace throng {
namespace {

constexpr float kTanHalfView = 0.25F;

glm::mat4 rotation(float yaw, float pitch) {
  return glm::rotate(glm::rotate(glm::mat4(1), glm::radians(pitch - 90), Vec3(1, 0, 0)), glm::radians(-yaw),
                     Vec3(0, 0, 1));
}

}  // namespace

void Lens::apply(const gl::Program& program) const {
  program.use();
  program.set("u_view", view);
  program.set("u_projection", projection);
  program.set("u_unit", unit);
  program.set("u_pixel", pixel);
}

std::optional<Vec2> Lens::pixel_of(Vec3 point) const {
  const Vec3 seen(view * glm::vec4(point, 1));
  return seen.z < 0 ? std::optional(size / 2.0F + Vec2(seen.x, -seen.y) / (-seen.z * pixel)) : std::nullopt;
}

std::pair<glm::dvec3, glm::dvec3> Lens::ray_through(Vec2 at) const {
  const glm::dmat4 to_world = glm::inverse(glm::dmat4(view));
  const Vec2 slope = (at - size / 2.0F) * pixel;
  return {to_world[3], glm::normalize(glm::dvec3(to_world * glm::dvec4(slope.x, -slope.y, -1, 0)))};
}

std::optional<Vec3> Lens::point_at(Vec2 at, float height) const {
  const auto [eye, ray] = ray_through(at);
  const double along = (height - eye.z) / ray.z;
  return along > 0 && std::isfinite(along) ? std::optional(Vec3(eye + along * ray)) : std::nullopt;
}

Vec3 recordings_shift(const SceneView& scene) {
  const Settings& settings = scene.scenario.settings();
  const Vec3 extent = 1.04F * (scene.edges().high - scene.edges().low);
  if (settings.recordings.empty() || !settings.view.side_by_side) {
    return Vec3(0.0F);
  }
  return extent.x < 1.5F * extent.y ? Vec3(extent.x, 0, 0) : Vec3(0, -extent.y, 0);
}

Camera Camera::of(const Shot& shot, const SceneView& scene) {
  const bool flat = !scene.uses(feature::k3D);
  const Edges& edges = scene.edges();
  return {shot.target ? scene.local(shot.target) : (edges.low + edges.high + recordings_shift(scene)) / 2.0F,
          shot.zoom, shot.yaw.value_or(flat ? 0 : 25), shot.pitch.value_or(flat ? 90 : 24)};
}

Lens Camera::lens(const SceneView& scene, glm::ivec2 size) const {
  const glm::dvec3 half =
      glm::dvec3(scene.edges().high - scene.edges().low + glm::abs(recordings_shift(scene))) / 2.0;
  const auto unit = static_cast<float>(1 / glm::length(half));
  const float aspect = static_cast<float>(size.x) / static_cast<float>(size.y);

  // The distance at which the world fits as the scenario shows it, so that orbiting does not zoom.
  const Camera home = of(scene.scenario.settings().view, scene);
  float fit = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const Vec3 signs(corner % 2 * 2 - 1, corner / 2 % 2 * 2 - 1, corner / 4 * 2 - 1);
    const Vec3 seen(rotation(home.yaw, home.pitch) * glm::vec4(signs * Vec3(half) * unit, 0));
    fit = std::max(fit, seen.z + 1.04F * std::max(std::abs(seen.x) / aspect, std::abs(seen.y)) / kTanHalfView);
  }
  const float distance = fit / zoom;
  const glm::mat4 view = glm::translate(
      glm::scale(glm::translate(glm::mat4(1), Vec3(0, 0, -distance)) * rotation(yaw, pitch), Vec3(unit)),
      -target);
  const glm::mat4 projection =
      glm::perspective(2 * std::atan(kTanHalfView), aspect, 0.05F * distance, 2 * distance + 4);
  return {.view = view,
          .projection = projection,
          .unit = unit,
          .pixel = 2 * kTanHalfView / static_cast<float>(size.y),
          .size = size,
          .distance = distance};
}

void Camera::pan(Vec2 pixels, const Lens& lens, bool flat) {
  const Vec2 shift = pixels * lens.metres_per_pixel();
  const float foreshortening = flat ? std::max(std::sin(glm::radians(pitch)), 0.2F) : 1;
  target += Vec3(glm::vec4(-shift.x, shift.y / foreshortening, 0, 0) * rotation(yaw, flat ? 90 : pitch));
}

void Camera::orbit(Vec2 degrees, bool flat) {
  yaw = bounded(yaw - degrees.x, -3600, 3600);  // whole turns count, between camera keys
  pitch = bounded(pitch + degrees.y, flat ? 8 : -89, 90);
}

void Camera::zoom_at(Vec2 at, float factor, const Lens& lens, bool flat) {
  const float before = zoom;
  zoom = bounded(zoom * factor, 0.1F, 1e5F);
  pan((lens.size / 2.0F - at) * (1 - before / zoom), lens, flat);
}

}  // namespace throng
