// How the scene is shown, and the camera's keys.
#include <fmt/format.h>

#include "params/reflect.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/param_table.hpp"
#include "ui/widgets/widgets.hpp"

namespace throng::ui {
namespace {

void show_keys(Workspace& workspace) {
  const std::vector<CameraKey> keys = workspace.view.keys;
  if (button("Set a key here", "The camera will stand as it does now at this time of the run (K)")) {
    workspace.set_camera_key();
  }
  ImGui::SameLine();
  ImGui::BeginDisabled(keys.empty());
  ImGui::Checkbox("Follow the keys", &workspace.on_keys);
  ImGui::EndDisabled();
  tooltip("The view, and so a recording, moves through the keys. Steering by hand turns this off.");
  for (size_t index = 0; index < keys.size(); ++index) {
    ImGui::PushID(static_cast<int>(index));
    if (ImGui::Button(clock_text(keys[index].at).c_str(), {em(6), 0})) {
      workspace.session.seek(workspace.settings().step_at(keys[index].at));
      workspace.on_keys = true;
    }
    tooltip("Go there");
    ImGui::SameLine();
    text(fmt::format("zoom {:.3g}×", keys[index].zoom), kFaint);
    ImGui::SameLine(em(14));
    if (button("Remove")) {
      workspace.edit({fmt::format("view.keys.{}", index), nullptr});
    }
    ImGui::PopID();
  }
}

}  // namespace

void show_view(Workspace& workspace) {
  const Json values = dump(workspace.view);
  const auto receive = [&](const std::string& key, const Json& value) {
    Json changed = workspace.given("view");
    changed[key] = value;
    changed.erase(value.is_null() ? key : (key.starts_with("color_") && key != "color_max" ? "color_max" : ""));
    workspace.edit({"view", changed});
  };
  const char* state = workspace.view.color_by == Shade::behaviour ? "color_state" : "";
  param_table(workspace, *scenario_spec().member("view"), {{"", {"view"}, &values}},
              {"", {"color_by", state, "color_max", "map", "trails", "overlays"}, {}, receive});
  if (bool beside = workspace.settings().view.side_by_side;
      !workspace.settings().recordings.empty() && ImGui::Checkbox("Recordings beside the run", &beside)) {
    workspace.edit({"view.side_by_side", beside});
  }
  ImGui::Checkbox("High quality", &workspace.look.fine);
  tooltip("Smooth edges and ambient occlusion. Recordings have them regardless.");
  if (ImGui::CollapsingHeader("Camera", ImGuiTreeNodeFlags_DefaultOpen)) {
    if (button("Reset the camera", "Home")) {
      workspace.reset_camera();
    }
    show_keys(workspace);
  }
}

}  // namespace throng::ui
