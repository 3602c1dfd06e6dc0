#include "ui/shell/overlay.hpp"

#include <fmt/format.h>
#include <imgui_impl_opengl3.h>

#include "ui/tools/stage.hpp"
#include "ui/widgets/widgets.hpp"

namespace throng::ui {
namespace {

/// The legend of named colours. `corner` is its lower right one. Returns its height.
float draw_states(ImDrawList& draw, const ColorScale& scale, Vec2 corner) {
  const std::vector<std::string>& names = scale.names;
  Vec2 cell(em(6), em(1.25F));
  std::ranges::for_each(names, [&](const std::string& name) {
    cell.x = std::max(cell.x, ImGui::CalcTextSize(name.c_str()).x + em(1.4F));
  });
  const Vec2 start = corner - cell * Vec2((names.size() + 3) / 4, std::min<size_t>(names.size(), 4));
  draw.AddRectFilled(im(start - em(0.4F)), im(corner + em(0.4F)), kPlate, em(0.3F));
  for (size_t state = 0; state < names.size(); ++state) {
    const Vec2 at = start + cell * Vec2(state / 4, state % 4);
    draw.AddCircleFilled(im(at + em(0.55F)), em(0.33F),
                         packed(ramp_color(ColorScale::Ramp::states,
                                           (static_cast<float>(state) + 0.5F) / (scale.top - scale.low))));
    draw.AddText(im(at + Vec2(em(1.2F), 0)), kText, names[state].c_str());
  }
  return corner.y - start.y + em(1.2F);
}

/// `corner` is the legend's lower right one. Returns its height.
float draw_legend(ImDrawList& draw, const ColorScale& scale, Vec2 corner) {
  if (scale.top == 0 || scale.ramp == ColorScale::Ramp::states) {
    return scale.top == 0 ? 0 : draw_states(draw, scale, corner);
  }
  constexpr int kStops = 24;
  const Vec2 size(em(12), em(2.9F));
  const Vec2 start = corner - size;
  draw.AddRectFilled(im(start - em(0.4F)), im(corner + em(0.4F)), kPlate, em(0.3F));
  draw.AddText(im(start), kText,
               (*scale.unit == '\0' ? scale.label : fmt::format("{} ({})", scale.label, scale.unit)).c_str());
  for (int stop = 0; stop < kStops; ++stop) {
    const Vec2 shares = Vec2(stop, stop + 1) / static_cast<float>(kStops);
    const ImU32 left = packed(ramp_color(scale.ramp, shares.x));
    const ImU32 right = packed(ramp_color(scale.ramp, shares.y));
    draw.AddRectFilledMultiColor(im(start + Vec2(shares.x * size.x, em(1.2F))),
                                 im(start + Vec2(shares.y * size.x, em(1.8F))), left, right, right, left);
  }
  for (const float share : {0.0F, 0.5F, 1.0F}) {
    const std::string label = fmt::format("{:g}", tidy(glm::mix(scale.low, scale.top, share), 3));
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

void draw_overlay(ImDrawList& draw, const Renderer& renderer, const Look& look, const Lens& lens, Vec2 corner) {
  const float metres = round_down_nicely(em(9) * lens.metres_per_pixel());
  const Vec2 start = corner + Vec2(em(1.2F), lens.size.y - em(1.2F));
  const Vec2 end = start + Vec2(metres / lens.metres_per_pixel(), 0);
  const std::string label = length_text(metres);
  // Among the people, no one scale holds.
  if (look.camera.placed == 0) {
    draw.AddRectFilled(im(start - Vec2(em(0.4F), em(1.6F))), im(end + em(0.4F)), kPlate, em(0.3F));
    draw.AddLine(im(start), im(end), kText, em(0.12F));
    draw.AddText(im(start - Vec2(0, em(1.3F))), kText, label.c_str());
  }

  const std::string clock = clock_text(renderer.time());
  const Vec2 clock_size = vec(ImGui::CalcTextSize(clock.c_str()));
  const Vec2 clock_at = corner + Vec2(lens.size.x - clock_size.x - em(1.2F), em(1));
  draw.AddRectFilled(im(clock_at - em(0.3F)), im(clock_at + clock_size + em(0.3F)), kPlate, em(0.3F));
  draw.AddText(im(clock_at), kText, clock.c_str());

  const SceneView& scene = renderer.scene();
  if (const Vec3 shift = recordings_shift(scene); shift != Vec3(0.0F)) {
    const auto [low, high] = scene.bounds();
    for (const auto& [words, offset] : {std::pair{"simulated", Vec3(0.0F)}, {"measured", shift}}) {
      if (const auto at = lens.pixel_of(Vec3((low.x + high.x) / 2, high.y, 0) + offset)) {
        draw.AddText(im(corner + *at + Vec2(-ImGui::CalcTextSize(words).x / 2, em(0.4F))), kText, words);
      }
    }
  }

  Vec2 legend_corner = corner + lens.size - em(1.2F);
  legend_corner.y -= draw_legend(draw, renderer.particle_scale(look), legend_corner);
  draw_legend(draw, renderer.map_scale(), legend_corner);
}

void FilmOverlay::close() {
  if (context_ != nullptr) {
    ImGuiContext* outer = ImGui::GetCurrentContext();
    ImGui::SetCurrentContext(context_);
    ImGui_ImplOpenGL3_Shutdown();
    ImGui::DestroyContext(std::exchange(context_, nullptr));
    ImGui::SetCurrentContext(outer);
  }
}

void FilmOverlay::draw(const Renderer& renderer, const Look& look, glm::ivec2 size) {
  ImGuiContext* outer = ImGui::GetCurrentContext();
  if (std::exchange(height_, size.y) != size.y) {
    close();
    context_ = ImGui::CreateContext();
    ImGui::SetCurrentContext(context_);
    ImGui::GetIO().IniFilename = nullptr;
    apply_theme(std::clamp(static_cast<float>(size.y) / 720, 0.6F, 4.0F), 1);
    ImGui_ImplOpenGL3_Init("#version 330");
  }
  ImGui::SetCurrentContext(context_);
  ImGui::GetIO().DisplaySize = im(size);
  ImGui_ImplOpenGL3_NewFrame();
  ImGui::NewFrame();
  draw_overlay(*ImGui::GetForegroundDrawList(), renderer, look, look.camera.lens(renderer.scene(), size),
               Vec2(0.0F));
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  ImGui::SetCurrentContext(outer);
}

}  // namespace throng::ui
