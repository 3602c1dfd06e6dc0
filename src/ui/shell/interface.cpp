#include "ui/shell/interface.hpp"

#include <fmt/format.h>

#include <cstring>

#include "ui/widgets/widgets.hpp"

namespace throng::ui {

Interface::Interface(const Launch& launch, std::function<void()> wake)
    : workspace(launch.backend, std::move(wake)),
      launch_(launch),
      reason_for_cpu_(launch.backend.reason_for_cpu()),
      renderer_(reason_for_cpu_.empty() && launch.interop),
      filming_(launch.recording) {
  workspace.session.control([&](Controls& controls) { controls.via_host = !renderer_.uses_interop(); });
}

bool Interface::receive() {
  if (behaviours_.update()) {
    workspace.forget_values();
  }
  const bool is_first = !workspace.has_scene();
  const uint64_t scene = workspace.report.scene_number;
  // While the encoders are behind, the run waits and the window does not.
  const bool received =
      filming_.has_room() && workspace.session.receive([&](const Frame& frame, Report report) {
        workspace.subjects = frame.subjects;
        workspace.stamp = frame.stamp;
        workspace.adopt(std::move(report));
        renderer_.upload(frame, *workspace.report.start);
      });
  if (scene != workspace.report.scene_number) {
    toasts_.clear();
    if (const std::string& hint = workspace.settings().hint; !hint.empty()) {
      workspace.session.notify({hint, false});
    }
  }
  if (received) {
    since_frame_ = {};
    viewport_.invalidate();
    measures_.record(workspace);
  }
  if (received && workspace.report.for_film) {
    filming_.add_frame(workspace, renderer_);
  }
  const Controls controls = workspace.session.controls();
  if (!renderer_.uses_interop() && !controls.via_host) {
    workspace.session.control([](Controls& later) { later.via_host = true; });
  }
  if (filming_.active() && (scene != workspace.report.scene_number ||
                            (controls.film_interval == 0 && workspace.session.caught_up()))) {
    filming_.stop(workspace);
  }
  if (received && is_first) {
    if (launch_.recording.video.empty() && launch_.recording.frames.empty()) {
      workspace.set_playing(launch_.playing);
    } else {
      filming_.start(workspace, launch_.recording);
    }
  }
  return received;
}

/// How particles reach the picture, and why it is not by the fastest way, for the status line.
DrawingPath Interface::drawing_path() const {
  if (!workspace.report.on_gpu) {
    return {"CPU", reason_for_cpu_.empty() ? "the GPU has failed" : reason_for_cpu_};
  }
  if (renderer_.uses_interop()) {
    return {"CUDA-GL interop", ""};
  }
  return {"CUDA with a host copy", launch_.interop ? renderer_.interop_failure() : "chosen with --no-interop"};
}

void Interface::show_side_panel(FrameTimes frame) {
  const auto narrowly = [](const auto& begin) {
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {em(0.3F), ImGui::GetStyle().FramePadding.y});
    const bool open = begin();
    ImGui::PopStyleVar();
    return open;
  };
  const auto tab = [&](const char* name, const std::function<void()>& contents) {
    const bool open = narrowly([&] { return ImGui::BeginTabItem(name); });
    locate(fmt::format("{} tab", name));
    if (open) {
      ImGui::BeginChild(name);
      contents();
      ImGui::EndChild();
      ImGui::EndTabItem();
    }
    return open;
  };
  if (!narrowly([] { return ImGui::BeginTabBar("tabs", ImGuiTabBarFlags_FittingPolicyScroll); })) {
    return;
  }
  tab("Crowds", [&] { crowds_.show(workspace); });
  tab("Pairs", [&] { pairs_.show(workspace); });
  tab("World", [&] { world_.show(workspace); });
  tab("Places", [&] { show_places(workspace); });
  tab("Things", [&] { show_bodies(workspace); });
  tab("Plots", [&] { measures_.show(workspace); });
  tab("View", [&] { view_.show(workspace); });
  const bool profiling = tab("Time", [&] { show_profile(workspace, frame); });
  if (profiling != workspace.session.controls().profiling) {
    workspace.session.control([&](Controls& controls) { controls.profiling = profiling; });
  }
  ImGui::EndTabBar();
}

