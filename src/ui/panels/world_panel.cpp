// The scene's own values, the world's, and the events.
#include <fmt/format.h>

#include "ui/panels/panels.hpp"
#include "ui/widgets/param_table.hpp"
#include "ui/widgets/widgets.hpp"

namespace throng::ui {
namespace {

void show_events(Workspace& workspace) {
  const Json& events = workspace.values()["events"];
  for (size_t index = 0; index < events.size(); ++index) {
    ImGui::PushID(static_cast<int>(index));
    const std::string path = fmt::format("events.{}", index);
    if (ImGui::TreeNode("event", "%s  %s", clock_text(events[index]["at"].get<double>()).c_str(),
                        events[index]["set"].get<std::string>().c_str())) {
      param_table(workspace, scenario_spec().member("events")->item(), {{"", {path}, &events[index]}});
      if (button("Remove")) {
        workspace.edit({path, nullptr});
      }
      ImGui::TreePop();
    }
    ImGui::PopID();
  }
  if (button("Add an event", "Sets or ramps any value at a given time")) {
    workspace.add_event();
  }
  paragraph("A change that you make during the run is saved as an event at that time.", kFaint);
}

}  // namespace

void WorldPanel::show(Workspace& workspace) {
  search_field(filter_);
  const Spec& root = scenario_spec();
  param_table(
      workspace, root, {{"", {""}, &workspace.values()}},
      {filter_,
       {"name", "description", filter_.empty() ? "" : "hint", "seed", "time_step", "substeps", "duration"},
       {},
       {}});
  const bool shows_world = !filter_.empty() || ImGui::CollapsingHeader("World", ImGuiTreeNodeFlags_DefaultOpen);
  locate("World section");
  if (shows_world) {
    TableOptions options{filter_, {}, {"obstacles", "walls"}, {}};
    if (!workspace.settings().world.min) {
      options.skipped.insert(options.skipped.end(), {"min", "max"});
    }
    param_table(workspace, *root.member("world"), {{"", {"world"}, &workspace.values()["world"]}}, options);
  }
  if (filter_.empty() && ImGui::CollapsingHeader("Events", ImGuiTreeNodeFlags_DefaultOpen)) {
    show_events(workspace);
  }
}

}  // namespace throng::ui
