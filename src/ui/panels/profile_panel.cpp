// Where the time and the memory go.
#include <fmt/format.h>

#include "ui/panels/panels.hpp"
#include "ui/widgets/widgets.hpp"

namespace throng::ui {

void show_profile(const Workspace& workspace, FrameTimes frame) {
  const Report& report = workspace.report;
  const auto row = [](const std::string& label, const std::string& value, ImU32 color) {
    text(label, color);
    ImGui::SameLine(em(12));
    text(value, color);
  };
  const uint32_t substeps = workspace.scene().substeps();
  row("A step",
      fmt::format("{:.3f} ms in {} substep{}", report.ms_per_step, substeps, substeps == 1 ? "" : "s"), kText);
  for (const auto& [label, milliseconds] : report.passes) {
    row("   " + label, fmt::format("{:.3f} ms", milliseconds), kFaint);
  }
  row("Picture and interface", fmt::format("{:.1f} ms", frame.drawing), kText);
  row("Buffer swap", fmt::format("{:.1f} ms", frame.swap), kText);
  row("Simulation memory", size_text(Simulation::bytes_needed(workspace.scene())), kText);
  row("Checkpoints", size_text(report.checkpoint_bytes), kText);
  paragraph(
      "Passes are timed one by one while this tab is open and the run plays, so they add up to more than a "
      "step.",
      kFaint);
}

}  // namespace throng::ui
