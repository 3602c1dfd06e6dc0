#include "scenario/file_notes.hpp"

namespace throng {

std::vector<std::string> notes_on_files(const Scenario& scenario) {
  std::vector<std::string> all = scenario.building() ? std::vector<std::string>() : scenario.floor()->notes();
  const auto add = [&](const std::vector<std::string>& notes) {
    for (const std::string& note : notes) {
      if (std::ranges::count(all, note) == 0) {
        all.push_back(note);
      }
    }
  };
  if (scenario.building()) {
    add(scenario.building()->notes);
  }
  if (scenario.relief()) {
    add(scenario.relief()->notes);
  }
  for (const Mesh& mesh : scenario.settings().meshes) {
    if (!mesh.file.path.empty()) {
      add(scenario.surface(mesh).notes);
    }
  }
  for (const auto& [name, beacon] : scenario.settings().beacons) {
    add(scenario.assets().notes(beacon.file.path));
  }
  return all;
}

}  // namespace throng
