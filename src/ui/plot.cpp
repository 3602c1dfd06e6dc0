#include "ui/plot.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "ui/widgets.hpp"

namespace throng::ui {

void plot(const std::string& title, const std::string& figure, std::span<const double> times,
          const std::vector<Curve>& curves) {
  text(title);
  ImGui::SameLine();
  text(figure, kAccent);
  ImGui::Dummy({ImGui::GetContentRegionAvail().x, em(5)});
  if (!ImGui::IsItemVisible()) {
    return;
  }
  const glm::vec2 corner = vec(ImGui::GetItemRectMin());
  const glm::vec2 size = vec(ImGui::GetItemRectSize());
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled(im(corner), im(corner + size), IM_COL32(22, 24, 29, 255), em(0.25F));
  if (times.size() < 2) {
    return;
  }
  float low = 0;
  float high = 0;
  for (const Curve& curve : curves) {
    low = std::min(low, std::ranges::min(curve.values));
    high = std::max(high, std::ranges::max(curve.values));
  }
  const size_t stride = times.size() / static_cast<size_t>(size.x) + 1;
  for (const Curve& curve : curves) {
    for (size_t point = (times.size() - 1) % stride; point < times.size(); point += stride) {
      const glm::vec2 share((times[point] - times.front()) / (times.back() - times.front()),
                            high > low ? (high - curve.values[point]) / (high - low) : 1);
      draw.PathLineTo(im(corner + em(0.2F) + share * (size - em(0.4F))));
    }
    draw.PathStroke(curve.color, 0, em(0.1F));
  }
  const std::string end = clock_text(times.back());
  draw.AddText(im(corner + em(0.25F)), kFaint, fmt::format("{:.5g}", high).c_str());
  draw.AddText(im(corner + size - vec(ImGui::CalcTextSize(end.c_str())) - em(0.25F)), kFaint, end.c_str());
}

}  // namespace throng::ui
