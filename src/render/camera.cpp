#include "render/camera.hpp"

#include <glm/gtc/matrix_transform.hpp>
#include <set>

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

Camera Camera::of(const Shot& shot, const SceneView& scene, Storeys storeys) {
  const bool from_above = !scene.uses(feature::k3D | feature::kLevels) || storeys.is_one();
  const auto [low, high] = scene.bounds();
  return {shot.target ? scene.local(shot.target) : (low + high + recordings_shift(scene)) / 2.0F, shot.zoom,
          shot.yaw.value_or(from_above ? 0 : 25),
          shot.pitch.value_or(from_above ? 90 : (scene.uses(feature::k3D) ? 24 : 30)), storeys};
}

Lens Camera::lens(const SceneView& scene, glm::ivec2 size) const {
  const auto [low, high] = scene.bounds();
  glm::dvec3 half = glm::dvec3(high - low + glm::abs(recordings_shift(scene))) / 2.0;
  half.z *= storeys.is_one() ? 0 : storeys.stretch;
  const auto unit = static_cast<float>(1 / glm::length(half));
  const float aspect = static_cast<float>(size.x) / static_cast<float>(size.y);

  // The distance at which the world fits as the scenario shows it, so that orbiting does not zoom.
  const Camera home = of(scene.scenario.settings().view, scene, storeys);
  const float margin = storeys.stretch > 1 ? 1.16F : 1.04F;  // the window's plate would hide the top storey
  float fit = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const Vec3 signs(corner % 2 * 2 - 1, corner / 2 % 2 * 2 - 1, corner / 4 * 2 - 1);
    const Vec3 seen(rotation(home.yaw, home.pitch) * glm::vec4(signs * Vec3(half) * unit, 0));
    fit = std::max(fit, seen.z + margin * std::max(std::abs(seen.x) / aspect, std::abs(seen.y)) / kTanHalfView);
  }
  const float distance = fit / zoom;
  const glm::mat4 view = glm::translate(
      glm::scale(glm::translate(glm::mat4(1), Vec3(0, 0, -distance)) * rotation(yaw, pitch), Vec3(unit)),
      -Vec3(target.x, target.y, storeys.is_one() ? storeys.focus : storeys.drawn(target.z)));
  const glm::mat4 projection =
      glm::perspective(2 * std::atan(kTanHalfView), aspect, 0.05F * distance, 2 * distance + 4);
  return {.view = view,
          .projection = projection,
          .unit = unit,
          .pixel = 2 * kTanHalfView / static_cast<float>(size.y),
          .size = size,
          .distance = distance,
          .storeys = storeys};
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