/// The plate at the top of the scene, with the latest notices and any work that keeps the user waiting.
void Interface::show_toasts(Vec2 corner, float width) {
  constexpr size_t kMostToasts = 3;
  constexpr double kRemarkSeconds = 6;
  if (const std::string complaint = take_complaint(); !complaint.empty()) {
    workspace.session.notify({complaint, false});
  }
  for (Notice& notice : workspace.session.take_notices()) {
    std::erase_if(toasts_, [&](const Toast& toast) {
      return toast.notice.text == notice.text ||
             (!notice.subject.empty() && toast.notice.subject == notice.subject);
    });
    toasts_.push_back({std::move(notice), {}});
  }
  toasts_.erase(toasts_.begin(),
                toasts_.end() - static_cast<std::ptrdiff_t>(std::min(toasts_.size(), kMostToasts)));
  std::erase_if(toasts_, [](const Toast& toast) {
    return !toast.notice.is_error && !toast.notice.stays && toast.age.seconds() > kRemarkSeconds;
  });
  constexpr double kPatience = 0.6;  // s
  since_idle_ = workspace.session.caught_up() ? Stopwatch() : since_idle_;
  const bool works =
      workspace.session.opening() || exporting_.progress() != nullptr || !behaviours_.compiling().empty() ||
      filming_.is_finishing() || studying_.is_active() ||
      (since_idle_.seconds() > kPatience && (workspace.report.sought || since_frame_.seconds() > kPatience));
  if (toasts_.empty() && !works && !documents_.changed_on_disk()) {
    return;
  }
  ImGui::SetNextWindowSizeConstraints({0, 0}, {FLT_MAX, em(22)});
  begin_plate("notices", corner + Vec2(width / 2, em(workspace.level() != nullptr ? 3.6F : 0.6F)), {0.5F, 0});
  ImGui::PushTextWrapPos(std::clamp(width - em(14), em(10), em(44)));
  for (const Toast& toast : toasts_) {
    text(toast.notice.text, toast.notice.is_error ? kAlarm : kText);
  }
  ImGui::PopTextWrapPos();
  if (std::ranges::any_of(toasts_,
                          [](const Toast& toast) { return toast.notice.is_error || toast.notice.stays; }) &&
      button("Dismiss")) {
    toasts_.clear();
  }
  documents_.show_change_on_disk();
  if (works) {
    show_work();
  }
  ImGui::End();
}

/// A progress bar for the long job in hand, with a button if it can be cancelled.
void Interface::show_work() {
  const auto cancelled = [](const char* stage, double share) {
    ImGui::ProgressBar(static_cast<float>(share), {em(16), 0}, stage);
    ImGui::SameLine();
    return button("Cancel");
  };
  const Report& report = workspace.report;
  if (const auto opening = workspace.session.opening()) {
    if (cancelled(opening->stage(), opening->share())) {
      workspace.session.cancel_open();
    }
  } else if (Progress* exported = exporting_.progress()) {
    if (cancelled(exported->stage(), exported->share())) {
      exported->cancel();
    }
  } else if (!behaviours_.compiling().empty()) {
    text(fmt::format("Compiling {}…", fs::path(behaviours_.compiling()).filename().string()));
  } else if (filming_.is_finishing()) {
    text("Finishing the recording…");
  } else if (report.sought) {
    const double share = static_cast<double>(report.summary.steps) / static_cast<double>(*report.sought);
    if (cancelled("Seeking", share)) {
      workspace.session.cancel_seek();
    }
  } else if (studying_.is_active()) {
    studying_.show_progress();
  } else {
    text(fmt::format("Working for {:.0f} s…", since_idle_.seconds()));
  }
}

