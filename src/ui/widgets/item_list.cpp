#include "ui/widgets/item_list.hpp"

#include <fmt/format.h>

#include "params/reflect.hpp"
#include "ui/widgets/param_table.hpp"
#include "ui/widgets/widgets.hpp"

namespace throng::ui {
namespace {

/// For an item that has its name for a key.
void show_name(Workspace& workspace, const std::string& path, const std::string& name) {
  static const Spec kNamed = [] {
    Spec section;
    section.kind = Spec::Kind::section;
    section.param.key = "named";
    section.children = {describe(
        std::string(),
        {"name", "Name", "", {}, "Whatever refers to it follows a new name, and the run starts again."})};
    return section;
  }();
  const Json values = {{"name", name}};
  param_table(workspace, kNamed, {{"", {path}, &values}}, {});
}

void show_item(Workspace& workspace, const Spec& spec, const std::string& path, const std::string& title,
               const Json& values, const std::function<void()>& heading) {
  ImGui::AlignTextToFramePadding();
  const bool open = ImGui::TreeNode("item", "%s", title.c_str());
  locate(path);
  for (const std::string key : {"open", "on"}) {
    if (values.contains(key)) {
      ImGui::SameLine(ImGui::GetWindowWidth() - em(6));
      const std::string own = fmt::format("{}.{}", path, key);
      if (bool is_set = values[key] == true; ImGui::Checkbox(key.c_str(), &is_set)) {
        workspace.edit({own, is_set});
      }
      locate(own);
    }
  }
  if (open) {
    heading();
    param_table(workspace, spec, {{"", {path}, &values}}, {"", {}, {"open", "on"}, {}});
    if (button("Remove")) {
      workspace.edit({path, nullptr});
    }
    ImGui::TreePop();
  }
}

}  // namespace

void show_items(Workspace& workspace, const std::string& path, const std::function<void(size_t)>& heading) {
  constexpr size_t kFew = 20;
  const Spec& spec = *spec_at(scenario_spec(), workspace.values(), path);
  std::string pointer = "/" + path;
  std::ranges::replace(pointer, '.', '/');
  const Json& items = workspace.values().at(Json::json_pointer(pointer));
  if (items.empty() ||
      !ImGui::CollapsingHeader(fmt::format("{} ({})###{}", spec.param.label, items.size(), path).c_str(),
                               items.size() <= kFew ? ImGuiTreeNodeFlags_DefaultOpen : 0)) {
    return;
  }
  ImGui::PushID(path.c_str());
  size_t index = 0;
  for (const auto& [key, values] : items.items()) {
    const std::string name = values.value("name", key);
    const std::string item = joined(path, name);
    ImGui::PushID(static_cast<int>(index));
    show_item(workspace, spec.item(), item, name, values, [&] {
      if (heading) {
        heading(index);
      }
      if (spec.kind == Spec::Kind::map && !path.starts_with("view.")) {
        show_name(workspace, item, name);
      }
    });
    ImGui::PopID();
    ++index;
  }
  ImGui::PopID();
}

}  // namespace throng::ui
