#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include "ui/panels/panels.hpp"
#include "ui/widgets/item_list.hpp"
#include "ui/widgets/param_table.hpp"
#include "ui/widgets/widgets.hpp"

namespace throng::ui {
namespace {

/// A few particles anywhere in the world, walking to the zones if there are any.
void add_crowd(Workspace& workspace) {
  const Settings& settings = workspace.settings();
  Json crowd = {{"count", 100}};
  if (!settings.crowds.empty()) {
    const SharedList<CrowdBasics> crowds = settings.crowd_basics();
    const CrowdBasics& first = crowds.front();
    const Json contact = dump_crowd(settings, 0)["contact"];
    crowd["radius"] = json_number(first.radius.mean);
    crowd["mass"] = json_number(first.mass.mean);
    crowd["contact"] = {{"spring", contact["spring"]}, {"damping", contact["damping"]}};
  }
  if (settings.dims() == 2 && !settings.zones.empty()) {
    crowd = {{"count", 100}, {"walk", {{"goal", settings.zones.names()}}}};
  } else if (settings.dims() == 2 && settings.crowds.empty()) {
    workspace.session.notify(
        {"This crowd has nowhere to go. For people, draw a Zone, turn on Walk and name the zone as its goal.",
         false});
  }
  const std::string name = Workspace::fresh_name("crowd", settings.crowd_names());
  workspace.edit({"crowds." + name, crowd});
  workspace.selected = {name};
}

void duplicate_crowds(Workspace& workspace) {
  std::vector<std::string> names = workspace.settings().crowd_names();
  for (const std::string& original : std::exchange(workspace.selected, {})) {
    Json crowd = workspace.given("crowds." + original);
    if (crowd.is_object()) {
      crowd["name"] = names.emplace_back(Workspace::fresh_name(original, names));
      crowd.erase("color");
      workspace.edit({"crowds." + names.back(), crowd});
      workspace.selected.insert(names.back());
    }
  }
}

void remove_crowds(Workspace& workspace) {
  const auto is_selected = [&](const std::string& name) { return workspace.selected.contains(name); };
  const SharedList<Pair>& pairs = workspace.settings().pairs;
  for (size_t pair = pairs.size(); pair-- > 0;) {
    if (std::ranges::any_of(pairs[pair].between, is_selected)) {
      workspace.edit({fmt::format("pairs.{}", pair), nullptr});
    }
  }
  for (const std::string& name : workspace.selected) {
    workspace.edit({"crowds." + name, nullptr});
  }
  workspace.selected.clear();
}

/// With `solo` it acts on all the other crowds, so that this one can be seen alone.
void toggle_visibility(Workspace& workspace, const std::string& name, bool solo) {
  std::set<std::string>& hidden = workspace.hidden;
  if (!solo) {
    if (hidden.contains(name)) {
      hidden.erase(name);
    } else {
      hidden.insert(name);
    }
    return;
  }
  const std::vector<std::string> names = workspace.settings().crowd_names();
  std::set<std::string> others(names.begin(), names.end());
  others.erase(name);
  hidden = hidden == others ? std::set<std::string>() : others;
}

}  // namespace

void CrowdsPanel::show(Workspace& workspace) {
  if (button("Add", "A new crowd, placed wherever there is room")) {
    add_crowd(workspace);
  }
  ImGui::SameLine();
  if (button("Duplicate", "A copy of each selected crowd", !workspace.selected.empty())) {
    duplicate_crowds(workspace);
  }
  ImGui::SameLine();
  if (button("Remove", "", !workspace.selected.empty())) {
    remove_crowds(workspace);
  }
  ImGui::SameLine();
  search_field(filter_);
  show_list(workspace);
  ImGui::Separator();
  show_parameters(workspace);
}

void CrowdsPanel::show_list(Workspace& workspace) {
  const size_t count = workspace.settings().crowds.size();
  const float row = ImGui::GetTextLineHeight() + 2 * ImGui::GetStyle().CellPadding.y;
  if (!ImGui::BeginTable("list", 5, ImGuiTableFlags_ScrollY,
                         {0, row * (static_cast<float>(std::min<size_t>(count, 7)) + 1.1F)})) {
    return;
  }
  ImGui::TableSetupScrollFreeze(0, 1);
  ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthFixed, em(1));
  ImGui::TableSetupColumn("Crowd", ImGuiTableColumnFlags_WidthStretch);
  for (const char* title : {"Alive", "Dead", "Exited"}) {
    ImGui::TableSetupColumn(title, ImGuiTableColumnFlags_WidthFixed, em(4.3F));
  }
  ImGui::PushStyleColor(ImGuiCol_Text, kFaint);
  ImGui::TableHeadersRow();
  ImGui::PopStyleColor();
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(count));
  while (clipper.Step()) {
    for (int crowd = clipper.DisplayStart; crowd < clipper.DisplayEnd; ++crowd) {
      ImGui::PushID(crowd);
      show_row(workspace, crowd);
      ImGui::PopID();
    }
  }
  ImGui::EndTable();
}

