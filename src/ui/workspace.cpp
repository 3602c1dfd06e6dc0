#include "ui/workspace.hpp"

#include <fmt/format.h>

#include "params/reflect.hpp"

namespace throng::ui {
namespace {

/// Keys that hold for the whole run live in the scenario that it started from.
constexpr std::array<const char*, 3> kWholeRunKeys = {"name", "description", "duration"};

}  // namespace

void Workspace::adopt(Report latest) {
  const bool is_new_scene = latest.scene != report.scene;
  const bool has_changed = latest.tables != report.tables || latest.revision != report.revision;
  const glm::dvec3 old_origin = has_scene() ? tables().heritage.origin : glm::dvec3(0.0);
  report = std::move(latest);
  if (is_new_scene) {
    opened_ = scenario().document();
    undo_.clear();
    redo_.clear();
    hidden.clear();
    selected.clear();
    if (!settings().crowds.empty()) {
      selected.insert(settings().crowds.front().name);
    }
    set_view(settings().view);
    look.camera = Camera::of(view, tables());
  } else {
    look.camera.target += Vec3(old_origin - tables().heritage.origin);
  }
  if (has_changed) {
    Settings rest = settings();
    rest.crowds.clear();
    rest.name = report.start->settings().name;
    rest.description = report.start->settings().description;
    rest.duration = report.start->settings().duration;
    values_ = dump_settings(rest);
    crowd_values_.clear();
  }
}

const Json& Workspace::crowd_values(size_t crowd) {
  if (!crowd_values_.contains(crowd)) {
    crowd_values_[crowd] = dump(settings().crowds.at(crowd));
  }
  return crowd_values_.at(crowd);
}

uint64_t Workspace::last_step() const { return settings().step_at(report.start->settings().duration); }

Json Workspace::given(const std::string& path) const {
  const bool whole_run = std::ranges::find(kWholeRunKeys, path) != kWholeRunKeys.end();
  return value_at(scenario_spec(), whole_run ? report.start->document() : scenario().document(), path);
}

Json Workspace::original(const std::string& path) const { return value_at(scenario_spec(), opened_, path); }

Edit Workspace::inverse_of(const Edit& change) const {
  const std::string parent = change.path.substr(0, change.path.rfind('.'));
  const Json container = given(parent);
  if (change.path.ends_with(".name") && parent.starts_with("crowds.") && change.value.is_string()) {
    return {"crowds." + change.value.get<std::string>() + ".name", given(change.path)};
  }
  // Only the whole list remembers where an item stood, and a section that was absent must go again.
  if (parent != change.path &&
      ((change.value.is_null() && container.is_array()) || !container.is_structured())) {
    return inverse_of({parent, true});
  }
  return {change.path, given(change.path)};
}

void Workspace::edit(const Edit& change) {
  if (gesture_open_ && !undo_.empty() && undo_.back().second.path == change.path) {
    undo_.back().second = change;
  } else {
    undo_.emplace_back(inverse_of(change), change);
  }
  gesture_open_ = true;
  redo_.clear();
  session.edit(change);
}

void Workspace::step_history(std::vector<std::pair<Edit, Edit>>& from, std::vector<std::pair<Edit, Edit>>& to) {
  if (!from.empty()) {
    session.edit(from.back().first);
    to.emplace_back(from.back().second, from.back().first);
    from.pop_back();
  }
}

void Workspace::set_view(const View& changed) {
  view = changed;
  look.color_top = view.color_max;
  session.control([&](Controls& controls) { controls.view = view; });
}

Json Workspace::view_to_save() const {
  View saved = view;
  const Camera& camera = look.camera;
  const Camera home = Camera::of(view, tables());
  if (camera.target != home.target) {
    saved.target = {glm::dvec3(camera.target) + tables().heritage.origin, settings().dims()};
  }
  saved.zoom = camera.zoom;
  saved.yaw = camera.yaw != home.yaw ? camera.yaw : view.yaw;
  saved.pitch = camera.pitch != home.pitch ? camera.pitch : view.pitch;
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

std::string Workspace::fresh_name(const std::string& stem, const std::vector<std::string>& taken) {
  const std::set<std::string> names(taken.begin(), taken.end());
  std::string name = stem;
  for (int number = 2; names.contains(name); ++number) {
    name = fmt::format("{} {}", stem, number);
  }
  return name;
}

}  // namespace throng::ui
