#include "ui/shell/workspace.hpp"

#include <fmt/format.h>

#include "params/reflect.hpp"
#include "render/camera_path.hpp"
#include "render/color_scale.hpp"

namespace throng::ui {

void Workspace::adopt(Report latest) {
  const bool is_new_scene = latest.scene_number != report.scene_number;
  const bool has_changed =
      latest.scene != report.scene || latest.revision != report.revision || latest.take != report.take;
  cue = is_new_scene || latest.take != report.take ? "" : cue;
  const glm::dvec3 old_origin = has_scene() ? scene().invariants.origin : glm::dvec3(0.0);
  report = std::move(latest);
  if (is_new_scene) {
    opened_ = scenario().document();
    originals_.clear();
    hidden.clear();
    selected.clear();
    if (!settings().crowds.empty()) {
      selected.insert(settings().crowd_names().front());
    }
    set_view(settings().view);
    watch(std::nullopt);
    reset_camera();
  } else {
    look.camera.target += Vec3(old_origin - scene().invariants.origin);
  }
  if (has_changed) {
    View latest_view = report.start->settings().view;
    latest_view.speed = view.speed;
    if (dump(latest_view) != dump(view)) {
      const bool has_moved = latest_view.storeys != view.storeys || latest_view.eye != view.eye ||
                             latest_view.eyes_of != view.eyes_of;
      look.camera.focal_length = latest_view.focal_length != view.focal_length
                                     ? latest_view.focal_length.value_or(0)
                                     : look.camera.focal_length;
      const bool has_new_keys = dump(latest_view.keys) != dump(view.keys);
      const bool was_on_keys = on_keys;
      set_view(latest_view);
      if (has_moved) {
        reset_camera();
        on_keys = has_new_keys ? was_on_keys : on_keys && !view.eyes_of;
      }
    }
    Settings rest = settings();
    rest.crowds = {};
    rest.name = report.start->settings().name;
    rest.description = report.start->settings().description;
    rest.view = report.start->settings().view;
    rest.hint = report.start->settings().hint;
    rest.duration = report.start->settings().duration;
    values_ = dump_settings(rest);
    crowd_values_.clear();
    sketches_.clear();
  }
  aim_camera();
}

const Json& Workspace::crowd_values(size_t crowd) {
  if (!crowd_values_.contains(crowd)) {
    crowd_values_[crowd] = dump_crowd(settings(), crowd);
  }
  return crowd_values_.at(crowd);
}

const std::vector<OrderSketch>& Workspace::sketches(size_t crowd) {
  if (!sketches_.contains(crowd)) {
    sketches_[crowd] = scene().sketch_orders(crowd);
  }
  return sketches_.at(crowd);
}

void Workspace::add_event() {
  const SharedList<CrowdBasics> crowds = settings().crowd_basics();
  cue = fmt::format("events.{}", settings().events.size());
  edit({cue,
        {{"at", tidy(report.summary.time)},
         {"set", crowds.empty() ? "world.drag" : "crowds." + crowds.front().name + ".mass"},
         {"to", json_number(crowds.empty() ? settings().world.drag : crowds.front().mass.mean)}}});
}

Json Workspace::given(const std::string& path) const {
  const bool whole_run = Timeline::is_outside_time({path, nullptr});
  return value_at(scenario_spec(), whole_run ? report.start->parts() : scenario().parts(), path);
}

const Json& Workspace::original(const std::string& path) {
  if (!originals_.contains(path)) {
    originals_[path] = value_at(scenario_spec(), opened_, path);
  }
  return originals_.at(path);
}

void Workspace::edit(const Edit& change) {
  if (session.opening()) {
    session.notify({"Another scene is loading. Cancel that to continue with this one.", false});
  } else {
    session.edit(change, gesture_);
  }
}

const DeckPlan* Workspace::level() const {
  const Building* building = has_scene() ? scenario().building().get() : nullptr;
  return building == nullptr ? nullptr
                             : building->decks_of(settings().levels.has(view.level) ? view.level : "").data();
}

void Workspace::begin_performance() {
  // At step 0 an edit would change the start.
  session.post([](Timeline& timeline) { timeline.advance(timeline.simulation().step() == 0 ? 1 : 0); });
  end_gesture();
  performing_ = true;
  session.control([](Controls& controls) { controls.playing = true; });
}

void Workspace::set_speed(double speed) {
  view.speed = speed;
  set_view(view);
}

void Workspace::pick(const Ray& ray) {
  session.post([ray, hidden_crowds = look.hidden, &session = session](const Timeline& timeline) {
    const std::optional<uint32_t> id = timeline.simulation().pick(ray, hidden_crowds);
    session.control([&](Controls& controls) { controls.watched = id; });
  });
}

void Workspace::watch(std::optional<uint32_t> id) {
  following = false;
  session.control([&](Controls& controls) { controls.watched = id; });
}

void Workspace::aim_camera() {
  look.camera.storeys = storeys_of(view, scene());
  if (on_keys && !view.keys.empty()) {
    look.camera = camera_at(view, scene(), subjects, report.time, stamp);
  } else if (view.eyes_of && subjects.eyes.contains(*view.eyes_of)) {
    look.camera = Camera::of(view, scene(), look.camera.storeys, &subjects);
  } else if (subjects.centres.contains(view.follow)) {
    const Vec3 eye = look.camera.eye();
    look.camera.target = Camera::of(view, scene(), look.camera.storeys, &subjects).target;
    if (look.camera.placed > 0) {
      look.camera.stand_at(eye);
    }
  }
  if (following && report.watched) {
    look.camera.target = report.watched->position;
  }
}

void Workspace::reset_camera() {
  look.camera = Camera::of(view, scene(), storeys_of(view, scene()), &subjects);
  following = false;
  on_keys = !view.keys.empty();
}

/// The camera in the scenario's coordinates, rounded so that a saved file has short numbers.
Shot Workspace::shot() const {
  const Camera& camera = look.camera;
  const float size = camera.placed > 0
                         ? 10 * camera.metres
                         : glm::length(scene().bounds().second - scene().bounds().first) / camera.zoom;
  const double unit = tidy(round_down_nicely(1e-4F * size), 1);
  const auto point_of = [&](Vec3 local, bool has_height) -> Point {
    const glm::dvec3 at = glm::round((glm::dvec3(local) + scene().invariants.origin) / unit) * unit;
    return {{tidy(at.x), tidy(at.y), tidy(at.z)},
            has_height || local.z != 0 || scene().uses(feature::kLevels) ? 3 : settings().dims()};
  };
  Shot shot{.target = point_of(camera.target, camera.placed > 0),
            .yaw = {},
            .pitch = {},
            .follow = view.follow,
            .eyes_of = view.eyes_of};
  shot.focal_length =
      camera.focal_length > 0 ? std::optional<float>(tidy(camera.focal_length, 4)) : std::nullopt;
  if (camera.placed > 0) {
    shot.eye = point_of(camera.eye(), true);
  } else {
    shot.zoom = static_cast<float>(tidy(camera.zoom, 4));
    shot.yaw = tidy(camera.yaw, 5);
    shot.pitch = tidy(camera.pitch, 4);
  }
  return shot;
}

void Workspace::place_camera(bool is_placed) {
  Camera& camera = look.camera;
  const Lens lens = camera.lens(scene(), picture_size);
  camera.metres = lens.distance / lens.unit;
  camera.placed = is_placed ? 1 : 0;
  camera.zoom *= camera.lens(scene(), lens.size).distance / lens.distance;
  on_keys = false;
}

void Workspace::switch_style() { edit({"view.style", is_lit(view, settings()) ? "plain" : "lit"}); }

void Workspace::set_camera_key() {
  std::vector<CameraKey> keys = view.keys;
  const CameraKey key{shot(), tidy(report.summary.time)};
  std::erase_if(keys, [&](const CameraKey& other) { return other.at == key.at; });
  keys.insert(std::ranges::upper_bound(keys, key.at, {}, &CameraKey::at), key);
  edit({"view.keys", dump(keys)});
}

void Workspace::set_view(const View& changed) {
  view = changed;
  look.color_top = view.color_max;
  session.control([&](Controls& controls) { controls.view = view; });
}

Json Workspace::view_to_save() const {
  View saved = view;
  const Camera& camera = look.camera;
  const Camera home = Camera::of(view, scene(), camera.storeys);
  if (camera != home && view.keys.empty()) {
    static_cast<Shot&>(saved) = shot();
  }
  const Json defaults = dump(View());
  const Json all = dump(saved);
  Json kept;
  for (const auto& [key, value] : all.items()) {
    if (value != defaults[key]) {
      kept[key] = value;
    }
  }
  return kept;
}

/// Playing a run that has ended starts it from its beginning.
void Workspace::set_playing(bool playing) {
  if (playing && has_scene() &&
      (report.summary.status == Status::emptied || report.summary.steps >= last_step())) {
    session.seek(report.first_step);
  }
  session.control([&](Controls& controls) { controls.playing = playing; });
}

void Workspace::step_once() {
  set_playing(false);
  session.post([](Timeline& timeline) { timeline.advance(1); });
}

std::string Workspace::fresh_name(std::string stem, const std::vector<std::string>& taken) {
  std::ranges::replace(stem, '.', ' ');
  const std::set<std::string> names(taken.begin(), taken.end());
  std::string name = stem;
  for (int number = 2; names.contains(name); ++number) {
    name = fmt::format("{} {}", stem, number);
  }
  return name;
}

}  // namespace throng::ui
