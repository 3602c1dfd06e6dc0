// How the scene is shown, and where the time goes.
#include <fmt/format.h>

#include "params/problems.hpp"
#include "params/reflect.hpp"
#include "ui/panels.hpp"
#include "ui/param_table.hpp"
#include "ui/widgets.hpp"

namespace throng::ui {

void show_view(Workspace& workspace) {
  const Spec& spec = *scenario_spec().member("view");
  const Json values = dump(workspace.view);
  const auto receive = [&](const std::string& key, const Json& value) {
    Json changed = values;
    changed[key] = value;
    if (key == "color_by") {
      changed.erase("color_max");
    }
    Problems problems;
    View view;
    load(check(spec, changed, "view", problems), view);
    workspace.set_view(problems.empty() ? view : workspace.view);
  };
  TableOptions options{"", {}, {"speed", "target", "zoom", "yaw", "pitch"}, receive};
  if (!workspace.tables().uses(feature::kWalk)) {
    options.skipped.emplace_back("map");
  }
  param_table(workspace, spec, {{"", {"view"}, &values}}, options);
  ImGui::Checkbox("Fine picture", &workspace.look.fine);
  tooltip("Smooth edges and ambient occlusion. Recordings always have them.");
  if (button("Reset the camera", "Home")) {
    workspace.look.camera = Camera::of(workspace.view, workspace.tables());
  }
}

void show_profile(const Workspace& workspace, double frame_ms) {
  const Report& report = workspace.report;
  const auto mebibytes = [](size_t bytes) {
    return fmt::format("{:.1f} MiB", static_cast<double>(bytes) / (1U << 20U));
  };
  const auto row = [](const std::string& label, const std::string& value, ImU32 color) {
    text(label, color);
    ImGui::SameLine(em(12));
    text(value, color);
  };
  row("A step", fmt::format("{:.3f} ms in {} substeps", report.ms_per_step, workspace.tables().params.substeps),
      kText);
  for (const auto& [label, milliseconds] : report.passes) {
    row("   " + label, fmt::format("{:.3f} ms", milliseconds), kFaint);
  }
  row("Picture and interface", fmt::format("{:.1f} ms", frame_ms), kText);
  row("Simulation memory", mebibytes(Simulation::bytes_needed(workspace.tables())), kText);
  row("Checkpoints", mebibytes(report.checkpoint_bytes), kText);
}

}  // namespace throng::ui
