#include "ui/shell/transport.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ui/widgets/widgets.hpp"

namespace throng::ui {
namespace {

uint64_t last_shown(const Workspace& workspace) {
  return std::max({workspace.last_step(), workspace.report.horizon, uint64_t{1}});
}

/// The scrubber, with the stretch that has been run and marks for live edits.
void show_timeline(Workspace& workspace, float width) {
  const Report& report = workspace.report;
  const auto last = static_cast<float>(last_shown(workspace));
  ImGui::InvisibleButton("timeline", {std::max(width, em(2)), ImGui::GetFrameHeight()});
  locate("timeline");
  const float inset = em(0.5F);
  const Vec2 start = vec(ImGui::GetItemRectMin()) + Vec2(inset, ImGui::GetFrameHeight() / 2);
  const float length = ImGui::GetItemRectSize().x - 2 * inset;
  locate("timeline start", start);
  locate("timeline end", start + Vec2(length, 0));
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
  for (const uint64_t step : report.edit_steps) {
    draw.AddLine(at(step, -0.4F), at(step, 0.4F), kCaution, em(0.1F));
  }
  draw.AddCircleFilled(at(report.summary.steps, 0), em(0.42F), kAccent);
}

void show_takes(Workspace& workspace, float width) {
  const Report& report = workspace.report;
  ImGui::SetNextItemWidth(width);
  if (!ImGui::BeginCombo("##takes", report.takes[report.take].c_str(), ImGuiComboFlags_HeightLarge)) {
    locate("takes");
    tooltip("Takes are versions of this scene. Save writes each as a scenario of its own.");
    return;
  }
  for (size_t index = 0; index < report.takes.size(); ++index) {
    ImGui::PushID(static_cast<int>(index));
    if (selectable_text(report.takes[index], index == report.take)) {
      workspace.session.switch_take(index);
    }
    locate("take " + report.takes[index]);
    ImGui::PopID();
  }
  ImGui::Separator();
  if (std::string name = report.takes[report.take]; text_field("##name", name, em(11))) {
    workspace.session.rename_take(name);
    ImGui::CloseCurrentPopup();
  }
  locate("take name");
  tooltip("This take's name");
  if (button("New take", "A copy of this take, to change (T)")) {
    workspace.session.add_take();
    ImGui::CloseCurrentPopup();
  }
  ImGui::SameLine();
  if (button("Remove it", "Removes this take. A file that it was saved to stays.", report.take > 0)) {
    workspace.session.remove_take();
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndCombo();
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

void show_transport(Workspace& workspace, Filming& filming, CueTrack& cues, const DrawingPath& path) {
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
  const float track_left = ImGui::GetCursorPosX();
  const float track_width = ImGui::GetContentRegionAvail().x - speed_width - 1.45F * ImGui::GetFrameHeight() -
                            2 * ImGui::GetStyle().ItemSpacing.x;
  show_timeline(workspace, track_width);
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
  ImGui::BeginDisabled(filming.active());
  show_takes(workspace, track_left - ImGui::GetCursorPosX() - ImGui::GetStyle().ItemSpacing.x);
  ImGui::SameLine(track_left);
  cues.show(workspace, track_width,
            static_cast<double>(last_shown(workspace)) * workspace.settings().time_step);
  ImGui::SameLine();
  if (button("Add a cue", "An event or a camera key, at this time. The Order tool gives orders.")) {
    ImGui::OpenPopup("new cue");
  }
  ImGui::EndDisabled();
  if (ImGui::BeginPopup("new cue")) {
    if (ImGui::MenuItem("An event")) {
      workspace.add_event();
    }
    locate("new event");
    if (ImGui::MenuItem("A camera key", "K")) {
      workspace.set_camera_key();
    }
    ImGui::EndPopup();
  }
  show_status(workspace, filming, path);
}

}  // namespace throng::ui
