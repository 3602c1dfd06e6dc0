#include "ui/widgets/file_chooser.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include "import/drawing.hpp"
#include "import/surface.hpp"
#include "ui/widgets/widgets.hpp"

namespace throng::ui {
namespace {

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

}  // namespace

void FileChooser::ask_to_open(const fs::path& near, Then then, Filter filter) {
  filter_ = filter;
  open_ = true;
  saving_ = false;
  then_ = std::move(then);
  name_.clear();
  to_replace_.clear();
  enter(near.has_parent_path() ? fs::absolute(near).parent_path() : fs::current_path());
}

void FileChooser::ask_to_save(const fs::path& suggestion, Then then) {
  ask_to_open(suggestion, std::move(then));
  saving_ = true;
  name_ = suggestion.filename().string();
  extension_ = suggestion.extension();
}

void FileChooser::enter(const fs::path& folder) {
  folder_ = folder.lexically_normal();
  entries_.clear();
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, ignored)) {
    const fs::path& path = entry.path();
    const std::string extension = extension_of(path);
    const bool is_listed =
        filter_ != nullptr
            ? filter_(path)
            : extension == ".json" || extension == ".snapshot" ||
                  (!saving_ && (extension == ".txt" || extension == ".osm" || extension.starts_with(".ifc") ||
                                is_plan_file(path) || is_mesh_file(path.string())));
    if (!path.filename().string().starts_with('.') && (is_folder(entry) || is_listed)) {
      entries_.push_back(entry);
    }
  }
  std::ranges::sort(entries_, {}, [](const fs::directory_entry& entry) {
    return std::pair(!is_folder(entry), entry.path());
  });
}

/// Returns whether a file was clicked twice.
bool FileChooser::show_entries() {
  fs::path entered = selectable_text("../", false) ? folder_ / ".." : "";
  bool chosen = false;
  for (const fs::directory_entry& entry : entries_) {
    std::error_code ignored;
    const bool folder = entry.is_directory(ignored);
    const std::string name = entry.path().filename().string();
    ImGui::PushID(name.c_str());
    if (selectable_text(folder ? name + "/" : name, name == name_, ImGuiSelectableFlags_AllowDoubleClick)) {
      entered = folder ? entry.path() : "";
      name_ = folder ? name_ : name;
      chosen = !folder && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
    }
    ImGui::PopID();
  }
  if (!entered.empty()) {
    enter(entered);
  }
  return chosen;
}

void FileChooser::accept() {
  fs::path path = folder_ / name_;
  if (is_folder(path)) {
    enter(path);
    name_.clear();
    return;
  }
  path += saving_ && path.extension() != extension_ ? extension_ : "";
  if (std::error_code ignored; saving_ && fs::exists(path, ignored) && path != to_replace_) {
    to_replace_ = path;
    return;
  }
  open_ = false;
  then_(path);
}

void FileChooser::show() {
  // ImGui knows a dialog by what follows ###, and there are several choosers.
  const std::string title = fmt::format("{}###chooser {}", saving_ ? "Save as" : "Open", fmt::ptr(this));
  if (!begin_dialog(title.c_str(), open_, {36, 27})) {
    return;
  }
  const bool appearing = ImGui::IsWindowAppearing();
  text(folder_.string(), kFaint);
  ImGui::BeginChild("entries", {0, -2 * ImGui::GetFrameHeightWithSpacing()});
  bool chosen = show_entries();
  ImGui::EndChild();
  if (appearing) {
    ImGui::SetKeyboardFocusHere();
  }
  ImGui::SetNextItemWidth(-1);
  chosen |= ImGui::InputTextWithHint("##name", "A name or a whole path", &name_,
                                     ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  locate("file name");
  chosen |= button(!to_replace_.empty() ? "Replace" : (saving_ ? "Save" : "Open"), "", !name_.empty());
  ImGui::SameLine();
  open_ = !button("Cancel") && open_;
  if (!to_replace_.empty()) {
    ImGui::SameLine();
    text(to_replace_.filename().string() + " exists already.", kCaution);
  }
  if (chosen && !name_.empty()) {
    accept();
  }
  end_dialog(open_);
}

}  // namespace throng::ui
