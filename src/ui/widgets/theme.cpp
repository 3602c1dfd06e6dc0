#include "ui/widgets/theme.hpp"

#include <array>
#include <cmath>

#include "base/resources.hpp"

namespace throng::ui {
namespace {

void load_font(float scale, float density) {
  // Latin, Greek and Cyrillic; punctuation, arrows and mathematics.
  static constexpr std::array<ImWchar, 11> kRanges = {0x20,   0x24F,  0x370,  0x52F,  0x1E00, 0x1EFF,
                                                      0x2010, 0x208F, 0x2190, 0x22FF, 0};
  const std::string_view font = resources().at("font");
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  config.OversampleH = 2;
  ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(font.data()), static_cast<int>(font.size()),
                                             std::round(16 * scale * density), &config, kRanges.data());
  ImGui::GetIO().FontGlobalScale = 1 / density;
}

}  // namespace

void apply_theme(float scale, float density) {
  ImGui::GetIO().Fonts->Clear();
  load_font(scale, density);
  ImGuiStyle& style = ImGui::GetStyle();
  style = ImGuiStyle();
  ImGui::StyleColorsDark();
  style.WindowPadding = {10, 8};
  style.FramePadding = {7, 3};
  style.ItemSpacing = {6, 5};
  style.CellPadding = {3, 2};
  style.IndentSpacing = 12;
  style.ScrollbarSize = 11;
  style.WindowBorderSize = 0;
  style.FrameRounding = style.GrabRounding = style.TabRounding = style.PopupRounding = style.ChildRounding = 4;
  style.ScaleAllSizes(scale);

  const auto paint = [&](ImU32 color, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) {
      style.Colors[part] = ImGui::ColorConvertU32ToFloat4(color);
    }
  };
  paint(kText, {ImGuiCol_Text});
  paint(kFaint, {ImGuiCol_TextDisabled});
  paint(kAccent, {ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_PlotHistogram});
  paint(IM_COL32(30, 33, 39, 255),
        {ImGuiCol_WindowBg, ImGuiCol_MenuBarBg, ImGuiCol_Tab, ImGuiCol_TableHeaderBg, ImGuiCol_ScrollbarBg});
  paint(IM_COL32(36, 40, 47, 255), {ImGuiCol_PopupBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive});
  paint(IM_COL32(47, 52, 61, 255), {ImGuiCol_FrameBg, ImGuiCol_Border, ImGuiCol_Separator});
  paint(IM_COL32(56, 62, 73, 255),
        {ImGuiCol_Button, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ScrollbarGrab});
  paint(IM_COL32(48, 68, 94, 255), {ImGuiCol_Header, ImGuiCol_TabActive});
  paint(IM_COL32(62, 88, 120, 255), {ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_TabHovered});
  paint(IM_COL32(70, 112, 162, 255), {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive});
  paint(IM_COL32(0, 0, 0, 130), {ImGuiCol_ModalWindowDimBg});
}

}  // namespace throng::ui
