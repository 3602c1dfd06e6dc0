#include "ui/shell/sheet_preview.hpp"

#include <fmt/format.h>

#include "render/color_scale.hpp"
#include "ui/shell/overlay.hpp"
#include "ui/widgets/widgets.hpp"

namespace throng::ui {

SheetPreview::SheetPreview(const Imported& building) {
  const PlanSheet sheet(*building.scenario);
  bounds_ = sheet.bounds;
  panels_ = sheet.panels;
  Extent whole;
  std::ranges::for_each(building.scenario->building()->decks,
                        [&](const DeckPlan& deck) { whole.include(Extent::of(deck.floor)); });
  storey_ = whole.high - whole.low;
  fills_.emplace_back(triangles_of(sheet.walkable), IM_COL32(62, 68, 78, 255));
  for (const auto& [zones, color] : {std::pair(&building.shut_in, IM_COL32(150, 110, 50, 255)),
                                     {&building.exits, IM_COL32(70, 200, 120, 255)}}) {
    for (const std::string& name : *zones) {
      fills_.emplace_back(triangles_of(sheet.area_of(building.scenario->settings().zones(name))), color);
    }
  }
  lines_ = {{sheet.steps, kAccent}, {sheet.thin_walls, kText}};
}

void SheetPreview::show(ImVec2 size) const {
  const glm::vec2 corner = vec(ImGui::GetCursorScreenPos());
  ImGui::Dummy(size);
  const glm::dvec2 fit = glm::dvec2(size.x, size.y - em(2.5F)) / (bounds_.high - bounds_.low);
  const double scale = std::min(fit.x, fit.y);
  const auto pixel = [&](glm::dvec2 point) {
    return im(corner +
              glm::vec2(scale * (point.x - bounds_.low.x), em(0.7F) + scale * (bounds_.high.y - point.y)));
  };
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const ImDrawListFlags flags =
      std::exchange(draw.Flags, draw.Flags & ~ImDrawListFlags_AntiAliasedFill);  // or seams would show
  for (const auto& [triangles, color] : fills_) {
    for (const Polygon& triangle : triangles) {
      draw.AddTriangleFilled(pixel(triangle[0][0]), pixel(triangle[0][1]), pixel(triangle[0][2]), color);
    }
  }
  draw.Flags = flags;
  for (const auto& [chains, color] : lines_) {
    for (const Chain& chain : chains) {
      std::ranges::for_each(chain, [&](glm::dvec2 point) { draw.PathLineTo(pixel(point)); });
      draw.PathStroke(color);
    }
  }
  for (const PlanSheet::Panel& panel : panels_) {
    const ImVec2 at = pixel({panel.bounds.low.x, panel.bounds.high.y});
    draw.AddText({at.x, at.y - em(1)}, kFaint, panel.name.c_str());
  }

  const double metres = round_down_nicely(static_cast<float>(em(8) / scale));
  const glm::vec2 start = corner + glm::vec2(0, size.y - em(0.7F));
  const glm::vec2 end = start + glm::vec2(metres * scale, 0);
  draw.AddLine(im(start), im(end), kText, em(0.15F));
  const std::string words = fmt::format("{}    The building measures {} × {}.", length_text(metres),
                                        length_text(tidy(storey_.x, 3)), length_text(tidy(storey_.y, 3)));
  draw.AddText(im(end + glm::vec2(em(0.5F), -em(0.55F))), kText, words.c_str());
}

}  // namespace throng::ui
