// The crowd-by-crowd table as a matrix.
#include <fmt/format.h>

#include "ui/panels/panels.hpp"
#include "ui/widgets/param_table.hpp"
#include "ui/widgets/widgets.hpp"

namespace throng::ui {
namespace {

constexpr std::array<std::pair<const char*, float PairRow::*>, 6> kCoefficients = {
    {{"spring", &PairRow::spring},
     {"damping", &PairRow::damping},
     {"shear", &PairRow::shear},
     {"attraction", &PairRow::attraction},
     {"friction", &PairRow::friction},
     {"viscosity", &PairRow::viscosity}}};

const Spec& pair_spec() { return scenario_spec().member("pairs")->item(); }

}  // namespace

void PairsPanel::show(Workspace& workspace) {
  const size_t crowds = workspace.settings().crowds.size();
  paragraph("How two crowds meet: by the harmonic mean of their values, unless you set one here.", kFaint);
  if (crowds == 0) {
    return;
  }
  chosen_ = {std::min(chosen_.first, crowds - 1), std::min(chosen_.second, crowds - 1)};
  ImGui::SetNextItemWidth(em(10));
  ImGui::Combo("##coefficient", &coefficient_, "Spring\0Damping\0Shear\0Attraction\0Friction\0Viscosity\0");
  ImGui::SameLine();
  text(pair_spec().member(kCoefficients[coefficient_].first)->param.unit, kFaint);
  show_matrix(workspace);
  show_pair(workspace);
}

void PairsPanel::show_matrix(Workspace& workspace) {
  const SharedList<CrowdBasics> crowds = workspace.settings().crowd_basics();
  const Vec2 cell(em(3.9F), em(1.5F));
  const Vec2 whole = cell * static_cast<float>(crowds.size() + 1);
  ImGui::BeginChild("matrix", {0, std::min(whole.y + em(1.2F), em(17))}, {},
                    ImGuiWindowFlags_HorizontalScrollbar);
  const Vec2 origin = vec(ImGui::GetCursorScreenPos());
  const Vec2 corner = vec(ImGui::GetWindowPos());
  if (ImGui::InvisibleButton("cells", im(whole)) &&
      glm::all(glm::greaterThan(vec(ImGui::GetMousePos()) - corner, cell))) {
    const glm::ivec2 at((vec(ImGui::GetMousePos()) - origin) / cell);
    chosen_ = {at.y - 1, at.x - 1};
  }
  // Only the cells in view are drawn, and the names stay in view.
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const auto put = [&](Vec2 at, ImU32 ground, ImU32 ink, const std::string& words) {
    draw.AddRectFilled(im(at), im(at + cell - 2.0F), ground, em(0.15F));
    draw.PushClipRect(im(at), im(at + cell - 4.0F), true);
    draw.AddText(im(at + em(0.2F)), ink, words.c_str());
    draw.PopClipRect();
  };
  const glm::uvec2 first((corner - origin) / cell);
  const glm::uvec2 last =
      glm::min(first + glm::uvec2(vec(ImGui::GetWindowSize()) / cell) + 1U, glm::uvec2(crowds.size()));
  const ImU32 paper = ImGui::GetColorU32(ImGuiCol_WindowBg);
  for (size_t row = first.y; row < last.y; ++row) {
    for (size_t column = first.x; column < last.x; ++column) {
      const auto [values, overridden] = workspace.scene().pair(row, column);
      const bool is_chosen = std::minmax(row, column) == std::minmax(chosen_.first, chosen_.second);
      put(origin + cell * Vec2(column + 1, row + 1),
          ImGui::GetColorU32(is_chosen ? ImGuiCol_HeaderHovered : ImGuiCol_FrameBg),
          overridden ? kCaution : kText, fmt::format("{:.5g}", values.*kCoefficients[coefficient_].second));
    }
    put({corner.x, origin.y + cell.y * static_cast<float>(row + 1)}, paper,
        packed(crowds[row].color.value_or(Color()).rgb), crowds[row].name);
  }
  for (size_t column = first.x; column < last.x; ++column) {
    put({origin.x + cell.x * static_cast<float>(column + 1), corner.y}, paper,
        packed(crowds[column].color.value_or(Color()).rgb), crowds[column].name);
  }
  put(corner, paper, paper, "");
  ImGui::EndChild();
}

void PairsPanel::show_pair(Workspace& workspace) const {
  const Settings& settings = workspace.settings();
  const std::vector<std::string> names = {settings.crowd_basics()[chosen_.first].name,
                                          settings.crowd_basics()[chosen_.second].name};
  const auto listed = std::ranges::find_if(
      settings.pairs, [&](const Pair& pair) { return std::ranges::is_permutation(pair.between, names); });
  const std::string path = fmt::format("pairs.{}", listed - settings.pairs.begin());
  Json values;
  for (const auto& [key, member] : kCoefficients) {
    values[key] = json_number(workspace.scene().pair(chosen_.first, chosen_.second).first.*member);
  }
  const auto receive = [&](const std::string& key, const Json& value) {
    Json pair = listed == settings.pairs.end() ? Json{{"between", names}} : workspace.given(path);
    pair[key] = value;
    workspace.edit({path, pair});
  };
  param_table(workspace, pair_spec(), {{names[0] + " and " + names[1], {path}, &values}},
              {"", {}, {"between"}, receive});
  if (button("Use the means", "", listed != settings.pairs.end())) {
    workspace.edit({path, nullptr});
  }
}

}  // namespace throng::ui
