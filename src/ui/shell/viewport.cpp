#include "ui/shell/viewport.hpp"

#include "ui/panels/inspector.hpp"
#include "ui/panels/levels_panel.hpp"
#include "ui/shell/overlay.hpp"
#include "ui/widgets/widgets.hpp"

namespace throng::ui {
namespace {

/// The left button pans a flat world and orbits a solid one; the right does the other.
void steer(Camera& camera, const Lens& lens, Vec2 corner, bool flat, bool left_is_taken) {
  const ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsItemActive() && !ImGui::IsItemActivated() &&
      !(left_is_taken && ImGui::IsMouseDown(ImGuiMouseButton_Left))) {
    const bool pans = ImGui::IsMouseDown(ImGuiMouseButton_Middle) ||
                      (ImGui::IsMouseDown(ImGuiMouseButton_Left) == flat) != io.KeyShift;
    if (pans) {
      camera.pan(vec(io.MouseDelta), lens, flat);
    } else {
      camera.orbit(vec(io.MouseDelta) * 5.0F / em(1), flat);
    }
  }
  if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
    camera.zoom_at(vec(io.MousePos) - corner, std::pow(1.2F, io.MouseWheel), lens, flat);
  }
}

}  // namespace

void Viewport::show(Workspace& workspace, Renderer& renderer) {
  const Vec2 corner = vec(ImGui::GetWindowPos());
  const Vec2 size = glm::max(vec(ImGui::GetWindowSize()), 1.0F);
  // The picture is drawn below, but OpenGL reads the texture only when the whole interface is.
  ImGui::GetWindowDrawList()->AddImage(texture_id(picture_.color.id()), im(corner), im(corner + size), {0, 1},
                                       {1, 0});

  ImGui::SetCursorScreenPos(im(corner));
  ImGui::InvisibleButton("scene", im(size),
                         ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                             ImGuiButtonFlags_MouseButtonMiddle);
  locate("scene");

  Look& look = workspace.look;
  workspace.picture_size = size;
  const Lens lens = look.camera.lens(workspace.scene(), size);
  const Stage stage{workspace, lens, corner};
  locate("world min", vec(stage.on_screen({glm::dvec2(workspace.scenario().floor()->low), stage.ground()})));
  locate("world max", vec(stage.on_screen({glm::dvec2(workspace.scenario().floor()->high), stage.ground()})));
  const Camera before = look.camera;
  steer(look.camera, lens, corner, stage.is_flat(), tools.handle(stage));
  workspace.on_keys = workspace.on_keys && look.camera == before;
  workspace.aim_camera();
  look.hidden.clear();
  for (const CrowdBasics& crowd : workspace.settings().crowd_basics()) {
    look.hidden.push_back(workspace.hidden.contains(crowd.name) ? 1 : 0);
  }
  const glm::ivec2 pixels(size * vec(ImGui::GetIO().DisplayFramebufferScale));
  const bool is_moving = workspace.session.controls().playing || workspace.report.sought ||
                         look.camera != before || ImGui::IsMouseDragging(ImGuiMouseButton_Left) ||
                         ImGui::IsMouseDragging(ImGuiMouseButton_Right);
  const Quality quality =
      workspace.chosen_quality.value_or(governor_.choose(is_moving, renderer.is_lit(), pixels));
  // A picture that still holds is drawn again only to make it better.
  if (drawn_ != look || pixels != drawn_size_ || quality > look.quality ||
      (workspace.chosen_quality && quality != look.quality)) {
    look.quality = quality;
    const Stopwatch drawing;
    renderer.draw(look, pixels, picture_);
    if (renderer.is_lit()) {
      glFinish();
      governor_.note(quality, pixels, drawing.seconds());
    }
    drawn_ = look;
    drawn_size_ = pixels;
  }
  draw_overlay(*ImGui::GetWindowDrawList(), renderer, look, lens, corner);
  tools.show_orders(stage);
  show_storey_plate(stage);
  show_inspector(stage);
  tools.handles.show_sizes(stage);
  tools.show_options(stage);
}

}  // namespace throng::ui
