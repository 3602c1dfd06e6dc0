#include "ui/widgets/param_table.hpp"

#include <fmt/format.h>

#include "ui/widgets/value_editor.hpp"
#include "ui/widgets/widgets.hpp"

namespace throng::ui {
namespace {

using Kind = Spec::Kind;

/// Keys of which a section takes only one.
constexpr std::array<const char*, 11> kShapeKeys = {
    "zones", "pattern", "vertex", "box", "circle", "polygon", "layer", "zone", "points", "arrivals", "line"};

bool is_shape_key(const Spec& section, const std::string& key) {
  return section.kind == Kind::section && section.member("box") != nullptr &&
         section.member("enabled") == nullptr && std::ranges::find(kShapeKeys, key) != kShapeKeys.end();
}

bool is_unset(const Json& value) {
  return value.empty() || (value.is_string() && value.get<std::string>().empty());
}

bool mentions(std::string_view words, std::string_view part) {
  const auto same = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
  return std::search(words.begin(), words.end(), part.begin(), part.end(), same) != words.end();
}

/// One row: a declaration, its path below the section, and its value in each column.
struct Row {
  const Spec& spec;
  const Spec& parent;
  std::string path;
  std::string label;
  std::vector<const Json*> values;

  [[nodiscard]] Row below(const Spec& child, const std::string& key, std::string child_label) const {
    static const Json kNothing;
    Row row{child, spec, joined(path, key), std::move(child_label), {}};
    for (const Json* value : values) {
      const bool listed = value->is_array() && std::stoul(key) < value->size();
      row.values.push_back(listed ? &(*value)[std::stoul(key)]
                                  : (value->contains(key) ? &(*value)[key] : &kNothing));
    }
    return row;
  }
  /// A member of the first column's value. It is null if the section is not there.
  [[nodiscard]] Json first(const char* pointer) const {
    const Json::json_pointer place(pointer);
    return values.front()->contains(place) ? values.front()->at(place) : Json();
  }
  [[nodiscard]] bool is_set() const {
    return !std::ranges::all_of(values, [](const Json* value) { return is_unset(*value); });
  }
};

/// Walks a section's declarations for one frame, draws their rows and turns changes into edits.
class ParamTable {
 public:
  ParamTable(Workspace& workspace, const std::vector<Column>& columns, const TableOptions& options)
      : workspace_(workspace), columns_(columns), options_(options) {}

  /// `unfiltered` says that the section itself matches the filter, so that all of its rows show.
  void members(const Row& section, bool unfiltered) {
    for (const Spec& child : section.spec.children) {
      const std::string key = child.param.key;
      const Row row = section.below(child, key, child.param.label);
      const bool is_top = section.path.empty();
      const bool left_out =
          is_top && ((!options_.keys.empty() && std::ranges::count(options_.keys, key) == 0) ||
                     std::ranges::count(options_.skipped, key) > 0);
      // A shape that is not in use shows only when it is searched for.
      const bool is_spare = (((is_shape_key(section.spec, key) || key == "sheet") && !row.is_set()) ||
                             is_needless(section, child)) &&
                            options_.filter.empty();
      if (key != "enabled" && (key != "shape" || section.spec.shorthand != key) && !left_out && !is_spare &&
          (unfiltered || matches(child))) {
        ImGui::PushID(child.param.key);
        show(row, unfiltered || matches_itself(child));
        ImGui::PopID();
      }
    }
  }

 private:
  /// A level where there are none, or what belongs to another kind of link or of mesh.
  [[nodiscard]] bool is_needless(const Row& section, const Spec& child) const {
    const std::string_view key = child.param.key;
    if (key == "on_level" || (key == "level" && child.kind == Kind::text &&
                              std::string_view(child.param.label) != kPlanLevelLabel)) {
      return workspace_.settings().levels.empty();
    }
    if (key == "mix" || key == "groups") {
      return section.first("/walk/enabled") != true;
    }
    if ((key == "until" || key == "chance") && section.path.find("route") == std::string::npos) {
      return true;
    }
    if (key == "outline" || key == "orders") {
      return key == "orders" || section.first("/shape") != "drawn";  // the cue track has the orders
    }
    if (key == "clips" || key == "tint") {
      return is_unset(section.first("/file"));
    }
    if (section.spec.member("rigid") != nullptr) {
      constexpr std::array kOfSprings = {"point_mass",  "stiffness", "damping",        "bending",
                                         "break_force", "pins",      "home_stiffness", "home_damping"};
      const bool is_rigid = section.first("/rigid/enabled") == true;
      return (is_rigid && std::ranges::count(kOfSprings, key) > 0) ||
             (key == "size" && is_unset(section.first("/size"))) ||
             (key == "rigid" && workspace_.settings().dims() == 2);
    }
    if (key == "lifts") {
      return workspace_.settings().lifts.empty();
    }
    if (section.spec.member("riser") == nullptr) {
      return false;
    }
    const Json kind = section.first("/kind");
    return (key == "seats" && kind != "seating") || (key == "riser" && kind != "stair") ||
           ((key == "runs" || key == "belt_speed" || key == "walking") && kind != "escalator");
  }

