// How the scene is shown, and the camera's keys.
#include <fmt/format.h>

#include "params/reflect.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/item_list.hpp"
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
    const CameraKey& key = keys[index];
    text(
        (key.cut ? "cut, " : "") + (key.eyes_of ? std::string("their eyes")
                                                : (key.eye ? "placed" : fmt::format("zoom {:.3g}×", key.zoom))),
        kFaint);
    ImGui::SameLine(em(14));
    if (button("Remove")) {
      workspace.edit({fmt::format("view.keys.{}", index), nullptr});
    }
    ImGui::PopID();
  }
}

void show_camera(Workspace& workspace) {
  if (button("Reset the camera", "Home")) {
    workspace.reset_camera();
  }
  ImGui::SameLine();
  if (bool is_placed = workspace.look.camera.placed > 0; ImGui::Checkbox("Stand in one place", &is_placed)) {
    workspace.place_camera(is_placed);
  }
  locate("stand");
  tooltip("The camera keeps its place in metres, whatever its focal length and whomever it follows.");
  show_keys(workspace);
}

void show_quality(Workspace& workspace) {
  constexpr std::array kNames = {"Suit the machine", "Draft", "Coarse", "Medium", "Fine"};
  int chosen = workspace.chosen_quality ? static_cast<int>(*workspace.chosen_quality) + 1 : 0;
  ImGui::AlignTextToFramePadding();
  text("Quality");
  ImGui::SameLine(em(9.1F));
  ImGui::SetNextItemWidth(em(10));
  if (ImGui::Combo("##quality", &chosen, kNames.data(), kNames.size())) {
    workspace.chosen_quality = chosen > 0 ? std::optional(static_cast<Quality>(chosen - 1)) : std::nullopt;
  }
  tooltip("Of the window's picture. Recordings are always fine.");
}

}  // namespace

void ViewPanel::show(Workspace& workspace) {
  const bool is_lit = throng::is_lit(workspace.view, workspace.settings());
  Json values = dump(workspace.view);
  values["style"] = is_lit ? "lit" : "plain";
  const auto receive = [&](const std::string& key, const Json& value) {
    if (key != "color_by" && key != "color_state") {
      workspace.edit({"view." + key, value});
      return;
    }
    // Another quantity has another scale.
    Json changed = workspace.given("view");
    changed[key] = value;
    changed.erase(value.is_null() ? key : "color_max");
    workspace.edit({"view", changed});
  };
  const auto table = [&](const char* id, std::vector<std::string> keys) {
    ImGui::PushID(id);
    param_table(workspace, *scenario_spec().member("view"), {{"", {"view"}, &values}},
                {filter_, std::move(keys), {}, receive});
    ImGui::PopID();
  };
  const auto section = [&](const char* title) {
    const bool is_open = !filter_.empty() || ImGui::CollapsingHeader(title, ImGuiTreeNodeFlags_DefaultOpen);
    locate(fmt::format("{} section", title));
    return is_open;
  };
  search_field(filter_);
  const char* state = workspace.view.color_by == Shade::behaviour ? "color_state" : "";
  table("look", {"style", "color_by", state, "color_max", "map", "trails"});
  if (bool beside = workspace.settings().view.side_by_side;
      !workspace.settings().recordings.empty() && ImGui::Checkbox("Recordings beside the run", &beside)) {
    workspace.edit({"view.side_by_side", beside});
  }
  if (section("Camera")) {
    table("camera", {"focal_length", "follow", filter_.empty() ? "" : "eye",
                     filter_.empty() && !workspace.view.eyes_of ? "" : "eyes_of"});
    if (filter_.empty()) {
      show_camera(workspace);
    }
  }
  if ((is_lit || !filter_.empty()) && section("Light and scenery")) {
    table("light", {"sun", "visibility", "ground"});
    if (filter_.empty()) {
      paragraph("To add scenery, open or drop a glTF file.", kFaint);
      show_items(workspace, "view.scenery");
    }
  }
  if (section("Recording and quality")) {
    table("film", {"shutter", "overlays"});
    if (filter_.empty()) {
      show_quality(workspace);
    }
  }
}

}  // namespace throng::ui
