#include "ui/overlay.hpp"

#include <fmt/format.h>

#include "ui/widgets.hpp"

namespace throng::ui {
namespace {

constexpr ImU32 kPlate = IM_COL32(14, 16, 20, 175);

/// `corner` is the legend's lower right one. Returns its height.
float draw_legend(const ColorScale& scale, Vec2 corner) {
  if (scale.top == 0) {
    return 0;
  }
  constexpr int kStops = 24;
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const Vec2 size(em(12), em(2.9F));
  const Vec2 start = corner - size;
  draw.AddRectFilled(im(start - em(0.4F)), im(corner + em(0.4F)), kPlate, em(0.3F));
  draw.AddText(im(start), kText, fmt::format("{} ({})", scale.label, scale.unit).c_str());
  for (int stop = 0; stop < kStops; ++stop) {
    const Vec2 shares = Vec2(stop, stop + 1) / static_cast<float>(kStops);
    const ImU32 left = packed(ramp_color(scale.ramp, shares.x));
    const ImU32 right = packed(ramp_color(scale.ramp, shares.y));
    draw.AddRectFilledMultiColor(im(start + Vec2(shares.x * size.x, em(1.2F))),
                                 im(start + Vec2(shares.y * size.x, em(1.8F))), left, right, right, left);
  }
  for (const float share : {0.0F, 0.5F, 1.0F}) {
    const std::string label =
        fmt::format("{:g}", Json::parse(fmt::format("{:.2e}", share * scale.top)).get<double>());
    draw.AddText(im(start + Vec2(share * (size.x - ImGui::CalcTextSize(label.c_str()).x), em(1.9F))), kFaint,
                 label.c_str());
  }
  return size.y + em(1.2F);
}

}  // namespace

std::string length_text(double metres) {
  for (const auto& [unit, size] :
       {std::pair{"km", 1e3}, {"m", 1.0}, {"cm", 1e-2}, {"mm", 1e-3}, {"µm", 1e-6}, {"nm", 1e-9}}) {
    if (metres >= 0.9999 * size) {
      return fmt::format("{:.4g} {}", metres / size, unit);
    }
  }
  return fmt::format("{:.3g} m", metres);
}

void draw_overlay(const Workspace& workspace, const Renderer& renderer, const Lens& lens, Vec2 corner) {
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const float metres = round_down_nicely(em(9) * lens.metres_per_pixel());
  const Vec2 start = corner + Vec2(em(1.2F), lens.size.y - em(1.2F));
  const Vec2 end = start + Vec2(metres / lens.metres_per_pixel(), 0);
  const std::string label = length_text(metres);
  draw.AddRectFilled(im(start - Vec2(em(0.4F), em(1.6F))), im(end + em(0.4F)), kPlate, em(0.3F));
  draw.AddLine(im(start), im(end), kText, em(0.12F));
  draw.AddText(im(start - Vec2(0, em(1.3F))), kText, label.c_str());

  const std::string clock = clock_text(workspace.report.summary.time);
  const Vec2 clock_size = vec(ImGui::CalcTextSize(clock.c_str()));
  const Vec2 clock_at = corner + Vec2(lens.size.x - clock_size.x - em(1.2F), em(1));
  draw.AddRectFilled(im(clock_at - em(0.3F)), im(clock_at + clock_size + em(0.3F)), kPlate, em(0.3F));
  draw.AddText(im(clock_at), kText, clock.c_str());

  Vec2 legend_corner = corner + lens.size - em(1.2F);
  legend_corner.y -= draw_legend(renderer.particle_scale(workspace.look), legend_corner);
  draw_legend(renderer.map_scale(), legend_corner);
}

}  // namespace throng::ui
