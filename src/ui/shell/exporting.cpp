#include "ui/shell/exporting.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include "base/problems.hpp"
#include "ui/widgets/widgets.hpp"
#include "usd/stage.hpp"

namespace throng::ui {
namespace {

/// What is left of the run after its first step, which for a resumed one is the snapshot's.
double seconds_from(uint64_t step, const Settings& settings) {
  return std::max(settings.duration - static_cast<double>(step) * settings.time_step, 0.0);
}

/// If it is cancelled, an older file stays as it was.
Notice write_stage(Simulation& simulation, const PointCachePlan& plan) {
  usd::StageWriter stage(plan.file, simulation, plan.fps, {1920, 1080});
  try {
    stage.add(simulation);
    while (stage.next_step() <= simulation.last_step() && !simulation.halted()) {
      Progress::report("Writing the stage",
                       static_cast<double>(simulation.step()) / static_cast<double>(simulation.last_step()));
      simulation.advance(std::min<uint64_t>(stage.next_step() - simulation.step(), 20));
      stage.add(simulation);
    }
  } catch (const Cancelled&) {
    return {"Cancelled. Nothing was written.", false};
  }
  stage.finish();
  return {fmt::format("Wrote {} frames to {}.", stage.frames(), fs::absolute(plan.file).string()), false};
}

/// Replays the run and writes its frames. It runs on a thread of its own.
Notice write_cache(const Exporting::Replay& replay, const PointCachePlan& plan, const BackendChoice& backend) {
  Simulation simulation = [&] {
    if (!replay.origin) {
      return Simulation(replay.script, backend.make());
    }
    Snapshot first = *replay.origin;
    first.scenario = replay.script;
    return Simulation(first, backend.make());
  }();
  View view = replay.script.settings().view;
  view.style = usd::Layer::is_one(plan.file) ? Style::lit : view.style;
  simulation.watch(view);
  if (usd::Layer::is_one(plan.file)) {
    return write_stage(simulation, plan);
  }
  PointCache cache(plan, simulation, seconds_from(simulation.step(), replay.script.settings()));
  const uint64_t frames = std::max<uint64_t>(cache.estimate().frames, 1);
  bool cancelled = false;
  try {
    cache.add(simulation);
    while (cache.next_step() <= simulation.last_step() && !simulation.halted()) {
      Progress::report("Writing points", static_cast<double>(cache.frames()) / static_cast<double>(frames));
      simulation.advance(std::min<uint64_t>(cache.next_step() - simulation.step(), 20));
      cache.add(simulation);
    }
  } catch (const Cancelled&) {
    cancelled = true;  // what was written stays usable
  }
  cache.finish();
  return {fmt::format("{}Wrote {} frames of points beside {}. {}", cancelled ? "Cancelled. " : "",
                      cache.frames(), fs::absolute(plan.file).string(), fmt::join(cache.warnings(), "; ")),
          false};
}

}  // namespace

bool Exporting::cancel(std::chrono::seconds patience) {
  if (progress_) {
    progress_->cancel();
  }
  return !writing_.valid() || writing_.wait_for(patience) == std::future_status::ready;
}

void Exporting::show_choices(const Workspace& workspace) {
  form_label("To");
  ImGui::InputText("##path", &path_, ImGuiInputTextFlags_AutoSelectAll);
  locate("cache path");
  form_label("For");
  const std::string stem = workspace.scenario().file().stem().string();
  for (const auto& [program, name] : {std::pair{"Blender (USD)", stem + ".usdc"},
                                      {"ParaView (VTP)", fmt::format("{0}-points/{0}.pvd", stem)},
                                      {"Points (PLY)", fmt::format("{0}-points/{0}.ply", stem)}}) {
    path_ = ImGui::RadioButton(program, extension_of(path_) == extension_of(name)) ? name : path_;
    locate(program);
    ImGui::SameLine();
  }
  ImGui::NewLine();
  form_label("Frame rate");
  number_field("fps", plan_.fps, {1, 240, 1, 60}, "1/s", em(7), true);
  plan_.fps = std::clamp(plan_.fps, 1.0, 240.0);
  if (usd::Layer::is_one(path_)) {
    return;
  }
  const double frames = std::min(seconds_from(workspace.report.first_step, workspace.report.start->settings()) /
                                     workspace.view.speed * plan_.fps,
                                 1e9);
  form_label("Frames");
  for (uint64_t* end : {&plan_.first, &plan_.last}) {
    if (double frame = std::min(static_cast<double>(*end), frames);
        number_field(end == &plan_.first ? "first" : "last", frame, {0, 1e9, 0, frames + 1}, "", em(7), true)) {
      *end = static_cast<uint64_t>(std::clamp(frame, 0.0, frames));
    }
    locate(end == &plan_.first ? "first frame" : "last frame");
    ImGui::SameLine();
  }
  ImGui::NewLine();
  form_label("Up axis");
  plan_.y_up = !ImGui::RadioButton("z", !plan_.y_up) && plan_.y_up;
  ImGui::SameLine();
  plan_.y_up = ImGui::RadioButton("y", plan_.y_up) || plan_.y_up;
  form_label("Crowds");
  if (ImGui::BeginCombo("##crowds", plan_.crowds.empty()
                                        ? "All"
                                        : fmt::format("{}", fmt::join(plan_.crowds, ", ")).c_str())) {
    for (const std::string& name : cached_names(workspace.scene())) {
      ImGui::PushID(name.c_str());
      if (selectable_text(name, std::ranges::count(plan_.crowds, name) > 0) &&
          std::erase(plan_.crowds, name) == 0) {
        plan_.crowds.push_back(name);
      }
      ImGui::PopID();
    }
    ImGui::EndCombo();
  }
}

void Exporting::show(Workspace& workspace) {
  if (const std::optional<Replay> replay = answer(replay_)) {
    progress_ = std::make_unique<Progress>();
    writing_ = std::async(std::launch::async,
                          [replay = *replay, plan = plan_, backend = backend_, progress = progress_.get()] {
                            try {
                              return progress->watch([&] { return write_cache(replay, plan, backend); });
                            } catch (const std::exception& error) {
                              return Notice{error.what(), true};
                            }
                          });
  }
  if (const std::optional<Notice> notice = answer(writing_)) {
    workspace.session.notify(*notice);
  }
  if (!begin_dialog("Export", dialog_open_, {35, 0})) {
    return;
  }
  if (ImGui::IsWindowAppearing()) {
    const std::string stem = workspace.scenario().file().stem().string();
    path_ = path_.empty() ? fmt::format("{0}-points/{0}.pvd", stem) : path_;
    plan_.crowds.clear();
  }
  show_choices(workspace);
  plan_.file = path_;
  plan_.speed = workspace.view.speed;
  bool is_valid = false;
  try {
    std::string contents = "Figures, the set and the camera";
    if (!usd::Layer::is_one(path_)) {
      const auto [frames, bytes] = plan_.estimate(
          workspace.scene(), seconds_from(workspace.report.first_step, workspace.report.start->settings()));
      contents = fmt::format("{} frames, in up to {}", grouped(frames), size_text(bytes));
    }
    paragraph(contents + ". The run is replayed from its start, with your edits.", kFaint);
    is_valid = true;
  } catch (const InputError& error) {
    paragraph(error.what(), kCaution);
  }
  if (std::error_code ignored;
      fs::exists(path_, ignored) ||
      fs::exists(fs::path(path_).replace_extension().string() + "_000000.ply", ignored)) {
    text(workspace.report.first_step > 0 && !usd::Layer::is_one(path_)
             ? "The cache that is there will be replaced from the snapshot's time on."
             : "What is there will be replaced.",
         kCaution);
  }
  if (button("Export", "", is_valid && !writing_.valid())) {
    replay_ = workspace.session.ask([view = workspace.view_to_save()](const Timeline& timeline) {
      return Replay{timeline.script().edited({{"view", view}}), timeline.origin()};
    });
    dialog_open_ = false;
  }
  ImGui::SameLine();
  dialog_open_ = !button("Cancel") && dialog_open_;
  end_dialog(dialog_open_);
}

}  // namespace throng::ui
