#include "ui/shell/plan_scene.hpp"

#include <fmt/format.h>

#include <fstream>

namespace throng::ui {

bool is_plan(const fs::path& file) {
  if (extension_of(file) != ".json") {
    return is_plan_file(file);
  }
  // GeoJSON has this key, and a scenario cannot.
  const auto top_only = [](int depth, Json::parse_event_t /*event*/, const Json& /*part*/) {
    return depth < 2;
  };
  return fs::is_regular_file(file) && Json::parse(std::ifstream(file), top_only, false).contains("type");
}

bool is_picture(const fs::path& file) {
  return std::ranges::count(std::array{".png", ".jpg", ".jpeg", ".bmp"}, extension_of(file)) > 0;
}

fs::path unused_scenario_name(const fs::path& plan) {
  fs::path file = fs::path(plan).replace_extension(".json");
  for (int number = 2; fs::exists(file); ++number) {
    file.replace_filename(fmt::format("{} {}.json", plan.stem().string(), number));
  }
  return file;
}

Scenario scene_for_plan(const fs::path& plan, const std::vector<Edit>& overrides) {
  const fs::path file = unused_scenario_name(plan);
  Json source = {{"file", plan.filename().string()}};
  if (is_picture(plan)) {
    source["scale"] = kGuessedScale;
  }
  const Json document = {{"version", 1}, {"world", {{"plan", source}}}};
  Scenario scenario = Scenario::parse(plain_json(document), file, overrides);
  if (scenario.document().contains("duration")) {
    return scenario;
  }
  // Three times across at a slow 1 m/s, in whole tens of minutes.
  constexpr double kUnit = 600;  // s
  const double across = glm::distance(scenario.floor()->low, scenario.floor()->high);
  return scenario.edited({{"duration", kUnit * std::ceil(3 * across / kUnit)}});
}

}  // namespace throng::ui
