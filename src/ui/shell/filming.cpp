#include "ui/shell/filming.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <regex>

#include "ui/widgets/widgets.hpp"

namespace throng::ui {

namespace {

/// `path`, or if a recording is there, the first free one of NAME-2, NAME-3 and so on.
fs::path unused_path(const fs::path& path) {
  const fs::path named = path.has_filename() ? path : path.parent_path();
  const std::string stem = std::regex_replace(named.stem().string(), std::regex(R"(-\d{1,2}$)"), "");
  fs::path unused = path;
  std::error_code ignored;
  for (int number = 2; fs::exists(unused, ignored) && !fs::is_empty(unused, ignored); ++number) {
    unused = named.parent_path() / fmt::format("{}-{}{}", stem, number, named.extension().string());
  }
  return unused;
}

}  // namespace

Filming::Filming(const RecordingPlan& plan)
    : path_(plan.video.empty() ? plan.frames : plan.video), size_(plan.size), fps_(plan.fps) {}

/// What the dialog asks for. A path that is no video's is taken for a folder of pictures.
RecordingPlan Filming::planned() const {
  const bool is_video = extension_of(path_) == ".mp4" || extension_of(path_) == ".mkv";
  return {is_video ? "" : path_, is_video ? path_ : "", glm::clamp(size_, 16, 8192), fps_};
}

void Filming::show(Workspace& workspace) {
  if (const std::optional<Notice> notice = answer(finishing_)) {
    workspace.session.notify(*notice);
  }
  if (!begin_dialog("Record", dialog_open_, {32, 0})) {
    return;
  }
  if (ImGui::IsWindowAppearing()) {
    path_ = unused_path(path_.empty() ? workspace.scenario().file().stem().string() + ".mp4" : path_).string();
  }
  form_label("To");
  ImGui::InputText("##path", &path_, ImGuiInputTextFlags_AutoSelectAll);
  locate("record path");
  form_label("");
  text("An .mp4 or .mkv file, or else a folder for numbered PNGs.", kFaint);
  form_label("Size");
  ImGui::InputInt2("##size", &size_.x);
  form_label("");
  for (const auto& [name, size] : {std::pair{"360p", glm::ivec2(640, 360)},
                                   {"720p", {1280, 720}},
                                   {"1080p", {1920, 1080}},
                                   {"4K", {3840, 2160}}}) {
    if (button(name)) {
      size_ = size;
    }
    ImGui::SameLine();
  }
  ImGui::NewLine();
  form_label("Frame rate");
  number_field("fps", fps_, {1, 240, 1, 60}, "1/s", em(9), true);
  fps_ = std::clamp(fps_, 1.0, 240.0);
  form_label("");
  ImGui::Checkbox("From the start of the run", &from_start_);
  locate("from the start");
  form_label("");
  if (bool overlays = workspace.view.overlays;
      ImGui::Checkbox("With the clock, the scale bar and the legends", &overlays)) {
    workspace.edit({"view.overlays", overlays});
  }
  locate("overlays");
  if (!workspace.view.keys.empty()) {
    form_label("");
    ImGui::Checkbox("Through the camera keys", &workspace.on_keys);
    locate("through the keys");
  }
  const Tempo tempo(workspace.view);
  const double left = tempo.film_at(workspace.report.start->settings().duration) -
                      tempo.film_at(from_start_ ? 0 : workspace.report.summary.time);
  paragraph(
      fmt::format(
          "At {:g}× the rest of the run makes {} of film. No frame is dropped, and you can go on directing.",
          workspace.view.speed, clock_text(std::max(left, 0.0) / workspace.view.speed)),
      kFaint);
  std::error_code ignored;
  if (!path_.empty() && fs::exists(path_, ignored) && !fs::is_empty(path_, ignored)) {
    text("A recording that is there will be replaced.", kCaution);
  }
  if (button("Start recording", "", !path_.empty() && !is_finishing())) {
    if (from_start_) {
      workspace.session.seek(workspace.report.first_step);
    }
    start(workspace, planned(), false);
    dialog_open_ = false;
  }
  ImGui::SameLine();
  dialog_open_ = !button("Cancel") && dialog_open_;
  end_dialog(dialog_open_);
}

void Filming::start(Workspace& workspace, const RecordingPlan& plan, bool goes_on) {
  try {
    const Report& report = workspace.report;
    if (!plan.frames.empty()) {
      workspace.scenario().assets().refuse_series(plan.frames / "frame", ".png");
    }
    const RunLeg leg{goes_on || from_start_ ? report.first_step : report.summary.steps,
                     workspace.settings().time_step, workspace.view.speed / plan.fps, goes_on,
                     Tempo(workspace.view)};
    exposure_ = {};
    recorder_ = std::make_unique<Recorder>(plan, leg);
    first_due_ = goes_on ? recorder_->schedule().step() : 0;
    frames_ = 0;
    workspace.session.control(
        [&](Controls& controls) { controls.film_interval = workspace.view.speed / plan.fps; });
    workspace.set_playing(true);
  } catch (const std::exception& error) {
    workspace.session.notify({error.what(), true});
  }
}

void Filming::add_frame(Workspace& workspace, Renderer& renderer) {
  if (!recorder_ || workspace.report.summary.steps < first_due_) {
    return;
  }
  first_due_ = 0;
  try {
    Look look = workspace.look;
    look.quality = Quality::fine;
    renderer.draw(look, recorder_->plan().size, picture_);
    if (workspace.view.overlays) {
      overlay_.draw(renderer, look, recorder_->plan().size);
    }
    exposure_.add(picture_.read());
    if (workspace.report.ends_frame) {
      recorder_->add(exposure_.develop());
      ++frames_;
    }
  } catch (const std::exception& error) {
    recorder_.reset();
    stop(workspace);
    workspace.session.notify(
        {fmt::format("The recording stopped after {} frames. {}", frames_, error.what()), true});
  }
}

void Filming::wait() const {
  if (finishing_.valid()) {
    finishing_.wait();
  }
}

/// The encoders finish on another thread, so that the window does not wait for them.
void Filming::stop(Workspace& workspace) {
  workspace.session.control([](Controls& controls) { controls.film_interval = 0; });
  if (!recorder_) {
    return;
  }
  finishing_ = std::async(std::launch::async, [recorder = std::move(recorder_)]() -> Notice {
    try {
      const RecordingPlan& plan = recorder->plan();
      const std::vector<std::string> remarks = recorder->finish();
      return {fmt::format("Recorded {} frames to {}. {}", recorder->frames(),
                          fs::absolute(plan.video.empty() ? plan.frames : plan.video).string(),
                          fmt::join(remarks, " ")),
              false};
    } catch (const std::exception& error) {
      return {error.what(), true};
    }
  });
}

}  // namespace throng::ui
