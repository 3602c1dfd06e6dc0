#include "ui/shell/studying.hpp"

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <numeric>

#include "base/progress.hpp"
#include "study/conduct.hpp"
#include "ui/widgets/widgets.hpp"

namespace throng::ui {
namespace {

std::string findings_of(const study::Study& study, const std::vector<study::Outcome>& outcomes) {
  const std::vector<study::Verdict> verdicts = study::judge(study, outcomes);
  const std::string criteria = study::verdict_on_criteria(outcomes);
  return (criteria.empty() ? "" : criteria + " ") +
         (verdicts.size() == 1 ? verdicts[0].text : study::conclusion(verdicts));
}

}  // namespace

bool Studying::cancel(std::chrono::seconds patience) {
  if (watch_) {
    const std::scoped_lock lock(watch_->mutex);
    watch_->is_cancelled = true;
  }
  return !running_.valid() || running_.wait_for(patience) == std::future_status::ready;
}

void Studying::show_progress() {
  const std::scoped_lock lock(watch_->mutex);
  ImGui::ProgressBar(static_cast<float>(watch_->share), {em(16), 0}, watch_->stage.c_str());
  locate("study progress");
  ImGui::SameLine();
  watch_->is_cancelled = button("Cancel") || watch_->is_cancelled;
}

void Studying::start(std::function<study::Study()> make) {
  watch_ = std::make_shared<Watch>();
  running_ = std::async(
      std::launch::async, [make = std::move(make), folder = folder_, backend = backend_, watch = watch_] {
        const auto note = [&](double share, const std::string& runs) {
          const std::scoped_lock lock(watch->mutex);
          watch->share = share;
          watch->stage = runs;
          if (watch->is_cancelled) {
            throw Cancelled();
          }
        };
        try {
          study::Study study = make();
          const study::Archive archive(folder);
          constexpr size_t kOwnSimulations = 6;  // the open scene, others that load, and an export
          const auto outcomes =
              study::conduct(study, archive, backend, {},
                             {[](const std::string&) {}, note, study::kMostStreams - kOwnSimulations});
          return Notice{outcomes ? fmt::format("{} Wrote {}.", findings_of(study, *outcomes),
                                               fs::absolute(archive.report_file()).string())
                                 : "Some runs of the study are missing. Start it again.",
                        !outcomes, "study", true};
        } catch (const Cancelled&) {
          return Notice{"The study was cancelled. It goes on from there if you start it again.", false};
        } catch (const std::exception& error) {
          return Notice{error.what(), true};
        }
      });
}

void Studying::show_choices(const Workspace& workspace) {
  form_label("Of");
  is_of_file_ = !ImGui::RadioButton("This scene", !is_of_file_) && is_of_file_;
  ImGui::SameLine();
  is_of_file_ = ImGui::RadioButton("A study's file", is_of_file_) || is_of_file_;
  locate("study of a file");
  if (is_of_file_) {
    form_label("File");
    ImGui::SetNextItemWidth(em(18));
    ImGui::InputText("##file", &file_, ImGuiInputTextFlags_AutoSelectAll);
    locate("study file");
    ImGui::SameLine();
    if (button("Browse")) {
      dialog_open_ = false;
      chooser_.ask_to_open(
          workspace.scenario().file(),
          [this](const fs::path& file) {
            file_ = file.string();
            dialog_open_ = true;
          },
          [](const fs::path& file) { return extension_of(file) == ".json"; });
    }
  } else {
    form_label("Seeds");
    number_field("seeds", seeds_, {1, 1e5, 1, 100}, "", em(7), true);
    locate("study seeds");
    seeds_ = std::clamp(std::round(seeds_), 1.0, 1e5);
    ImGui::SameLine();
    ImGui::Checkbox("More, until the mean has settled", &settles_);
    locate("study settles");
  }
  form_label("To");
  ImGui::InputText("##folder", &folder_, ImGuiInputTextFlags_AutoSelectAll);
  locate("study folder");
  paragraph(is_of_file_
                ? "The folder gets the report, its tables and each run's result."
                : "The scene is run from its start, with your edits as events. The folder gets the report, its "
                  "tables and each run's result.",
            kFaint);
}

void Studying::show(Workspace& workspace) {
  if (const std::optional<Scenario> script = answer(script_)) {
    start([script = *script, seeds = static_cast<size_t>(seeds_), settles = settles_] {
      study::Study study = study::Study::of(script, {}, "");
      study.seeds.resize(seeds);
      std::iota(study.seeds.begin(), study.seeds.end(), script.settings().seed);
      study.design.settle = settles ? std::optional(study::Settling()) : std::nullopt;
      return study;
    });
  }
  if (const std::optional<Notice> notice = answer(running_)) {
    workspace.session.notify(*notice);
  }
  chooser_.show();
  if (!begin_dialog("Report or study", dialog_open_, {35, 0})) {
    return;
  }
  if (ImGui::IsWindowAppearing() && folder_.empty()) {
    const fs::path& file = workspace.scenario().file();
    folder_ = (file.parent_path() / (file.stem().string() + "-results")).string();
  }
  show_choices(workspace);
  if (button("Start", "",
             !running_.valid() && !folder_.empty() && (!is_of_file_ || (!file_.empty() && file_ != "-")))) {
    if (is_of_file_) {
      start([file = file_] { return study::Study::load(file, {}, std::nullopt); });
    } else {
      script_ = workspace.session.ask([](const Timeline& timeline) { return timeline.script(); });
    }
    dialog_open_ = false;
  }
  ImGui::SameLine();
  dialog_open_ = !button("Cancel") && dialog_open_;
  end_dialog(dialog_open_);
}

}  // namespace throng::ui