  [[nodiscard]] bool matches_itself(const Spec& spec) const {
    return options_.filter.empty() || mentions(spec.param.label, options_.filter) ||
           mentions(spec.param.key, options_.filter);
  }
  [[nodiscard]] bool matches(const Spec& spec) const {
    return matches_itself(spec) ||
           (spec.kind == Kind::section &&
            std::ranges::any_of(spec.children, [&](const Spec& child) { return matches(child); }));
  }

  void show(const Row& row, bool unfiltered) {
    const bool is_pair_of_points =
        row.spec.kind == Kind::list && row.spec.item().kind == Kind::point &&
        std::ranges::all_of(row.values, [](const Json* value) { return value->size() == 2; });
    if (row.spec.kind == Kind::section && (row.spec.shorthand != "shape" || row.is_set())) {
      show_section(row, unfiltered);
    } else if (row.spec.kind != Kind::section && !row.spec.children.empty() &&
               row.spec.item().kind == Kind::section && columns_.size() == 1) {
      show_sections(row);
    } else if (is_pair_of_points) {
      for (const char* end : {"0", "1"}) {
        ImGui::PushID(end);
        show_value(row.below(row.spec.item(), end, row.label + (*end == '0' ? " from" : " to")));
        ImGui::PopID();
      }
    } else {
      show_value(row);
    }
  }

  void show_section(const Row& row, bool unfiltered) {
    const Spec* toggle = row.spec.member("enabled");
    const bool any_on = toggle == nullptr || std::ranges::any_of(row.values, [](const Json* value) {
                          return value->is_object() && value->value("enabled", false);
                        });
    if (!options_.filter.empty()) {
      ImGui::SetNextItemOpen(true);
    }
    // What sets a crowd apart is open at first; what nearly all have is not.
    const bool opens = (toggle != nullptr && row.path != "contact") || row.path == "formation" ||
                       row.path.find('.') != std::string::npos;
    const bool open = begin_node(
        row.label, (opens ? ImGuiTreeNodeFlags_DefaultOpen : 0) | (any_on ? 0 : ImGuiTreeNodeFlags_Leaf));
    locate(joined(columns_.front().paths.front(), row.path));
    tooltip(row.spec.param.help);
    if (toggle != nullptr) {
      show_cells(row.below(*toggle, "enabled", ""));
    } else if (row.spec.shorthand == "shape") {
      show_cells(row);
    }
    if (open && (any_on || !options_.filter.empty())) {
      members(row, unfiltered);
    }
    if (open) {
      ImGui::TreePop();
    }
  }

  /// A list or map of sections, such as pins: each can be opened and removed, and a field adds one.
  void show_sections(const Row& row) {
    const Json& items = *row.values.front();
    const std::string path = joined(columns_.front().paths.front(), row.path);
    const bool open = begin_node(items.empty() ? row.label : fmt::format("{} ({})", row.label, items.size()),
                                 items.empty() ? ImGuiTreeNodeFlags_Leaf : 0);
    locate(path);
    tooltip(row.spec.param.help);
    ImGui::TableNextColumn();
    const Spec& item = row.spec.item();
    const bool by_name = row.spec.kind == Kind::map;
    if (std::string typed;
        text_field("##add", typed, ImGui::GetContentRegionAvail().x - em(1.1F),
                   by_name ? "Add a name"
                           : (item.shorthand == "vertex" ? "Add a vertex" : "Add a zone or a service"))) {
      const Json value = Json::accept(typed) && item.shorthand == "vertex" ? Json::parse(typed) : Json(typed);
      workspace_.edit(by_name ? Edit{joined(path, typed), Json::object()}
                              : Edit{joined(path, std::to_string(items.size())), value});
    }
    locate("add to " + path);
    for (const auto& [key, values] : items.items()) {
      if (!open) {
        return;
      }
      ImGui::PushID(key.c_str());
      const Json& gist = values.contains(item.shorthand) ? values[item.shorthand] : Json();
      const bool item_open = begin_node(
          by_name || gist.is_null() ? key : (gist.is_string() ? gist.get<std::string>() : excerpt(gist)), 0);
      ImGui::TableNextColumn();
      if (ImGui::SmallButton("Remove")) {
        workspace_.edit({joined(path, key), nullptr});
      }
      locate("remove " + joined(path, key));
      if (item_open) {
        members(row.below(item, key, key), true);
        ImGui::TreePop();
      }
      ImGui::PopID();
    }
    if (open) {
      ImGui::TreePop();
    }
  }

  static bool begin_node(const std::string& label, ImGuiTreeNodeFlags flags) {
    ImGui::TableNextRow();
    ImGui::TableNextColumn();
    ImGui::AlignTextToFramePadding();
    return ImGui::TreeNodeEx("node", flags, "%s", label.c_str());
  }

  void show_value(const Row& row) {
    ImGui::TableNextRow();
    ImGui::TableNextColumn();
    ImGui::AlignTextToFramePadding();
    text(row.label);
    const Param& param = row.spec.param;
    if (ImGui::IsItemHovered()) {
      std::string help = param.help;
      std::erase(help, '`');
      tooltip(fmt::format("{}\n{}{}{}", help, row.path, *param.unit == '\0' ? "" : ", in ", param.unit));
    }
    show_cells(row);
  }

