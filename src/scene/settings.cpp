#include "scene/settings.hpp"

#include "params/problems.hpp"
#include "params/reflect.hpp"

namespace throng {
namespace {

Color palette_color(size_t index) {
  constexpr std::array<uint32_t, 10> kPalette = {0x4E9BE6, 0xF28E2B, 0x59C27A, 0xE15759, 0xB68AE0,
                                                 0x5CC8C8, 0xEDC948, 0xFF9DA7, 0xB08968, 0xBAB0AC};
  Color color;
  load(Json(fmt::format("#{:06x}", kPalette[index % kPalette.size()])), color);
  return color;
}

}  // namespace

std::vector<std::string> Settings::crowd_names() const {
  std::vector<std::string> names;
  names.reserve(crowds.size());
  for (const Crowd& crowd : crowds) {
    names.push_back(crowd.name);
  }
  return names;
}

uint32_t Settings::crowd_index(const std::string& crowd) const {
  return static_cast<uint32_t>(std::ranges::find(crowds, crowd, &Crowd::name) - crowds.begin());
}

const Spec& scenario_spec() {
  static const Spec spec = describe(Settings());
  return spec;
}

Settings read_settings(const Json& document, Problems& problems) {
  Settings settings;
  load(check(scenario_spec(), document, "", problems), settings);
  for (size_t index = 0; index < settings.crowds.size(); ++index) {
    Crowd& crowd = settings.crowds[index];
    if (crowd.name.empty()) {
      crowd.name = std::to_string(index);
    }
    crowd.color = crowd.color.value_or(palette_color(index));
    if (!crowd.count && !crowd.spawn.points.empty()) {
      crowd.count = static_cast<uint32_t>(crowd.spawn.points.size());
    }
  }
  const auto name_all = [](auto& bodies, const char* stem) {
    for (size_t index = 0; index < bodies.size(); ++index) {
      bodies[index].name = bodies[index].name.empty() ? fmt::format("{} {}", stem, index) : bodies[index].name;
    }
  };
  name_all(settings.strands, "strand");
  name_all(settings.meshes, "mesh");
  return settings;
}

Json dump_settings(const Settings& settings) { return dump(settings); }

}  // namespace throng
