#include "ui/shell/documents.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fstream>

#include "scenario/events.hpp"
#include "scenario/shipped.hpp"
#include "ui/shell/overlay.hpp"
#include "ui/shell/plan_scene.hpp"
#include "ui/tools/starters.hpp"
#include "ui/widgets/widgets.hpp"

namespace throng::ui {
namespace {

fs::path recent_list() { return state_folder() / "recent"; }

/// Copies the file if `replacement` would lose some of its comments, and says so.
std::string keep_comments(const fs::path& file, const std::string& replacement) {
  if (!fs::is_regular_file(file) || !drops_comments(read_file(file), replacement)) {
    return "";
  }
  fs::path copy = file.string() + ".orig";
  for (int number = 2; fs::exists(copy); ++number) {
    copy = fmt::format("{}.orig{}", file.string(), number);
  }
  fs::copy_file(file, copy);
  return " Its comments are kept in " + copy.filename().string() + ".";
}

}  // namespace

Documents::Documents(Workspace& workspace, Behaviours& behaviours)
    : workspace_(workspace), behaviours_(behaviours) {
  std::ifstream list(recent_list());
  for (std::string line; std::getline(list, line);) {
    recent_.push_back(line);
  }
}

/// Makes it the scene's own file, and puts it first among the recent ones.
void Documents::remember(const fs::path& file) {
  constexpr size_t kMostRecent = 8;
  file_ = fs::absolute(file).lexically_normal();
  look_for_changes();
  changed_on_disk_ = false;
  std::erase(recent_, file_.string());
  recent_.insert(recent_.begin(), file_.string());
  recent_.resize(std::min(recent_.size(), kMostRecent));
  // A convenience, so a folder that cannot be written is no error.
  std::error_code ignored;
  fs::create_directories(recent_list().parent_path(), ignored);
  std::ofstream list(recent_list());
  std::ranges::copy(recent_, std::ostream_iterator<std::string>(list, "\n"));
}

std::string Documents::title() const {
  const Scenario& start = *workspace_.report.start;
  return start.settings().name.empty() && !file_.empty() ? file_.stem().string() : start.title();
}

void Documents::guard(std::function<void()> action) {
  if (!modified()) {
    action();
    return;
  }
  if (!asking_) {
    dismiss_dialog();
  }
  postponed_ = std::move(action);
  asking_ = true;
}

/// A file that an edit has brought in has not changed, however new it is.
bool Documents::look_for_changes() {
  std::vector<fs::path> files = workspace_.scenario().assets().paths();
  files.push_back(file_);
  bool changed = false;
  for (const fs::path& file : files) {
    std::error_code ignored;
    const fs::file_time_type written = fs::last_write_time(file, ignored);
    fs::file_time_type& known = known_changes_.try_emplace(file, written).first->second;
    changed |= written > known;
    known = std::max(known, written);
  }
  return changed;
}

void Documents::show_change_on_disk() {
  if (!changed_on_disk_) {
    return;
  }
  ImGui::AlignTextToFramePadding();
  text(file_.filename().string() + " has changed on disk.", kCaution);
  ImGui::SameLine();
  if (button("Reload")) {
    changed_on_disk_ = false;
    open(file_.string());
  }
  ImGui::SameLine();
  changed_on_disk_ = !button("Keep mine") && changed_on_disk_;
}

void Documents::open(const std::string& name) {
  if (Behaviours::is_behaviour_file(name)) {
    offered_behaviour_ = name;
    return;
  }
  if (extension_of(name) == ".txt" && workspace_.has_scene()) {
    const std::string path =
        fs::proximate(name, fs::absolute(workspace_.scenario().file()).parent_path()).string();
    workspace_.edit({"recordings." + Workspace::fresh_name(fs::path(name).stem().string(),
                                                           workspace_.settings().recordings.names()),
                     {{"file", path}}});
    return;
  }
  if ((extension_of(name) == ".gltf" || extension_of(name) == ".glb") && workspace_.has_scene()) {
    const glm::dvec3 at = glm::dvec3(workspace_.look.camera.target) + workspace_.scene().invariants.origin;
    const fs::path path =
        fs::proximate(fs::absolute(name), fs::absolute(workspace_.scenario().file()).parent_path());
    // One edit, so that a model that is refused changes nothing.
    Json view = workspace_.given("view");
    view["scenery"][Workspace::fresh_name(path.stem().string(), workspace_.view.scenery.names())] = {
        {"file", path.string()}, {"position", {tidy(at.x, 7), tidy(at.y, 7)}}};
    view["style"] = "lit";
    workspace_.edit({"view", view});
    return;
  }
  if (is_mesh_file(name) && workspace_.has_scene()) {
    mesh_ = workspace_.session.ask(
        [name](const Timeline& timeline) { return new_mesh(timeline.simulation().scenario(), name); });
    return;
  }
  if (is_building_file(name)) {
    import_building({name});
    return;
  }
  if (is_plan(name)) {
    guard([this, name] { open_plan(name, {}); });
    return;
  }
  guard([this, name] {
    workspace_.session.open([name](const BackendChoice& backend) {
      return Snapshot::is_one(name) ? Timeline(Snapshot::load(name), backend)
                                    : Timeline(open_scenario(name), backend);
    });
  });
}

void Documents::open_plan(const fs::path& plan, const std::vector<Edit>& overrides) {
  workspace_.set_playing(false);
  workspace_.session.open([plan, overrides](const BackendChoice& backend) {
    return Timeline(scene_for_plan(plan, overrides), backend);
  });
}

/// Tells the size of a plan that has just been opened, so that a wrong scale is noticed at once.
void Documents::introduce_plan() {
  const Floor& floor = *workspace_.scenario().floor();
  const std::string size =
      fmt::format("{} × {}", length_text(floor.high.x - floor.low.x), length_text(floor.high.y - floor.low.y));
  if (workspace_.settings().world.plan->scale == kGuessedScale) {
    workspace_.session.notify(
        {fmt::format(
             "A picture has no scale. At a guessed {:g} m to a pixel, this world measures {}: set the true "
             "scale in the World tab, under Plan.",
             kGuessedScale, size),
         true});
  }
  workspace_.session.notify(
      {fmt::format("This world measures {}. Draw an Exit, and then Add a crowd.", size), false});
}

void Documents::import_building(const std::vector<fs::path>& files) { importing_.open(files); }

void Documents::open_empty(glm::ivec2 size, int duration) {
  guard([this, size, duration] {
    workspace_.set_playing(false);
    workspace_.session.open([size, duration](const BackendChoice& backend) {
      return Timeline(
          Scenario(
              {{"version", 1}, {"duration", duration}, {"world", {{"min", {0, 0}}, {"max", {size.x, size.y}}}}},
              "untitled"),
          backend);
    });
  });
}

void Documents::choose_take() {
  chooser_.ask_to_open(
      file_, [this](const fs::path& path) { workspace_.session.add_take(path); },
      [](const fs::path& path) { return extension_of(path) == ".json"; });
}

void Documents::choose_and_open() {
  chooser_.ask_to_open(file_, [this](const fs::path& path) { open(path.string()); });
}

void Documents::choose_behaviour() {
  chooser_.ask_to_open(
      file_, [this](const fs::path& path) { behaviours_.load(path.string()); }, Behaviours::is_behaviour_file);
}

/// A file that is merely dropped, perhaps with a scene's other files, must not run unasked.
void Documents::ask_about_behaviour() {
  bool is_open = !offered_behaviour_.empty();
  if (begin_dialog("Load a behaviour", is_open, {26, 0})) {
    paragraph(offered_behaviour_ +
              " is a program. It will run with your rights, so load it only if you trust it.");
    if (button("Load")) {
      behaviours_.load(offered_behaviour_);
      is_open = false;
    }
    ImGui::SameLine();
    is_open = !button("Cancel") && is_open;
    end_dialog(is_open);
  }
  if (!is_open) {
    offered_behaviour_.clear();
  }
}

void Documents::save() {
  if (file_.empty()) {
    save_as();
  } else {
    write(file_);
  }
}

void Documents::save_as() {
  const fs::path& source = workspace_.scenario().file();
  const fs::path suggestion = workspace_.report.first_step > 0
                                  ? fs::path(source.stem().string() + "-resumed.json")
                                  : fs::path(source).replace_extension(".json");
  chooser_.ask_to_save(file_.empty() ? suggestion : file_, [this](const fs::path& path) { write(path); });
}

/// Saves on the simulation's thread, after the edits that are queued. `follow_session` takes the result.
void Documents::write(const fs::path& file) {
  const auto done = std::make_shared<std::promise<std::pair<fs::path, uint64_t>>>();
  saving_ = done->get_future();
  Session& session = workspace_.session;
  session.post([file, done, &session, view = workspace_.view_to_save()](Timeline& timeline) {
    std::string remark;
    std::vector<std::string> names;
    for (const auto& [path, take] : session.takes().files_for(timeline, file)) {
      const Scenario whole = names.size() == session.takes().index() ? take.edited({{"view", view}}) : take;
      const Scenario script = without_spoilt_events(whole);
      const std::string text = script.text_for(path);
      remark += keep_comments(path, text);
      if (const size_t spoilt = whole.settings().events.size() - script.settings().events.size(); spoilt > 0) {
        remark += fmt::format(" Events that could no longer apply were left out: {}.", spoilt);
      }
      write_file(path, text);
      names.push_back((names.empty() ? path : path.filename()).string());
    }
    done->set_value({file, session.revision()});
    session.notify({fmt::format("Saved {}.{}", fmt::join(names, ", "), remark), false});
    if (timeline.first_step() > 0) {
      session.notify(
          {"This run was resumed from a snapshot, and the scenario starts afresh with the snapshot's values: "
           "its run is another. To keep this one, save a snapshot.",
           true});
    }
  });
}

void Documents::save_snapshot() {
  chooser_.ask_to_save(fs::path(workspace_.scenario().file()).replace_extension(".snapshot"),
                       [&session = workspace_.session](const fs::path& path) {
                         session.post([path, &session](Timeline& timeline) {
                           timeline.snapshot().save(path);
                           session.notify({"Saved " + path.string() + ".", false});
                         });
                       });
}

/// Notices a newly opened scene or a finished save, and then does what was waiting for the save.
void Documents::follow_session() {
  if (const Report& report = workspace_.report;
      std::exchange(scene_, report.scene_number) != report.scene_number) {
    // Recovered work is unsaved from the start.
    saved_revision_ = std::exchange(recovering_, false) ? UINT64_MAX : 0;
    changed_on_disk_ = false;
    file_.clear();
    if (report.first_step == 0 && fs::is_regular_file(workspace_.scenario().file())) {
      remember(workspace_.scenario().file());
    } else if (workspace_.settings().world.plan && workspace_.settings().crowds.empty()) {
      introduce_plan();
    }
  }
  if (saving_.valid() && saving_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    const std::function<void()> action = asking_ ? nullptr : std::exchange(postponed_, nullptr);
    try {
      const auto [file, revision] = saving_.get();
      remember(file);
      saved_revision_ = revision;
    } catch (const std::future_error&) {
      return;  // the save failed, and the session has said why
    }
    if (action) {
      action();
    }
  }
}

/// Asks whether to save or to discard, before the action that `guard` has postponed.
void Documents::show_question() {
  const bool was_asking = asking_;
  if (begin_dialog("Unsaved changes", asking_, {24, 0})) {
    paragraph("\"" + title() + "\" has changes that are not saved.");
    const bool saves = button("Save");
    ImGui::SameLine();
    const bool discards = button("Discard");
    ImGui::SameLine();
    asking_ = !button("Cancel") && !saves && !discards && asking_;
    end_dialog(asking_);
    if (saves) {
      save();
      return;
    }
    if (discards) {
      std::exchange(postponed_, nullptr)();
    }
  }
  if (was_asking && !asking_) {
    postponed_ = nullptr;
  }
}

void Documents::show() {
  follow_session();
  if (const std::optional<Edit> mesh = answer(mesh_)) {
    workspace_.edit(*mesh);
  }
  if (!file_.empty() && !saving_.valid() && since_look_.seconds() > 0.5) {
    since_look_ = {};
    changed_on_disk_ |= look_for_changes();
  }
  recovery_.keep(workspace_.report.revision != saved_revision_, file_);
  recovering_ |= recovery_.show_offer();
  show_question();
  ask_about_behaviour();
  if (const std::optional<fs::path> imported = importing_.show()) {
    workspace_.set_playing(false);
    open(imported->string());
  }
  chooser_.show();
  if (!asking_ && !chooser_.is_open() && !saving_.valid()) {
    postponed_ = nullptr;
  }
}

}  // namespace throng::ui
