#include "ui/shell/importing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <imgui_stdlib.h>

#include <thread>

#include "sim/session.hpp"
#include "ui/shell/plan_scene.hpp"
#include "ui/widgets/widgets.hpp"

namespace throng::ui {
namespace {

bool can_be_imported(const fs::path& file) { return is_plan_file(file) || is_building_file(file); }

/// A field for a value that the file or a guess gives until the user does.
void optional_field(const char* label, std::optional<double>& value, double otherwise, const Range& range,
                    const char* unit) {
  form_label(label);
  if (double shown = value.value_or(otherwise); number_field(label, shown, range, unit, em(8))) {
    value = std::clamp(shown, range.min, range.max);
  }
  locate(fmt::format("import {}", label));
}

}  // namespace

void Importing::open(const std::vector<fs::path>& files) {
  if (!std::exchange(is_open_, false)) {
    dismiss_dialog();
  }
  source_ = {};
  last_ = {};
  layers_ = {};
  occupants_.reset();
  failure_.clear();
  std::ranges::for_each(files, [&](const fs::path& file) { add_file(file); });
  if (files.empty()) {
    chooser_.ask_to_open("", [this](const fs::path& file) { add_file(file); }, can_be_imported);
  }
}

void Importing::add_file(const fs::path& file) {
  if (source_.files.empty()) {
    path_ = unused_scenario_name(file).string();
  }
  source_.files.push_back(file);
  source_.scale = !source_.scale && is_picture(file) ? kGuessedScale : source_.scale;
  is_open_ = true;
}

void Importing::follow_choices() {
  if (std::optional<Reading> reading = answer(next_); reading && reading->source.files == source_.files) {
    last_ = std::move(*reading);
    layers_ = last_.building ? last_.building->layers : layers_;
  }
  if (next_.valid() || last_.source == source_ || ImGui::IsAnyItemActive()) {
    return;
  }
  // A model may take minutes, and must not keep the window from closing.
  std::packaged_task<Reading()> task([source = source_, path = path_] {
    Reading reading{source};
    try {
      reading.draft = read_draft(source);
      reading.building.emplace(source, reading.draft, path, std::nullopt);
      reading.preview = SheetPreview(*reading.building);
    } catch (const std::exception& error) {
      reading.refusal = error.what();
    }
    return reading;
  });
  next_ = task.get_future();
  std::thread(std::move(task)).detach();
}

void Importing::show_choices() {
  std::vector<std::string> names;
  std::ranges::for_each(source_.files,
                        [&](const fs::path& file) { names.push_back(file.filename().string()); });
  paragraph(fmt::format("{}", fmt::join(names, ", ")));
  const std::string extension = extension_of(source_.files.front());
  const bool is_model = extension.starts_with(".ifc");
  if (!is_model && extension != ".osm" && button("Add a storey", "The drawing of the next storey up")) {
    is_open_ = false;
    chooser_.ask_to_open(source_.files.back(), [this](const fs::path& file) { add_file(file); }, is_plan_file);
  }
  const Json& draft = last_.draft;
  if (source_.scale || (draft.contains("unit") && draft["unit"].is_number())) {
    optional_field("Unit", source_.scale, source_.scale ? 1 : draft["unit"].get<double>(), {1e-9, 1e6, 1e-3, 1},
                   "m");
  }
  if (!is_model) {
    optional_field("Storey", source_.storey_height,
                   draft.contains("storey_height") ? draft["storey_height"].get<double>() : 3.5,
                   {2, 100, 2.5, 8}, "m");
  }
  form_label("People");
  if (double count =
          occupants_.value_or(last_.building ? last_.building->describe()["occupants"].get<uint32_t>() : 0);
      number_field("people", count, {0, 1e8, 1, 1e5}, "", em(8), true)) {
    occupants_ = static_cast<uint32_t>(std::clamp(count, 0.0, 1e8));
  }
  locate("import People");
  form_label("To");
  ImGui::SetNextItemWidth(-1);
  ImGui::InputText("##path", &path_, ImGuiInputTextFlags_AutoSelectAll);
  locate("import path");
}

void Importing::show_roles() {
  for (const Json& layer : layers_) {
    const auto name = layer["name"].get<std::string>();
    const std::string role =
        source_.roles.contains(name) ? source_.roles[name] : layer["role"].get<std::string>();
    ImGui::PushID(name.c_str());
    ImGui::SetNextItemWidth(em(6));
    if (ImGui::BeginCombo("##role", role.c_str(), ImGuiComboFlags_HeightLarge)) {
      for (const char* choice : kImportRoles) {
        if (ImGui::Selectable(choice, choice == role)) {
          source_.roles[name] = choice;
        }
        locate(fmt::format("role {}", choice));
      }
      ImGui::EndCombo();
    } else {
      locate("layer " + name);
    }
    ImGui::SameLine();
    text(fmt::format("{} ({})", name, grouped(layer["count"].get<uint64_t>())),
         role == "skip" ? kFaint : kText);
    ImGui::PopID();
  }
}

std::optional<fs::path> Importing::write() {
  try {
    Imported(source_, last_.draft, path_, occupants_).save();
    is_open_ = false;
    return path_;
  } catch (const std::exception& error) {
    failure_ = error.what();
    return std::nullopt;
  }
}

std::optional<fs::path> Importing::show() {
  const bool was_choosing = chooser_.is_open();
  chooser_.show();
  is_open_ = is_open_ || (was_choosing && !chooser_.is_open() && !source_.files.empty());
  if (!begin_dialog("Import a building", is_open_, {64, 38})) {
    return std::nullopt;
  }
  follow_choices();
  const bool is_current = last_.source == source_;
  ImGui::BeginChild("choices", {em(22), -em(2.2F)});
  show_choices();
  ImGui::Separator();
  show_roles();
  ImGui::EndChild();
  ImGui::SameLine();
  ImGui::BeginChild("found", {0, -em(2.2F)});
  if (last_.building) {
    last_.preview.show({ImGui::GetContentRegionAvail().x, em(23)});
    if (!last_.building->shut_in.empty()) {
      paragraph(fmt::format("No way out: {}", fmt::join(last_.building->shut_in, "; ")), kCaution);
    }
    std::ranges::for_each(last_.building->notes, [](const std::string& note) {
      paragraph(note.substr(0, note.find("; --")), kFaint);  // less the hint at an option of the command
    });
  } else if (is_current) {
    paragraph(last_.refusal, kAlarm);
    locate("import refusal");
  }
  ImGui::EndChild();

  const std::optional<fs::path> written =
      button("Import", "", is_current && last_.building) ? write() : std::nullopt;
  if (is_current && last_.building) {
    locate("import ready");
  }
  ImGui::SameLine();
  is_open_ = !button("Cancel") && is_open_;
  ImGui::SameLine();
  if (std::error_code ignored; !is_current || !failure_.empty()) {
    text(is_current ? failure_ : "Reading…", is_current ? kAlarm : kFaint);
  } else if (!written && fs::exists(path_, ignored)) {
    text("The scenario that is there will be replaced.", kCaution);
  }
  end_dialog(is_open_);
  return written;
}

}  // namespace throng::ui