  void show_cells(const Row& row) {
    for (size_t column = 0; column < columns_.size(); ++column) {
      ImGui::TableNextColumn();
      ImGui::PushID(static_cast<int>(column));
      const std::string path = joined(columns_[column].paths.front(), row.path);
      const float width = ImGui::GetContentRegionAvail().x - 0.75F * ImGui::GetFrameHeight() - em(0.1F);
      std::optional<Json> change = edit_value(workspace_, row.spec, *row.values[column], width);
      locate(path);
      if (ImGui::IsItemVisible() && (!options_.receiver || path.starts_with("view."))) {
        const std::optional<Json> reverted = offer_revert(row, path);
        change = reverted ? reverted : change;
      }
      if (change) {
        send(row, columns_[column], *change);
      }
      ImGui::PopID();
    }
  }

  /// Returns the value that the scene was opened with, or null for the default, if the user asks for it.
  [[nodiscard]] std::optional<Json> offer_revert(const Row& row, const std::string& path) const {
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) {
      ImGui::OpenPopup("default");
    }
    std::optional<Json> change;
    // Something added since has no earlier value to go back to.
    const bool was_there =
        path == row.path || path.starts_with("view.") ||
        !workspace_.original(path.substr(0, path.size() - row.path.size() - 1) + ".name").is_null() ||
        (!path.starts_with("crowds.") && !workspace_.original(path.substr(0, path.rfind('.'))).is_null());
    if (const Json& original = workspace_.original(path); was_there && original != workspace_.given(path)) {
      ImGui::SameLine(0, em(0.1F));
      if (icon_button("revert", Icon::revert,
                      "Back to " + (original.is_null() ? "the default" : excerpt(original)), false)) {
        change = original;
      }
    }
    if (ImGui::BeginPopup("default")) {
      if (ImGui::MenuItem("Use the default")) {
        change = Json();
      }
      ImGui::EndPopup();
    }
    return change;
  }

  /// Edits every section of the column. Keys that exclude each other are replaced together.
  void send(const Row& row, const Column& column, const Json& value) {
    if (options_.receiver) {
      options_.receiver(row.path, value);
      return;
    }
    std::vector<Edit> edits;
    for (const std::string& section : column.paths) {
      const std::string key = row.spec.param.key;
      const std::string path = joined(section, row.path);
      const std::string parent = path.substr(0, path.rfind('.'));
      if (is_shape_key(row.parent, key) && !value.is_null()) {
        edits.push_back({parent, with_shape(workspace_.given(parent), key, value)});
      } else if ((key == "zones" || key == "direction") && row.parent.shorthand == "zones") {
        // A goal has one or the other, and with neither it is no goal.
        Json goal = row.parent.expand(workspace_.given(parent));
        goal[key] = value;
        goal.erase(key == "zones" ? "direction" : "zones");
        edits.push_back({parent, value.empty() ? Json() : goal});
      } else if (row.spec.shorthand == "shape" && value.is_string()) {
        // Another shape has other files.
        Json formation = row.spec.expand(workspace_.given(path));
        formation["shape"] = value;
        formation.erase("files");
        edits.push_back({path, formation});
      } else {
        edits.push_back({path, value});
      }
    }
    workspace_.edit(edits.size() == 1 ? edits.front() : as_one_edit(edits));
  }

  /// Only crowds are edited several at a time.
  [[nodiscard]] Edit as_one_edit(const std::vector<Edit>& edits) const {
    Json document = {{"crowds", workspace_.given("crowds")}};
    for (const Edit& edit : edits) {
      apply_edit(scenario_spec(), document, edit);
    }
    return {"crowds", document["crowds"]};
  }

  Workspace& workspace_;
  const std::vector<Column>& columns_;
  const TableOptions& options_;
};

}  // namespace

void param_table(Workspace& workspace, const Spec& section, const std::vector<Column>& columns,
                 const TableOptions& options) {
  if (!ImGui::BeginTable(section.param.key[0] == '\0' ? "scenario" : section.param.key,
                         static_cast<int>(columns.size()) + 1, ImGuiTableFlags_SizingStretchSame)) {
    return;
  }
  ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthFixed, em(8.6F));
  Row top{section, section, "", "", {}};
  std::ranges::transform(columns, std::back_inserter(top.values), &Column::values);
  if (!columns.front().title.empty()) {
    ImGui::TableNextColumn();
    for (const Column& column : columns) {
      ImGui::TableNextColumn();
      text(column.title, kAccent);
    }
  }
  ParamTable(workspace, columns, options).members(top, false);
  ImGui::EndTable();
}

Json with_shape(Json section, const std::string& key, const Json& value) {
  Json result = {{key, value}};
  for (const auto& [other, kept] : section.items()) {
    if (std::ranges::find(kShapeKeys, other) == kShapeKeys.end()) {
      result[other] = kept;
    }
  }
  return result;
}

}  // namespace throng::ui
