// Doors, zones, services, measures, criteria, obstacles and walls, each with its values.
#include "ui/panels/levels_panel.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/item_list.hpp"
#include "ui/widgets/widgets.hpp"

namespace throng::ui {

void show_places(Workspace& workspace) {
  const Settings& settings = workspace.settings();
  paragraph("Draw new ones with the tools at the left of the scene.", kFaint);
  if (button("Add a route pattern", "Counts those who enter some zones in a given order",
             !settings.zones.empty())) {
    const std::vector<std::string> zones = {settings.zones.front().first, settings.zones.back().first};
    workspace.edit(
        {"measures." + Workspace::fresh_name("route", settings.measures.names()), {{"pattern", zones}}});
  }
  const std::vector<std::tuple<const char*, const char*, Json>> criteria = {
      {"Egress time", "out in time", {{"egress_time", 480}}},
      {"Density", "no crush", {{"density", 4}, {"duration", 30}}},
      {"Waiting time", "short waits", {{"waiting_time", 600}}},
      {"Queueing time", "short queues", {{"queueing_time", 180}}}};
  ImGui::SameLine();
  if (button("Add a criterion", "A limit that the run passes or fails", settings.anyone_walks())) {
    ImGui::OpenPopup("criterion");
  }
  if (ImGui::BeginPopup("criterion")) {
    for (const auto& [label, name, limit] : criteria) {
      if (ImGui::MenuItem(label)) {
        workspace.edit({"criteria." + Workspace::fresh_name(name, settings.criteria.names()), limit});
      }
      locate(std::string("criterion ") + label);
    }
    ImGui::EndPopup();
  }
  show_levels(workspace);
  for (const char* path :
       {"doors", "zones", "services", "measures", "criteria", "recordings", "world.obstacles", "world.walls"}) {
    show_items(workspace, path);
  }
}

}  // namespace throng::ui