void Interface::show(FrameTimes frame) {
  show_menus();
  const Vec2 corner(0, ImGui::GetFrameHeight());
  const Vec2 room = vec(ImGui::GetIO().DisplaySize) - corner;
  const float bar = ImGui::GetFrameHeightWithSpacing() + CueTrack::height() +
                    ImGui::GetTextLineHeightWithSpacing() + 2 * ImGui::GetStyle().WindowPadding.y;
  const Vec2 scene(std::round(room.x - (panel_shown_ ? std::min(em(panel_ems_), 0.7F * room.x) : 0)),
                   room.y - bar);
  if (workspace.has_scene()) {
    const Vec2 palette(std::round(em(4.7F)), 0);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(0.4F), em(0.5F)});
    begin_region("palette", corner, {palette.x, scene.y});
    ImGui::PopStyleVar();
    viewport_.tools.show_palette(workspace);
    ImGui::End();

    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    begin_region("viewport", corner + palette, scene - palette, ImGuiWindowFlags_NoBackground);
    ImGui::PopStyleVar();
    viewport_.show(workspace, renderer_);
    ImGui::End();

    begin_region("transport", corner + Vec2(0, scene.y), {room.x, bar});
    show_transport(workspace, filming_, cues_, drawing_path());
    ImGui::End();
    CueTrack::show_editor(workspace, corner + Vec2(palette.x + em(0.6F), scene.y - em(0.6F)));
  }
  if (workspace.has_scene() && panel_shown_) {
    begin_region("panel", corner + Vec2(scene.x, 0), {room.x - scene.x, scene.y});
    show_side_panel(frame);
    ImGui::SetCursorScreenPos(im(corner + Vec2(scene.x, 0)));
    ImGui::InvisibleButton("splitter", {ImGui::GetStyle().WindowPadding.x, std::max(scene.y, 1.0F)});
    if (ImGui::IsItemHovered() || ImGui::IsItemActive()) {
      ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
      panel_ems_ = ImGui::IsItemActive() ? std::max(20.0F, (room.x - ImGui::GetMousePos().x) / em(1) + 0.4F)
                                         : panel_ems_;
    }
    ImGui::End();
  }
  show_toasts(corner, scene.x);
  gallery_.show(documents_);
  documents_.show();
  filming_.show(workspace);
  exporting_.show(workspace);
  studying_.show(workspace);
  show_help();
  if (!ImGui::IsAnyItemActive() || ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
    workspace.end_gesture();
  }
}

void Interface::drop(std::vector<fs::path> files) {
  if (files.size() > 1 && std::ranges::all_of(files, is_plan_file)) {
    std::ranges::sort(files, [](const fs::path& one, const fs::path& other) {
      return strverscmp(one.c_str(), other.c_str()) < 0;
    });
    documents_.import_building(files);
  } else {
    documents_.open(files.front().string());
  }
}

void Interface::ask_to_quit() {
  documents_.guard([this] {
    documents_.close();
    quitting_ = true;
  });
}

bool Interface::interrupt() {
  constexpr std::chrono::seconds kPatience(2);
  workspace.set_playing(false);
  filming_.stop(workspace);
  if (workspace.has_scene()) {
    documents_.abandon();
  }
  const std::future<bool> kept = workspace.session.ask([](const Timeline&) { return true; });
  const bool is_idle = exporting_.cancel(kPatience) && studying_.cancel(kPatience) &&
                       kept.wait_for(kPatience) == std::future_status::ready;
  filming_.wait();
  return is_idle;
}

std::string Interface::title() const {
  return workspace.has_scene()
             ? fmt::format("{}{} – Throng", documents_.modified() ? "• " : "", documents_.title())
             : "Throng";
}

Json Interface::describe() const {
  Json state = {{"title", title()},
                {"widgets", take_locations()},
                {"playing", workspace.session.controls().playing},
                {"idle", workspace.session.caught_up()},
                {"typing", ImGui::GetIO().WantTextInput},
                {"recording", filming_.active() || filming_.is_finishing()},
                {"frames", filming_.frames()},
                {"notices", Json::array()}};
  for (const Toast& toast : toasts_) {
    state["notices"].push_back(toast.notice.text);
  }
  if (workspace.has_scene()) {
    state["drawing"] = drawing_path().name;
    state["reason"] = drawing_path().reason;
    state["style"] = renderer_.is_lit() ? "lit" : "plain";
    state["quality"] = static_cast<int>(workspace.look.quality);
    state["hash"] = workspace.report.hash ? Json(fmt::format("{:016x}", *workspace.report.hash)) : Json();
    state["run"] = to_json(workspace.report.summary);
    state["ms_per_step"] = workspace.report.ms_per_step;
    state["camera"] = {
        {"target",
         {workspace.look.camera.target.x, workspace.look.camera.target.y, workspace.look.camera.target.z}},
        {"zoom", workspace.look.camera.zoom}};
    const Floor& floor = *workspace.scenario().floor();
    state["world"] = {{"min", {floor.low.x, floor.low.y}}, {"max", {floor.high.x, floor.high.y}}};
    state["watched"] = workspace.report.watched
                           ? Json(workspace.settings().crowd_basics()[workspace.report.watched->crowd].name)
                           : Json();
    state["takes"] = workspace.report.takes;
    state["take"] = workspace.report.take;
    state["selected"] = workspace.selected;
    state["scenario"] = workspace.scenario().document();
  }
  return state;
}

}  // namespace throng::ui
