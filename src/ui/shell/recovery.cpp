#include "ui/shell/recovery.hpp"

#include <fmt/format.h>
#include <pwd.h>
#include <unistd.h>

#include <fstream>

#include "base/problems.hpp"
#include "scenario/events.hpp"
#include "ui/widgets/widgets.hpp"

namespace throng::ui {
namespace {

/// A copy is named for its window's process, whose start time tells it from a later one with the same number.
std::string process_name(const std::string& id) {
  std::ifstream status("/proc/" + id + "/stat");
  std::string field;
  std::getline(status, field, ')');
  for (int skipped = 0; skipped < 20; ++skipped) {
    status >> field;
  }
  return id + "-" + field;
}

}  // namespace

fs::path state_folder() {
  // The XDG specification has empty and relative paths ignored.
  for (const auto& [variable, below] :
       {std::pair{"XDG_STATE_HOME", "throng"}, {"HOME", ".local/state/throng"}}) {
    if (const char* value = std::getenv(variable); value != nullptr && *value == '/') {
      return fs::path(value) / below;
    }
  }
  const passwd* user = getpwuid(getuid());
  return (user != nullptr ? fs::path(user->pw_dir) : fs::temp_directory_path()) / ".local/state/throng";
}

Recovery::Recovery(Workspace& workspace)
    : workspace_(workspace), own_(state_folder() / (process_name(std::to_string(getpid())) + ".unsaved")) {
  std::error_code ignored;
  for (const fs::path& file : fs::directory_iterator(state_folder(), ignored)) {
    const std::string name = file.stem().string();
    if (file.extension() == ".unsaved" && process_name(name.substr(0, name.find('-'))) != name) {
      const Json copy = Json::parse(std::ifstream(file), nullptr, false);
      left_ = file;
      left_title_ = copy.is_object() ? copy.value("title", "") : "";
      offering_ = true;
    }
  }
}

void Recovery::keep(bool modified, const fs::path& saved_as) {
  constexpr double kInterval = 2;  // s
  const std::pair now(workspace_.report.scene_number, workspace_.report.revision);
  if (!modified && kept_) {
    forget();
  } else if (modified && kept_ != now && (!kept_ || since_kept_.seconds() > kInterval)) {
    kept_ = now;
    since_kept_ = {};
    workspace_.session.post([file = own_, saved_as](const Timeline& timeline) {
      const Scenario script = timeline.script();
      const fs::path home = saved_as.empty() ? script.file() : saved_as;
      fs::create_directories(file.parent_path());
      write_file(file,
                 plain_json({{"title", script.settings().name.empty() ? home.stem().string() : script.title()},
                             {"file", fs::absolute(home).string()},
                             {"text", script.text_for(home)}}));
    });
  }
}

void Recovery::keep_now(bool modified, const fs::path& saved_as) {
  if (modified) {
    kept_.reset();
  }
  keep(modified, saved_as);
}

void Recovery::forget() {
  kept_.reset();
  workspace_.session.post([file = own_](const Timeline&) {
    std::error_code ignored;
    fs::remove(file, ignored);
  });
}

bool Recovery::show_offer() {
  if (!begin_dialog("Recover unsaved work", offering_, {27, 0})) {
    return false;
  }
  paragraph(fmt::format("Throng closed while \"{}\" had changes that were not saved.", left_title_));
  const bool recovers = button("Recover");
  ImGui::SameLine();
  const bool discards = button("Discard");
  ImGui::SameLine();
  offering_ = !button("Later") && !recovers && !discards && offering_;
  end_dialog(offering_);
  if (recovers) {
    workspace_.session.open([left = left_, own = own_](const BackendChoice& backend) {
      const Json copy = parse_json(read_file(left), left.string());
      const auto home = copy.at("file").get<std::string>();
      const Scenario script(parse_json(copy.at("text"), home), home);
      Timeline timeline(
          Scenario::parse(copy.at("text"), home,
                          {{"events", without_spoilt_events(script).document().value("events", Json())}}),
          backend);
      fs::rename(left, own);
      return timeline;
    });
  } else if (discards) {
    std::error_code ignored;
    fs::remove(left_, ignored);
  }
  return recovers;
}

}  // namespace throng::ui
