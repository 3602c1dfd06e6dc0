#include "ui/panels/inspector.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ui/shell/overlay.hpp"

namespace throng::ui {
namespace {

void row(const char* label, const std::string& value) {
  text(label, kFaint);
  ImGui::SameLine(em(6.5F));
  text(value);
}

void show_values(const Workspace& workspace, const ParticleDetails& details, glm::dvec3 at) {
  row("Crowd", workspace.settings().crowd_basics()[details.crowd].name);
  if (!details.profile.empty()) {
    row("Profile", details.profile);
  }
  row("State", choices(Activity{})[static_cast<size_t>(details.activity)]);
  row("Position",
      fmt::format(
          "{:.5g} m",
          fmt::join(&at.x, &at.x + (workspace.scene().uses(feature::kLevels) ? 3 : workspace.settings().dims()),
                    ", ")));
  row("Speed", fmt::format("{:.3g} m/s", glm::length(details.velocity)));
  if (details.spin) {
    row("Spin", fmt::format("{:.3g} rad/s", *details.spin));
  }
  row("Size", fmt::format("{}, {:.3g} kg", length_text(tidy(details.radius, 3)), details.mass));
  if (details.body_force) {
    row("Body force", fmt::format("{:.4g} N", *details.body_force));
  }
  if (details.health) {
    row("Health", fmt::format("{:.0f} %", 100 * *details.health));
  }
  if (details.free_speed) {
    row("Free speed", fmt::format("{:.2f} m/s", *details.free_speed));
  }
  if (!details.destination.empty()) {
    row("Destination", details.destination);
  }
  if (details.level) {
    row("Level", fmt::format("{:.1f} dB", *details.level));
  }
  for (const auto& [field, value] : details.own) {
    const bool is_named = value >= 0 && value < static_cast<double>(field->choices.size());
    row(field->param.label, is_named ? field->choices[static_cast<size_t>(value)]
                                     : fmt::format("{:.6g} {}", value, field->param.unit));
  }
}

}  // namespace

void show_inspector(const Stage& stage) {
  Workspace& workspace = stage.workspace;
  const std::optional<uint32_t> id = workspace.session.controls().watched;
  if (!id) {
    return;
  }
  const std::optional<ParticleDetails>& details = workspace.report.watched;
  const glm::dvec3 at =
      details ? glm::dvec3(details->position) + workspace.scene().invariants.origin : glm::dvec3(0.0);
  if (details && workspace.view.eyes_of != id) {
    ImGui::GetWindowDrawList()->AddCircle(stage.on_screen(at),
                                          1.5F * details->radius / stage.lens.metres_per_pixel() + em(0.3F),
                                          kText, 0, em(0.12F));
  }
  begin_plate("inspector", stage.corner + Vec2(stage.lens.size.x - em(0.9F), em(3)), {1, 0});
  ImGui::Dummy({em(15), 0});
  text(fmt::format("Particle {}", *id), kAccent);
  if (details) {
    show_values(workspace, *details, at);
  } else {
    text("It is not in the scene.", kFaint);
  }
  ImGui::Checkbox("Follow (F)", &workspace.following);
  locate("follow");
  ImGui::SameLine();
  if (const bool is_inside = workspace.view.eyes_of == id;
      details && workspace.scene().crowds()[details->crowd].kind >= FigureKind::person) {
    if (button(is_inside ? "Step out" : "Their eyes", "The camera sees what this person sees")) {
      workspace.edit({"view.eyes_of", is_inside ? Json() : Json(*id)});
    }
    ImGui::SameLine();
  }
  if (button("Close")) {
    workspace.watch(std::nullopt);
  }
  ImGui::End();
}

}  // namespace throng::ui
