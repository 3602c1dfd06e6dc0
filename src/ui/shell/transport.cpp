#include "ui/shell/transport.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ui/widgets/widgets.hpp"

namespace throng::ui {
namespace {

/// The scrubber, with the stretch that has been run and marks for events, live edits and camera keys.
void show_timeline(Workspace& workspace, float width) {
  const Report& report = workspace.report;
  const auto last = static_cast<float>(std::max({workspace.last_step(), report.horizon, uint64_t{1}}));
  ImGui::InvisibleButton("timeline", {std::max(width, em(2)), ImGui::GetFrameHeight()});
  locate("timeline");
  const float inset = em(0.5F);
  const Vec2 start = vec(ImGui::GetItemRectMin()) + Vec2(inset, ImGui::GetFrameHeight() / 2);
  const float length = ImGui::GetItemRectSize().x - 2 * inset;
  const auto pointed =
      static_cast<uint64_t>(std::round(saturate((ImGui::GetMousePos().x - start.x) / length) * last));
  if (ImGui::IsItemActivated() || (ImGui::IsItemActive() && ImGui::GetIO().MouseDelta.x != 0)) {
    workspace.set_playing(false);
    workspace.session.seek(pointed);
  }
  tooltip(clock_text(static_cast<double>(pointed) * workspace.settings().time_step) +
          "\nDrag to go back or ahead. An edit in the past starts a new branch.");

  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const auto at = [&](uint64_t step, float rise) {
    return im(start + Vec2(length * static_cast<float>(step) / last, em(rise)));
  };
  draw.AddRectFilled(at(0, -0.16F), im(start + Vec2(length, em(0.16F))), ImGui::GetColorU32(ImGuiCol_FrameBg),
                     em(0.16F));
  draw.AddRectFilled(at(report.first_step, -0.16F), at(report.horizon, 0.16F),
                     ImGui::GetColorU32(ImGuiCol_HeaderHovered), em(0.16F));
  for (const Event& event : workspace.settings().events) {
    const uint64_t step =
        std::min(workspace.settings().step_at(event.at.value_or(0)), static_cast<uint64_t>(last));
    draw.AddLine(at(step, -0.4F), at(step, 0.4F), kFaint, em(0.1F));
  }
  for (const uint64_t step : report.edit_steps) {
    draw.AddLine(at(step, -0.4F), at(step, 0.4F), kCaution, em(0.1F));
  }
  for (const CameraKey& key : workspace.view.keys) {
    draw.AddNgonFilled(at(std::min(workspace.settings().step_at(key.at), static_cast<uint64_t>(last)), -0.5F),
                       em(0.22F), kText, 4);
  }
  draw.AddCircleFilled(at(report.summary.steps, 0), em(0.42F), kAccent);
}

void show_status(const Workspace& workspace, const Filming& filming, const DrawingPath& path) {
  const Report& report = workspace.report;
  const Summary& summary = report.summary;
  if (summary.status != Status::finished || summary.steps >= workspace.last_step()) {
    text(name_of(summary.status),
         summary.status == Status::stalled || summary.status == Status::failed ? kAlarm : kAccent);
    tooltip(report.hash ? fmt::format("hash {:016x}", *report.hash) : "");
    ImGui::SameLine();
  }
  if (filming.active()) {
    text(fmt::format("recording frame {}", filming.frames()), kAlarm);
    ImGui::SameLine();
  }
  if (!summary.warnings.empty()) {
    text(fmt::format("{} warning{}", summary.warnings.size(), summary.warnings.size() == 1 ? "" : "s"),
         kCaution);
    tooltip(fmt::format("{}", fmt::join(summary.warnings, "\n")));
    ImGui::SameLine();
  }
  const std::string route =
      report.device + (report.on_gpu ? ", " + path.name : "") + (path.reason.empty() ? "" : ": " + path.reason);
  text(fmt::format("{} particle{}  ·  step {}  ·  {:.3g} ms a step  ·  {}", grouped(report.count),
                   report.count == 1 ? "" : "s", grouped(summary.steps), report.ms_per_step, route),
       kFaint);
  tooltip(route);
}

}  // namespace

void show_transport(Workspace& workspace, Filming& filming, const DrawingPath& path) {
  const bool playing = workspace.session.controls().playing;
  if (icon_button("restart", Icon::restart, "Restart, with the values as they are now (R)")) {
    workspace.session.restart();
  }
  ImGui::SameLine();
  if (icon_button("rewind", Icon::rewind, "Rewind, to replay the run with its edits")) {
    workspace.session.seek(workspace.report.first_step);
  }
  ImGui::SameLine();
  if (icon_button("play", playing ? Icon::pause : Icon::play, playing ? "Pause (Space)" : "Play (Space)")) {
    workspace.set_playing(!playing);
  }
  ImGui::SameLine();
  if (icon_button("step", Icon::step, "One step (→)")) {
    workspace.step_once();
  }
  ImGui::SameLine();
  const float speed_width = em(5);
  show_timeline(workspace, ImGui::GetContentRegionAvail().x - speed_width - 1.45F * ImGui::GetFrameHeight() -
                               2 * ImGui::GetStyle().ItemSpacing.x);
  ImGui::SameLine();
  ImGui::BeginDisabled(filming.active());
  Range range = scenario_spec().member("view")->member("speed")->param.range;
  range.usual_min *= workspace.settings().view.speed;
  range.usual_max *= workspace.settings().view.speed;
  if (double speed = workspace.view.speed;
      number_field("speed", speed, range, "×", speed_width) && speed >= range.min) {
    workspace.set_speed(speed);
  }
  ImGui::EndDisabled();
  locate("speed");
  tooltip("Simulated seconds for each second of play or film");
  ImGui::SameLine();
  if (icon_button("record", filming.active() ? Icon::stop : Icon::record,
                  filming.active() ? "Stop recording" : "Record pictures or a video")) {
    if (filming.active()) {
      filming.stop(workspace);
    } else {
      filming.open_dialog();
    }
  }
  show_status(workspace, filming, path);
}

}  // namespace throng::ui
