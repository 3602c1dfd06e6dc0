#include "ui/widgets/plot.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "ui/widgets/widgets.hpp"

namespace throng::ui {

void plot(const std::string& title, const std::string& figure, std::span<const double> times,
          const std::vector<Curve>& curves) {
  text(title);
  ImGui::SameLine();
  text(figure, kAccent);
  for (const Curve& curve : curves) {
    if (curve.label != nullptr) {
      const bool follows_label = &curve != curves.data() && (&curve - 1)->label != nullptr;
      if (follows_label) {
        ImGui::SameLine();
      }
      text(curve.label, curve.color);
    }
  }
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
  double end_time = times.back();
  for (const Curve& curve : curves) {
    end_time = std::max(end_time, curve.times.empty() ? 0 : curve.times.back());
    low = std::min(low, std::ranges::min(curve.values));
    high = std::max(high, std::ranges::max(curve.values));
  }
  for (const Curve& curve : curves) {
    const std::span<const double> own = curve.times.empty() ? times : curve.times;
    const size_t stride = own.size() / static_cast<size_t>(size.x) + 1;
    for (size_t point = (own.size() - 1) % stride; point < own.size(); point += stride) {
      const glm::vec2 share((own[point] - times.front()) / (end_time - times.front()),
                            high > low ? (high - curve.values[point]) / (high - low) : 1);
      draw.PathLineTo(im(corner + em(0.2F) + share * (size - em(0.4F))));
    }
    draw.PathStroke(curve.color, 0, em(0.1F));
  }
  const auto label = [&](const std::string& words, glm::vec2 place) {
    const glm::vec2 extent = vec(ImGui::CalcTextSize(words.c_str()));
    const glm::vec2 at = corner + em(0.3F) + place * (size - extent - em(0.6F));
    draw.AddRectFilled(im(at), im(at + extent), IM_COL32(22, 24, 29, 200), em(0.25F));
    draw.AddText(im(at), kFaint, words.c_str());
  };
  label(fmt::format("{:.5g}", high), {0, 0});
  if (low < 0) {
    label(fmt::format("{:.5g}", low), {0, 1});
  }
  label(clock_text(end_time), {1, 1});
}

void polar_plot(const char* title, std::span<const float> fields, float turn, float side) {
  constexpr float kRange = 30;  // dB
  ImGui::BeginGroup();
  text(title, kFaint);
  ImGui::Dummy({side, side});
  tooltip("The rings are 10 dB apart.");
  const glm::vec2 centre = vec(ImGui::GetItemRectMin()) + side / 2;
  ImGui::EndGroup();
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const float radius = 0.47F * side;
  draw.AddCircleFilled(im(centre), radius, IM_COL32(22, 24, 29, 255), 64);
  for (const float share : {1.0F, 2.0F / 3, 1.0F / 3}) {
    draw.AddCircle(im(centre), share * radius, ImGui::GetColorU32(ImGuiCol_Button), 64);
  }
  for (size_t degree = 0; degree < fields.size(); ++degree) {
    const float angle = glm::radians(static_cast<float>(degree) + turn);
    const float share = std::clamp(1 + 20 * std::log10(std::max(fields[degree], 1e-6F)) / kRange, 0.0F, 1.05F);
    draw.PathLineTo(im(centre + share * radius * glm::vec2(std::sin(angle), -std::cos(angle))));
  }
  draw.PathStroke(kCaution, ImDrawFlags_Closed, em(0.1F));
}

}  // namespace throng::ui
