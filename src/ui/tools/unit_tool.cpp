#include "ui/tools/unit_tool.hpp"

#include <fmt/format.h>

#include "params/reflect.hpp"

namespace throng::ui {
namespace {

/// A kind of troops.
struct Arm {
  const char* label;
  const char* name;
  double spacing;  ///< m
  const char* keys;
};

constexpr std::array<Arm, 3> kArms = {{
    {"Foot", "foot", 1, R"({ "radius": 0.27, "combat": {} })"},
    {"Archers", "archers", 1.2, R"({ "radius": 0.27, "combat": { "damage": 10, "bow": { "speed": 45 } } })"},
    {"Riders", "riders", 2,
     R"({ "radius": 0.55, "mass": 550,
          "combat": { "speed": 8, "turning_radius": 6, "fight_radius": 1.6, "damage": 25, "health": 200 } })"},
}};

/// Each team has a shade of its colour for each arm.
struct Team {
  const char* label;
  const char* name;
  std::array<const char*, 3> colors;
};

constexpr std::array<Team, 3> kTeams = {{{"Red", "red", {"#e0564f", "#f0958c", "#f0a04c"}},
                                         {"Blue", "blue", {"#4a90d9", "#9cc4ee", "#4cc9c9"}},
                                         {"Green", "green", {"#59b36a", "#a4dba8", "#c2cf4e"}}}};

/// The block whose front rank lies between the two points, from its left end to its right.
struct Block {
  Block(glm::dvec2 from, glm::dvec2 to, double spacing, double ranks)
      : files(std::max(1.0, std::round(glm::distance(from, to) / spacing))),
        facing(glm::normalize(glm::dvec2(from.y - to.y, to.x - from.x))),
        centre((from + to) / 2.0 - facing * (spacing * (ranks - 1) / 2)) {}

  double files;
  glm::dvec2 facing;
  glm::dvec2 centre;
};

Json rounded(glm::dvec2 point, double units) {
  return {tidy(std::round(point.x * units) / units) + 0.0, tidy(std::round(point.y * units) / units) + 0.0};
}

}  // namespace

void outline_formation(const Stage& stage, glm::dvec2 centre, glm::dvec2 facing, glm::dvec2 size, ImU32 color) {
  const glm::dvec2 ahead = facing * (size.x / 2 + 0.5);
  const glm::dvec2 left = glm::dvec2(-facing.y, facing.x) * (size.y / 2 + 0.5);
  const double point = std::min(0.25, 3 / size.y);
  std::vector<ImVec2> corners;
  for (const glm::dvec2 corner :
       {-ahead + left, ahead + left, ahead + point * left, ahead + facing * point * glm::length(left),
        ahead - point * left, ahead - left, -ahead - left}) {
    corners.push_back(stage.on_screen(stage.on_ground(centre + corner)));
  }
  ImGui::GetWindowDrawList()->AddPolyline(corners.data(), static_cast<int>(corners.size()), color,
                                          ImDrawFlags_Closed, em(0.1F));
}

bool choice_button(const std::string& label, bool is_chosen, const std::string& help) {
  ImGui::PushStyleColor(ImGuiCol_Button,
                        ImGui::GetColorU32(is_chosen ? ImGuiCol_ButtonActive : ImGuiCol_FrameBg));
  const bool pressed = button(label, help);
  ImGui::PopStyleColor();
  return pressed;
}

Edit UnitTool::new_unit(const Workspace& workspace, glm::dvec2 from, glm::dvec2 to) const {
  const Arm& arm = kArms[arm_];
  const Block block(from, to, arm.spacing, ranks_[arm_]);
  Json crowd = {{"count", std::llround(block.files * ranks_[arm_])}, {"color", kTeams[team_].colors[arm_]}};
  crowd.update(Json::parse(arm.keys));
  crowd["combat"]["team"] = kTeams[team_].name;
  crowd["spawn"] = {{"points", Json::array({rounded(block.centre, 10)})}};
  if (workspace.level() != nullptr) {
    crowd["spawn"]["level"] = workspace.level()->name;
  }
  crowd["formation"] = {{"shape", "block"},
                        {"files", std::llround(block.files)},
                        {"spacing", arm.spacing},
                        {"facing", rounded(block.facing, 1000)}};
  return {"crowds." + Workspace::fresh_name(fmt::format("{} {}", kTeams[team_].name, arm.name),
                                            workspace.settings().crowd_names()),
          crowd};
}

void UnitTool::handle(const Stage& stage) {
  Workspace& workspace = stage.workspace;
  if (!fronts_.empty() && workspace.is_current()) {
    const Edit unit = new_unit(workspace, fronts_.front().first, fronts_.front().second);
    fronts_.pop_front();
    workspace.edit(unit);
    workspace.selected = {unit.path.substr(unit.path.find('.') + 1)};
  }
  const std::optional<glm::dvec3> pointer = stage.pointer_on_ground();
  if (!pointer) {
    return;
  }
  from_ = ImGui::IsItemActivated() ? glm::dvec2(*pointer) : from_;
  if (glm::distance(from_, glm::dvec2(*pointer)) < kArms[arm_].spacing / 2) {
    return;
  }
  if (ImGui::IsItemActive() && ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
    const Block block(from_, *pointer, kArms[arm_].spacing, ranks_[arm_]);
    outline_formation(stage, block.centre, block.facing,
                      kArms[arm_].spacing * glm::dvec2(ranks_[arm_], block.files), kAccent);
    ImGui::SetTooltip("%.0f files, %s in all", block.files,
                      grouped(static_cast<uint64_t>(block.files * ranks_[arm_])).c_str());
  } else if (ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left)) {
    fronts_.emplace_back(from_, *pointer);
  }
}

void UnitTool::show_options(const Stage& stage) {
  begin_plate("unit", stage.corner + Vec2(stage.lens.size.x / 2, stage.lens.size.y - em(0.6F)), {0.5F, 1});
  for (size_t arm = 0; arm < kArms.size(); ++arm) {
    arm_ = choice_button(kArms[arm].label, arm == arm_, "") ? arm : arm_;
    ImGui::SameLine();
  }
  ImGui::SameLine(0, em(1.5F));
  for (size_t team = 0; team < kTeams.size(); ++team) {
    team_ = choice_button(kTeams[team].label, team == team_, "Its team") ? team : team_;
    ImGui::SameLine();
  }
  ImGui::SameLine(0, em(1.5F));
  number_field("ranks", ranks_[arm_], {1, 1000, 1, 30}, "ranks", em(6), true);
  locate("ranks");
  ranks_[arm_] = std::clamp(ranks_[arm_], 1.0, 1000.0);
  text("Drag along the front rank, from its left end to its right.", kFaint);
  ImGui::End();
}

}  // namespace throng::ui
