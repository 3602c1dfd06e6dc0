// The public interface to scenarios and behaviours.
#include "base/version.hpp"
#include "guard.hpp"
#include "scenario/own_behaviours.hpp"
#include "scenario/shipped.hpp"

namespace throng {

namespace {

std::vector<Edit> edits_from(const Overrides& overrides) {
  std::vector<Edit> edits;
  for (const auto& [path, json] : overrides) {
    edits.push_back(edit_from(path, json));
  }
  return edits;
}

}  // namespace

std::string v1::release() { return build_name(); }

std::string v1::load_behaviour(const std::filesystem::path& file_or_name) {
  return guarded([&] {
    const std::string file = file_or_name.string();
    const OwnBehaviour& behaviour = OwnBehaviour::compile(file);
    throng::load_behaviour(behaviour);
    return behaviour.name();
  });
}

Scene Scene::load(const std::filesystem::path& file_or_name, const Overrides& overrides) {
  return guarded([&] {
    return Scene(
        std::make_shared<const Data>(Data{open_scenario(file_or_name.string(), edits_from(overrides))}));
  });
}

Scene Scene::parse(const std::string& json, const std::filesystem::path& folder, const Overrides& overrides) {
  return guarded([&] {
    return Scene(std::make_shared<const Data>(
        Data{Scenario::parse(json, (folder / "scenario").lexically_normal(), edits_from(overrides))}));
  });
}

std::string Scene::json() const {
  return guarded([&] { return plain_json(data_->scenario.document()); });
}

Scene Scene::with(const std::string& path, const std::string& json) const {
  return guarded([&] {
    const Scenario edited = data_->scenario.edited({edit_from(path, json)});
    edited.check_events();
    return Scene(std::make_shared<const Data>(Data{edited}));
  });
}

std::string Scene::value(const std::string& path) const {
  return guarded([&] {
    const Json given = value_at(scenario_spec(), data_->scenario.parts(), path);
    return plain_json(
        given.is_null() ? value_at(scenario_spec(), dump_settings(data_->scenario.settings()), path) : given);
  });
}

std::vector<std::string> Scene::crowd_names() const { return data_->scenario.settings().crowd_names(); }

void Scene::save(const std::filesystem::path& file) const {
  guarded([&] { data_->scenario.save(file); });
}

}  // namespace throng
