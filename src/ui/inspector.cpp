#include "ui/inspector.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ui/overlay.hpp"

namespace throng::ui {
namespace {

void row(const char* label, const std::string& value) {
  text(label, kFaint);
  ImGui::SameLine(em(6.5F));
  text(value);
}

void show_values(const Workspace& workspace, const Portrait& portrait, glm::dvec3 at) {
  const Crowd& crowd = workspace.settings().crowds[portrait.tag.crowd()];
  row("Crowd", crowd.name);
  row("State", choices(Activity{})[static_cast<size_t>(portrait.activity)]);
  row("Position", fmt::format("{:.5g} m", fmt::join(&at.x, &at.x + workspace.settings().dims(), ", ")));
  row("Speed", fmt::format("{:.3g} m/s", glm::length(portrait.velocity)));
  row("Size", fmt::format("{}, {:.3g} kg", length_text(tidy(portrait.radius, 3)), portrait.mass));
  if (crowd.contact.enabled) {
    row("Body force", fmt::format("{:.4g} N", portrait.body_force));
  }
  if (crowd.combat.enabled) {
    row("Health", fmt::format("{:.0f} %", 100 * saturate(1 - portrait.wounds)));
  }
  if (crowd.walk.enabled) {
    row("Free speed", fmt::format("{:.2f} m/s", portrait.walker.speed()));
    const size_t leg = portrait.walker.leg();
    if (const Destination* next = leg < crowd.walk.route.size()
                                      ? &crowd.walk.route[leg]
                                      : (crowd.walk.goal ? &*crowd.walk.goal : nullptr);
        next != nullptr && !next->zones.empty()) {
      const bool has_chosen = next->choose == GoalChoice::quickest &&
                              portrait.walker.choice < next->zones.size() && !portrait.walker.waiting();
      row("Bound for", has_chosen ? next->zones[portrait.walker.choice]
                                  : (next->zones.size() == 1 ? next->zones[0] : "the nearest zone"));
    }
  }
  if (!workspace.tables().beacons.rows.empty()) {
    row("Level", fmt::format("{:.1f} dB", portrait.level));
  }
}

}  // namespace

void show_inspector(const Stage& stage) {
  Workspace& workspace = stage.workspace;
  const std::optional<uint32_t> id = workspace.session.controls().watched;
  if (!id) {
    return;
  }
  const std::optional<Portrait>& portrait = workspace.report.watched;
  const glm::dvec3 at =
      portrait ? glm::dvec3(portrait->position) + workspace.tables().heritage.origin : glm::dvec3(0.0);
  if (portrait) {
    ImGui::GetWindowDrawList()->AddCircle(stage.on_screen(at),
                                          1.5F * portrait->radius / stage.lens.metres_per_pixel() + em(0.3F),
                                          kText, 0, em(0.12F));
  }
  begin_plate("inspector", stage.corner + Vec2(stage.lens.size.x - em(0.9F), em(3)), {1, 0});
  ImGui::Dummy({em(15), 0});
  text(fmt::format("Particle {}", *id), kAccent);
  portrait ? show_values(workspace, *portrait, at) : text("It is not in the scene.", kFaint);
  ImGui::Checkbox("Follow (F)", &workspace.following);
  locate("follow");
  ImGui::SameLine();
  if (button("Close")) {
    workspace.watch(std::nullopt);
  }
  ImGui::End();
}

}  // namespace throng::ui
