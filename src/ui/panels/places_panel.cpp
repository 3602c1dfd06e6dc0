// Doors, zones, measures, obstacles and walls, each with its values.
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
  show_levels(workspace);
  for (const char* path : {"doors", "zones", "measures", "recordings", "world.obstacles", "world.walls"}) {
    show_items(workspace, path);
  }
}

}  // namespace throng::ui
