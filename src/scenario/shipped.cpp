#include "scenario/shipped.hpp"

#include "base/problems.hpp"
#include "base/resources.hpp"

namespace throng {
namespace {

Scenario load_unless_plan(const fs::path& file, const std::vector<Edit>& overrides) {
  try {
    return Scenario::load(file, overrides);
  } catch (const InputError&) {
    if (fs::exists(file) && std::ranges::count(std::array{".ifc", ".ifczip", ".osm"}, extension_of(file)) > 0) {
      throw InputError(file.string(), "",
                       "is a building's model, not a scenario: `throng import` makes one of it");
    }
    if (fs::exists(file) && is_plan_file(file)) {
      throw InputError(file.string(), "", "is a plan, not a scenario: name it in a scenario's world.plan");
    }
    throw;
  }
}

}  // namespace

std::vector<std::string> shipped_scenes(const std::string& folder) {
  std::vector<std::string> names;
  for (const auto& [name, bytes] : resources()) {
    if (const fs::path path(name);
        path.parent_path() / "" == "configs/" + folder && !name.ends_with(".schema.json")) {
      names.push_back(path.stem().string());
    }
  }
  return names;
}

Json shipped_document(const std::string& name) {
  return parse_json(std::string(resources().at("configs/" + name + ".json")), name);
}

Scenario open_scenario(const std::string& file_or_name, const std::vector<Edit>& overrides) {
  const auto shipped = resources().find("configs/" + file_or_name + ".json");
  if (const fs::path path(file_or_name);
      shipped == resources().end() && path == path.stem() && !fs::exists(path)) {
    throw InputError(file_or_name, "",
                     "cannot be read: it is neither a file nor a shipped scene" +
                         suggestion(file_or_name, shipped_scenes("")));
  }
  if (fs::is_regular_file(file_or_name) || shipped == resources().end()) {
    return load_unless_plan(file_or_name, overrides);
  }
  return Scenario::parse(std::string(shipped->second), fs::path(file_or_name).filename(), overrides);
}

}  // namespace throng
