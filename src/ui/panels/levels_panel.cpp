#include "ui/panels/levels_panel.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "ui/widgets/item_list.hpp"
#include "ui/widgets/theme.hpp"
#include "ui/widgets/widgets.hpp"

namespace throng::ui {
namespace {

constexpr double kUsualStorey = 3.5;  // m

/// From the lowest up.
std::vector<std::string> levels_by_height(const Settings& settings) {
  std::vector<std::pair<std::string, Level>> levels(settings.levels.begin(), settings.levels.end());
  std::ranges::stable_sort(levels, {}, [](const auto& level) { return level.second.elevation; });
  std::vector<std::string> names;
  std::ranges::for_each(levels, [&](const auto& level) { names.push_back(level.first); });
  return names;
}

/// Puts a level with the same plan as the one at hand on top of the building, and returns its name.
std::string add_level(Workspace& workspace) {
  const Settings& settings = workspace.settings();
  Json levels = workspace.given("levels");
  if (settings.levels.empty()) {
    levels = {{"ground", {{"elevation", 0}}}};
  }
  Json level = levels[workspace.level() != nullptr ? workspace.level()->name : "ground"];
  level["elevation"] =
      tidy(kUsualStorey +
           (settings.levels.empty() ? 0 : settings.levels(levels_by_height(settings).back()).elevation));
  const std::string name = fresh_level_name(settings, fmt::format("level {}", levels.size()));
  levels[name] = level;
  workspace.edit({"levels", levels});
  return name;
}

/// Copies the walls, obstacles and doors of the level at hand.
void copy_furniture(Workspace& workspace, const std::string& level) {
  for (const std::string path : {"world.walls", "world.obstacles", "doors"}) {
    const Spec& spec = spec_at(scenario_spec(), workspace.values(), path)->item();
    const Json items = workspace.given(path);
    Json all = items;
    for (const auto& [key, given] : items.items()) {
      if (Json item = spec.expand(given); workspace.is_at_hand(item.value("level", ""))) {
        item["level"] = level;
        all.is_array() ? all.push_back(item) : all.update({{fmt::format("{} on {}", key, level), item}});
      }
    }
    if (all != items) {
      workspace.edit({path, all});
    }
  }
}

}  // namespace

void show_levels(Workspace& workspace) {
  if (workspace.settings().dims() == 3) {
    return;
  }
  const bool adds =
      button("Add a level", "Puts a bare floor with the same plan on top. Then draw a Stair to it.");
  ImGui::SameLine();
  const bool copies =
      button("Copy the level", "The same, with the walls, obstacles and doors of the level at hand");
  if (adds || copies) {
    const std::string name = add_level(workspace);
    if (copies) {
      copy_furniture(workspace, name);
    }
    workspace.edit({"view.level", name});
  }
  show_items(workspace, "levels");
  show_items(workspace, "links");
  show_items(workspace, "lifts");
}

void show_storey_plate(const Stage& stage) {
  Workspace& workspace = stage.workspace;
  if (workspace.level() == nullptr) {
    return;
  }
  begin_plate("storeys", stage.corner + Vec2(stage.lens.size.x / 2, em(0.8F)), {0.5F, 0});
  constexpr std::array<std::pair<const char*, const char*>, 3> kViews = {
      {{"Whole", "The building as it stands"},
       {"Apart", "Its storeys drawn apart"},
       {"One storey", "The chosen level alone, from above"}}};
  for (size_t index = 0; index < kViews.size(); ++index) {
    const bool is_chosen = workspace.view.storeys == static_cast<StoreyView>(index);
    ImGui::PushStyleColor(ImGuiCol_Button,
                          ImGui::GetColorU32(is_chosen ? ImGuiCol_ButtonActive : ImGuiCol_FrameBg));
    if (button(kViews[index].first, kViews[index].second)) {
      workspace.edit({"view.storeys", choices(StoreyView{})[index]});
    }
    ImGui::PopStyleColor();
    ImGui::SameLine();
  }
  ImGui::SetNextItemWidth(em(9));
  const bool is_open =
      ImGui::BeginCombo("##level", workspace.level()->name.c_str(), ImGuiComboFlags_HeightLarge);
  if (is_open) {
    std::vector<std::string> names = levels_by_height(workspace.settings());
    std::ranges::reverse(names);
    for (const std::string& name : names) {
      ImGui::PushID(name.c_str());
      if (selectable_text(name, name == workspace.level()->name)) {
        workspace.edit({"view.level", name});
      }
      locate("level " + name);
      ImGui::PopID();
    }
    ImGui::EndCombo();
  } else {
    locate("level at hand");
    tooltip("The level that the tools draw on");
  }
  ImGui::End();
}

std::string level_beside(const Settings& settings, const std::string& level) {
  const std::vector<std::string> names = levels_by_height(settings);
  const auto own = std::ranges::find(names, level);
  return own + 1 < names.end() ? own[1] : names[names.size() - 2];
}

Edit new_lift(const Scenario& scenario, glm::dvec2 from, glm::dvec2 to) {
  constexpr double kDepth = 1.5;  // m
  const Strip car{from, to, 0, kDepth};
  const double width = glm::distance(from, to);
  const auto line_at = [&](double depth) {
    const auto point = [](glm::dvec2 at) {
      return Json{tidy(std::round(1e3 * at.x) / 1e3), tidy(std::round(1e3 * at.y) / 1e3)};
    };
    return Json{point(car.point_at(0, depth)), point(car.point_at(width, depth))};
  };
  Json stops = Json::array();
  for (const std::string& level : levels_by_height(scenario.settings())) {
    if (gap_to(scenario.building()->decks_of(level).front().floor, car.point_at(width / 2, -0.5)) == 0) {
      stops.push_back(level);
    }
  }
  return {"lifts." + fresh_level_name(scenario.settings(), "lift"),
          {{"front", line_at(0)}, {"back", line_at(kDepth)}, {"stops", stops}}};
}

std::string fresh_level_name(const Settings& settings, const std::string& stem) {
  std::vector<std::string> names = settings.levels.names();
  std::ranges::copy(settings.links.names(), std::back_inserter(names));
  std::ranges::copy(settings.lifts.names(), std::back_inserter(names));
  return Workspace::fresh_name(stem, names);
}

}  // namespace throng::ui
