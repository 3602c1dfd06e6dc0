// Doors, zones, measures, obstacles and walls, each with its values.
#include <fmt/format.h>

#include "ui/panels.hpp"
#include "ui/param_table.hpp"
#include "ui/widgets.hpp"

namespace throng::ui {
namespace {

void show_item(Workspace& workspace, const Spec& spec, const std::string& path, const std::string& title,
               const Json& values) {
  ImGui::PushID(path.c_str());
  ImGui::AlignTextToFramePadding();
  const bool open = ImGui::TreeNode("item", "%s", title.c_str());
  locate(path);
  if (values.contains("open")) {
    ImGui::SameLine(ImGui::GetWindowWidth() - em(6));
    if (bool is_open = values["open"] == true; ImGui::Checkbox("open", &is_open)) {
      workspace.edit({path + ".open", is_open});
    }
    locate(path + ".open");
  }
  if (open) {
    param_table(workspace, spec, {{"", {path}, &values}}, {"", {}, {"open"}, {}});
    if (button("Remove")) {
      workspace.edit({path, nullptr});
    }
    ImGui::TreePop();
  }
  ImGui::PopID();
}

void show_group(Workspace& workspace, const Spec& spec, const std::string& path, const Json& items) {
  constexpr size_t kFew = 20;
  if (items.empty() ||
      !ImGui::CollapsingHeader(fmt::format("{} ({})###{}", spec.param.label, items.size(), path).c_str(),
                               items.size() <= kFew ? ImGuiTreeNodeFlags_DefaultOpen : 0)) {
    return;
  }
  for (const auto& [key, values] : items.items()) {
    show_item(workspace, spec.item(), fmt::format("{}.{}", path, key), key, values);
  }
}

}  // namespace

void show_places(Workspace& workspace) {
  const Spec& root = scenario_spec();
  paragraph("Draw new ones with the tools at the left of the scene.", kFaint);
  for (const char* key : {"doors", "zones", "measures"}) {
    show_group(workspace, *root.member(key), key, workspace.values()[key]);
  }
  for (const char* key : {"obstacles", "walls"}) {
    show_group(workspace, *root.member("world")->member(key), std::string("world.") + key,
               workspace.values()["world"][key]);
  }
}

}  // namespace throng::ui
