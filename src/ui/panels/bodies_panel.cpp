// Strands, meshes, colliders and beacons, each with its values.
#include <fmt/format.h>

#include "ui/panels/panels.hpp"
#include "ui/tools/starters.hpp"
#include "ui/widgets/item_list.hpp"
#include "ui/widgets/plot.hpp"
#include "ui/widgets/widgets.hpp"

namespace throng::ui {
namespace {

void show_figures(const BodyFigures& body) {
  if (body.rigid) {
    paragraph(fmt::format("{:.4g} kg, at {:.3g} m/s and {:.3g} rad/s.", body.rigid->mass,
                          glm::length(body.rigid->velocity), glm::length(body.rigid->spin)),
              kFaint);
    return;
  }
  paragraph(
      fmt::format("{} vertices, {} springs. Tension {:.4g} N{}.", grouped(body.vertices), grouped(body.springs),
                  body.tension, body.broken > 0 ? fmt::format(", {} broken", grouped(body.broken)) : ""),
      body.broken > 0 ? kCaution : kFaint);
}

void show_gains(const SceneView& scene, size_t index) {
  const Beacon& beacon = scene.scenario.settings().beacons[index].second;
  const auto gain = [&](int azimuth, int depression) { return scene.beacon_gain(index, azimuth, depression); };
  std::vector<float> around;
  std::vector<float> upright;
  for (int angle = 0; angle < 360; ++angle) {
    around.push_back(gain(angle, 0));
    upright.push_back(angle <= 180 ? gain(0, angle - 90) : gain(180, 270 - angle));
  }
  const float side = std::min(ImGui::GetContentRegionAvail().x / 2 - em(0.3F), em(13));
  polar_plot("From above", around, beacon.bearing, side);
  ImGui::SameLine();
  polar_plot("From the side", upright, beacon.tilt, side);
}

}  // namespace

void show_bodies(Workspace& workspace) {
  const Floor& floor = *workspace.scenario().floor();
  const auto at = [&](double x, double y, double z) {
    return glm::mix(floor.low, floor.high, glm::dvec3(x, y, z));
  };
  if (button("Add a rope")) {
    workspace.edit(new_strand(workspace, at(0.25, 0.5, 0.75), at(0.75, 0.5, 0.75)));
  }
  ImGui::SameLine();
  if (button("Add a sheet", "A net, or in a 2D world a fence")) {
    workspace.edit(new_sheet(workspace));
  }
  if (workspace.settings().dims() == 3) {
    ImGui::SameLine();
    if (button("Add a box", "A rigid one, which falls from above the middle")) {
      workspace.edit(new_box(workspace));
    }
  } else {
    ImGui::SameLine();
  }
  if (button("Add a beacon")) {
    workspace.edit(new_beacon(workspace, at(0.5, 0.5, 0.5), at(0.5, 0.5, 0.5)));
  }
  paragraph("To add a mesh, open or drop an OBJ, PLY or STL file.", kFaint);
  const Summary& summary = workspace.report.summary;
  show_items(workspace, "strands", [&](size_t index) { show_figures(summary.strands[index]); });
  show_items(workspace, "meshes", [&](size_t index) { show_figures(summary.meshes[index]); });
  show_items(workspace, "colliders");
  show_items(workspace, "beacons", [&](size_t index) { show_gains(workspace.scene(), index); });
}

}  // namespace throng::ui
