#include "ui/tools/drag_tool.hpp"

#include <fmt/format.h>

namespace throng::ui {
namespace {

/// Across the view in about a second of play, unless that would cost the run many substeps.
double drag_speed(const Stage& stage) {
  double speed = stage.lens.size.y * stage.lens.metres_per_pixel() / stage.workspace.view.speed;
  const uint32_t substeps = std::max(stage.workspace.scene().substeps(), 8U);
  for (const CrowdView& row : stage.workspace.scene().crowds()) {
    speed = row.touches_bodies
                ? std::min(speed, row.radius.min * substeps / (2 * stage.workspace.settings().time_step))
                : speed;
  }
  return tidy(speed, 2);
}

}  // namespace

/// Moves what is held to the pointer, by an edit of its `key`.
void DragTool::lead(const Stage& stage, const char* key) {
  if (const auto pointer = stage.pointer_beside(at_);
      pointer && !held_.empty() && vec(ImGui::GetIO().MouseDelta) != Vec2(0.0F)) {
    stage.workspace.edit(
        {held_ + key,
         stage.point_json(stage.is_flat() ? glm::dvec3(pointer->x, pointer->y, tidy(at_.z, 4)) : *pointer)});
  }
}

void DragTool::push(const Stage& stage) {
  Workspace& workspace = stage.workspace;
  const float pixels = 0.045F * stage.lens.size.y;
  if (held_.empty() && ImGui::IsItemHovered()) {
    ImGui::GetWindowDrawList()->AddCircle(ImGui::GetMousePos(), pixels, kText);
  }
  const glm::dvec3 middle =
      stage.is_flat() ? glm::dvec3(0.0)
                      : glm::dvec3(workspace.look.camera.target) + workspace.scene().invariants.origin;
  if (const auto pointer = stage.pointer_beside(middle); pointer && ImGui::IsItemClicked()) {
    at_ = *pointer;
    held_ = "colliders." + Workspace::fresh_name("hand", workspace.settings().colliders.names());
    workspace.begin_performance();
    workspace.edit({held_,
                    {{"position", stage.point_json(at_)},
                     {"radius", tidy(pixels * stage.lens.metres_per_pixel(), 2)},
                     {"speed", drag_speed(stage)}}});
  }
  lead(stage, ".position");
}

/// The vertex of a strand or a mesh that lies nearest to the ray by angle, if any is near.
std::optional<DragTool::Vertex> DragTool::find_vertex(const Simulation& simulation, const Ray& ray) {
  const SceneView& scene = *simulation.scene();
  const Settings& settings = scene.scenario.settings();
  const std::vector<Particle> vertices = simulation.vertices();
  std::optional<Vertex> found;
  float least = 4 * ray.spread;
  for (uint32_t index = 0; index < vertices.size(); ++index) {
    const size_t body = vertices[index].crowd;
    const Piece& piece = scene.soft_bodies()->pieces[body];
    const float angle = glm::distance(
        direction_of(Vec3(vertices[index].position - scene.invariants.origin) - ray.origin), ray.direction);
    if (angle < least && piece.kind != Piece::Kind::collider) {
      least = angle;
      const auto& pins = piece.kind == Piece::Kind::strand
                             ? settings.strands[body].pins
                             : settings.meshes[body - settings.strands.size()].pins;
      found = {fmt::format("{}.pins.{}", piece.path(), pins.size()), index - piece.first_vertex,
               vertices[index].position};
    }
  }
  return found;
}

void DragTool::grab(const Stage& stage) {
  Workspace& workspace = stage.workspace;
  if (ImGui::IsItemClicked()) {
    sought_ = workspace.session.ask([ray = stage.pointer_ray()](const Timeline& timeline) {
      return find_vertex(timeline.simulation(), ray);
    });
  }
  if (const std::optional<Vertex> vertex = answer(sought_).value_or(std::nullopt)) {
    if (ImGui::GetIO().KeyCtrl) {
      workspace.edit({vertex->pin, {{"vertex", vertex->index}, {"release_force", 0}}});
      return;
    }
    at_ = vertex->at;
    held_ = vertex->pin;
    workspace.begin_performance();
    workspace.edit({held_, {{"vertex", vertex->index}, {"speed", drag_speed(stage)}}});
  }
  lead(stage, ".to");
}

void DragTool::let_go(Workspace& workspace) {
  if (held_.empty() || ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
    return;
  }
  if (!ImGui::GetIO().KeyShift) {
    workspace.edit({held_, nullptr});
  }
  held_.clear();
  workspace.end_performance();
}

}  // namespace throng::ui
