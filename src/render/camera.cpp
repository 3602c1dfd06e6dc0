#include "render/camera.hpp"

#include <glm/gtc/matrix_transform.hpp>
#include <set>

#include "compile/scene_view.hpp"
#include "render/gl.hpp"
#include "sim/frame.hpp"

namespace throng {
namespace {

constexpr float kEyeHeight = 1.65F;  // m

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
  program.set("u_lit", is_lit ? 1 : 0);
  program.set("u_near", near);
  program.set("u_depth_range", depth_range);
  program.set("u_storeys", glm::vec4(storeys.stretch, storeys.lowest, storeys.highest, 0));
}

std::optional<Vec2> Lens::pixel_of(Vec3 point) const {
  const Vec3 seen(view * glm::vec4(point.x, point.y, storeys.drawn(point.z), 1));
  return seen.z < 0 ? std::optional(size / 2.0F + Vec2(seen.x, -seen.y) / (-seen.z * pixel)) : std::nullopt;
}

std::pair<glm::dvec3, glm::dvec3> Lens::ray_through(Vec2 at) const {
  const glm::dmat4 to_world = glm::inverse(glm::dmat4(view));
  const Vec2 slope = (at - size / 2.0F) * pixel;
  return {to_world[3], glm::normalize(glm::dvec3(to_world * glm::dvec4(slope.x, -slope.y, -1, 0)))};
}

std::optional<Vec3> Lens::point_at(Vec2 at, float height) const {
  const auto [eye, ray] = ray_through(at);
  const double along = (storeys.drawn(height) - eye.z) / ray.z;
  return along > 0 && std::isfinite(along) ? std::optional(Vec3(eye + along * ray)) : std::nullopt;
}

Vec3 recordings_shift(const SceneView& scene) {
  const Settings& settings = scene.scenario.settings();
  const Vec3 extent = 1.04F * (scene.bounds().second - scene.bounds().first);
  if (settings.recordings.empty() || !settings.view.side_by_side) {
    return Vec3(0.0F);
  }
  return extent.x < 1.5F * extent.y ? Vec3(extent.x, 0, 0) : Vec3(0, -extent.y, 0);
}

Vec3 place_in(const SceneView& scene, const Point& point, float height) {
  const Vec3 at = scene.local(point);
  if (scene.uses(feature::k3D)) {
    return point.dims == 3 ? at : Vec3(at.x, at.y, scene.edges().low.z + height);
  }
  return {at.x, at.y, point.dims == 3 ? point.at.z : scene.scenario.place_of(point, "").z + height};
}

Storeys storeys_of(const View& view, const SceneView& scene) {
  const Building* building = scene.scenario.building().get();
  const Named<Level>& levels = scene.scenario.settings().levels;
  if (building == nullptr || view.storeys == StoreyView::all) {
    return {};
  }
  // Landings are levels too, but no storeys.
  const std::span<const DeckPlan> decks = std::span(building->decks).first(levels.size());
  const DeckPlan& chosen = decks[levels.has(view.level) ? levels.index_of(view.level) : building->lowest];
  const double large =
      (view.storeys == StoreyView::one ? chosen : std::ranges::max(decks, {}, &DeckPlan::area)).area / 4;
  std::set<double> floors;
  for (const DeckPlan& deck : decks) {
    if (deck.area >= large) {
      floors.insert(deck.elevation);
    }
  }
  if (view.storeys == StoreyView::apart) {
    const auto [low, high] = scene.bounds();
    const double usual = floors.size() > 1
                             ? (*floors.rbegin() - *floors.begin()) / static_cast<double>(floors.size() - 1)
                             : HUGE_VAL;
    return {.stretch = static_cast<float>(
                std::max(1.0, 0.5 * (0.4 * (high.x - low.x) + 0.9 * (high.y - low.y)) / usual))};
  }
  constexpr double kSlab = 0.3;  // m
  const auto above = floors.lower_bound(chosen.elevation + kHeadroom);
  const glm::dvec2 own = chosen.elevation + (chosen.relief ? chosen.relief->heights() : glm::dvec2(0.0));
  return {.lowest = static_cast<float>(own.x - kHeadroom + 0.01),
          .highest = static_cast<float>(
              std::max(own.y + kSlab, above == floors.end() ? building->heights.y + kSlab : *above - kSlab)),
          .focus = static_cast<float>(chosen.elevation)};
}

Camera Camera::of(const Shot& shot, const SceneView& scene, Storeys storeys, const Subjects* subjects) {
  const bool from_above = !scene.uses(feature::k3D | feature::kLevels) || storeys.is_one();
  const auto [low, high] = scene.bounds();
  Camera camera{(low + high + recordings_shift(scene)) / 2.0F,
                shot.zoom,
                shot.yaw.value_or(from_above ? 0 : 25),
                shot.pitch.value_or(from_above ? 90 : (scene.uses(feature::k3D) ? 24 : 30)),
                storeys,
                shot.focal_length.value_or(0)};
  if (shot.target) {
    camera.target =
        shot.target.dims == 3 || shot.eye ? place_in(scene, shot.target, 1) : scene.local(shot.target);
  }
  if (subjects != nullptr && subjects->centres.contains(shot.follow)) {
    camera.target = subjects->centres.at(shot.follow) + Vec3(0, 0, scene.uses(feature::k3D) ? 0 : 1);
  }
  if (subjects != nullptr && shot.eyes_of && subjects->eyes.contains(*shot.eyes_of)) {
    const glm::vec4 eyes = subjects->eyes.at(*shot.eyes_of);
    camera.target = Vec3(eyes) + Vec3(10 * std::cos(eyes.w), 10 * std::sin(eyes.w), -1);
    camera.focal_length = shot.focal_length.value_or(24);
    camera.stand_at(eyes);
  } else if (shot.eye) {
    camera.yaw = shot.yaw.value_or(0);  // it counts only when looking straight down
    camera.stand_at(place_in(scene, shot.eye, kEyeHeight));
  }
  return camera;
}

void Camera::stand_at(Vec3 eye) {
  const glm::dvec3 way = target - eye;
  metres = static_cast<float>(std::max(glm::length(way), 1e-30));
  placed = 1;
  yaw = way.x == 0 && way.y == 0 ? yaw : static_cast<float>(glm::degrees(std::atan2(-way.x, way.y)));
  pitch = static_cast<float>(glm::degrees(std::atan2(-way.z, std::hypot(way.x, way.y))));
}

Vec3 Camera::eye() const { return target + metres * Vec3(glm::vec4(0, 0, 1, 0) * rotation(yaw, pitch)); }

Lens Camera::lens(const SceneView& scene, glm::ivec2 size) const {
  const auto [low, high] = scene.bounds();
  glm::dvec3 half = glm::dvec3(high - low + glm::abs(recordings_shift(scene))) / 2.0;
  half.z *= storeys.is_one() ? 0 : storeys.stretch;
  const auto unit = static_cast<float>(1 / glm::length(half));
  const float aspect = static_cast<float>(size.x) / static_cast<float>(size.y);
  // The sensor's longer side is 36 mm.
  const float tan_half_view = focal_length > 0 ? 18 / focal_length / std::max(aspect, 1.0F) : 0.25F;

  // The distance at which the world fits as the scenario shows it, so that orbiting does not zoom.
  const View& usual = scene.scenario.settings().view;
  const Camera home = of(Shot{{}, 1, usual.yaw, usual.pitch}, scene, storeys);
  const float margin = storeys.stretch > 1 ? 1.16F : 1.04F;  // the window's plate would hide the top storey
  float fit = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const Vec3 signs(corner % 2 * 2 - 1, corner / 2 % 2 * 2 - 1, corner / 4 * 2 - 1);
    const Vec3 seen(rotation(home.yaw, home.pitch) * glm::vec4(signs * Vec3(half) * unit, 0));
    fit =
        std::max(fit, seen.z + margin * std::max(std::abs(seen.x) / aspect, std::abs(seen.y)) / tan_half_view);
  }
  const float distance =
      placed > 0 ? std::pow(fit / zoom, 1 - placed) * std::pow(metres * unit, placed) : fit / zoom;
  constexpr float kNearest = 0.2F;  // m, which hides the face of someone whose eyes it is
  const float near = 0.02F * distance * std::pow(std::min(kNearest * unit / (0.02F * distance), 1.0F), placed);
  const glm::mat4 view = glm::translate(
      glm::scale(glm::translate(glm::mat4(1), Vec3(0, 0, -distance)) * rotation(yaw, pitch), Vec3(unit)),
      -Vec3(target.x, target.y, storeys.is_one() && placed == 0 ? storeys.focus : storeys.drawn(target.z)));
  const glm::mat4 projection = glm::perspective(2 * std::atan(tan_half_view), aspect, near, 2 * distance + 200);
  return {.view = view,
          .projection = projection,
          .unit = unit,
          .pixel = 2 * tan_half_view / static_cast<float>(size.y),
          .size = size,
          .distance = distance,
          .storeys = storeys,
          .near = near,
          .clear_air = 0.8F * distance * (1 - placed)};
}

void Camera::pan(Vec2 pixels, const Lens& lens, bool flat) {
  const Vec2 shift = pixels * lens.metres_per_pixel();
  const float foreshortening = flat ? std::max(std::sin(glm::radians(pitch)), 0.2F) : 1;
  target += Vec3(glm::vec4(-shift.x, shift.y / foreshortening, 0, 0) * rotation(yaw, flat ? 90 : pitch));
}

void Camera::orbit(Vec2 degrees, bool flat) {
  yaw = bounded(yaw - degrees.x, -3600, 3600);  // whole turns count, between camera keys
  pitch = bounded(pitch + degrees.y, flat ? std::min(pitch, 2.0F) : -89, 90);
}

void Camera::zoom_at(Vec2 at, float factor, const Lens& lens, bool flat) {
  const float before = zoom;
  zoom = bounded(zoom * factor, 0.1F, 1e5F);
  metres *= before / zoom;
  pan((lens.size / 2.0F - at) * (1 - before / zoom), lens, flat);
}

}  // namespace throng