void CrowdsPanel::show_row(Workspace& workspace, size_t crowd) {
  const SharedList<CrowdBasics> crowds = workspace.settings().crowd_basics();
  const std::string& name = crowds[crowd].name;
  const ImGuiIO& io = ImGui::GetIO();
  ImGui::TableNextColumn();
  if (ImGui::InvisibleButton("swatch", {em(1), em(1)})) {
    toggle_visibility(workspace, name, io.KeyCtrl);
  }
  tooltip("Click to hide or show. Ctrl-click to show it alone.");
  const ImVec2 centre = im(vec(ImGui::GetItemRectMin()) + em(0.5F));
  const ImU32 color = packed(crowds[crowd].color.value_or(Color()).rgb);
  if (workspace.hidden.contains(name)) {
    ImGui::GetWindowDrawList()->AddCircle(centre, em(0.36F), color);
  } else {
    ImGui::GetWindowDrawList()->AddCircleFilled(centre, em(0.4F), color);
  }

  ImGui::TableNextColumn();
  if (selectable_text(name, workspace.selected.contains(name))) {
    anchor_ = io.KeyShift ? std::min(anchor_, crowds.size() - 1) : crowd;
    const bool unselects = io.KeyCtrl && workspace.selected.erase(name) > 0;
    workspace.selected = io.KeyCtrl ? workspace.selected : std::set<std::string>();
    for (size_t index = std::min(anchor_, crowd); index <= std::max(anchor_, crowd) && !unselects; ++index) {
      workspace.selected.insert(crowds[index].name);
    }
  }
  locate("crowd " + name);
  const CrowdFigures& figures = workspace.report.summary.crowds[crowd];
  for (const uint32_t number : {figures.alive, figures.dead, figures.exited}) {
    ImGui::TableNextColumn();
    text(grouped(number), number > 0 ? kText : kFaint);
  }
}

void CrowdsPanel::show_parameters(Workspace& workspace) {
  const SharedList<CrowdBasics> crowds = workspace.settings().crowd_basics();
  std::vector<size_t> chosen;
  for (size_t crowd = 0; crowd < crowds.size(); ++crowd) {
    if (workspace.selected.contains(crowds[crowd].name)) {
      chosen.push_back(crowd);
    }
  }
  if (chosen.empty() && anchor_ < crowds.size() && !workspace.selected.empty() &&
      workspace.session.caught_up()) {
    workspace.selected = {crowds[anchor_].name};  // it was renamed
  }
  if (chosen.empty()) {
    paragraph(crowds.empty() ? "There is no crowd yet."
                             : "Select a crowd to edit it. With Ctrl or Shift, select several to compare them "
                               "or edit them together.",
              kFaint);
    return;
  }
  const bool fit = em(8.6F) + em(6.5F) * static_cast<float>(chosen.size()) <= ImGui::GetContentRegionAvail().x;
  if (chosen.size() > 1 && fit) {
    ImGui::Checkbox("Edit them together", &together_);
  }
  std::vector<Column> columns;
  for (const size_t crowd : chosen) {
    if (columns.empty() || (fit && !together_)) {
      columns.push_back({chosen.size() > 1 ? crowds[crowd].name : "", {}, &workspace.crowd_values(crowd)});
    }
    columns.back().paths.push_back("crowds." + crowds[crowd].name);
  }
  TableOptions options{filter_, {}, {}, {}};
  if (columns.size() < chosen.size()) {
    columns.front().title = fmt::format("All {} crowds", chosen.size());
    options.skipped = {"name"};
  }
  ImGui::BeginChild("parameters");
  param_table(workspace, scenario_spec().member("crowds")->item(), columns, options);
  if (workspace.settings().anyone_walks() && filter_.empty()) {
    if (button("Add a profile", "A kind of person of your own, for a crowd's mix")) {
      workspace.edit({"profiles." + Workspace::fresh_name("profile", workspace.settings().profiles.names()),
                      {{"speed", 1.2}}});
    }
    show_items(workspace, "profiles");
  }
  ImGui::EndChild();
}

}  // namespace throng::ui
