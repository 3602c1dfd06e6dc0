#include "scenario/renaming.hpp"

#include <fmt/format.h>

#include "base/problems.hpp"

namespace throng {
namespace {

/// The group whose items a text of this declaration names, if any.
std::string_view group_named_by(const Spec& spec) {
  const std::string_view key =
      spec.kind == Spec::Kind::text || spec.kind == Spec::Kind::any ? spec.param.key : "";
  if (key == "shoot" || key == "zone" || key == "zones" || key == "pattern" || key == "outside") {
    return "zones";
  }
  if (key == "on_level" || key == "stops" || key == "start" || key == "discharge" ||
      (key == "level" && std::string_view(spec.param.label) != kPlanLevelLabel)) {
    return "levels";
  }
  if (key == "service") {
    return "services";
  }
  if (key == "staying") {
    return "crowds";
  }
  return key == "during" ? "measures" : "";
}

bool lies_within(const std::string& path, const std::string& item) {
  return path == item || path.starts_with(item + ".");
}

struct Renaming {
  std::string group;
  std::string from;
  std::string to;
  bool is_key = false;

  static std::optional<Renaming> of(const Json& document, const Edit& edit) {
    constexpr std::string_view kName = ".name";
    const size_t dot = edit.path.find('.');
    const Spec* group = scenario_spec().member(edit.path.substr(0, dot));
    if (group == nullptr || !edit.path.ends_with(kName) || dot + kName.size() >= edit.path.size() ||
        edit.value.is_object() || value_at(scenario_spec(), document, edit.path).is_object()) {
      return std::nullopt;  // the last two are items whose own names end so
    }
    return Renaming{group->param.key, edit.path.substr(dot + 1, edit.path.size() - kName.size() - dot - 1),
                    edit.value.is_string() ? edit.value.get<std::string>() : "",
                    group->kind == Spec::Kind::map};
  }

  /// Whether the item is there at the start, or an event adds it.
  [[nodiscard]] bool ever_has(const Json& document, const std::string& name) const {
    return document.value(group, Json()).contains(name) ||
           std::ranges::any_of(document.value("events", Json::array()), [&](const Json& event) {
             const Json added = event.value("to", Json());
             return event["set"] == group ? added.contains(name)
                                          : event["set"] == joined(group, name) && !added.is_null();
           });
  }

  /// The items keep their order.
  void change_key_in(Json& items) const {
    if (!items.contains(from)) {
      return;
    }
    Json renamed;
    for (const auto& [key, item] : items.items()) {
      renamed[key == from ? to : key] = item;
    }
    items = renamed;
  }

  void change_key(Json& document, const std::string& file) const {
    const auto refuse = [&](const std::string& cause) { throw InputError(file, joined(group, from), cause); };
    if (!ever_has(document, from)) {
      refuse("is not there");
    } else if (to.empty()) {
      refuse("needs a name");
    } else if (to != from && ever_has(document, to)) {
      refuse(fmt::format("the name \"{}\" is taken", to));
    }
    if (document.contains(group)) {
      change_key_in(document[group]);
    }
  }

  /// For an item of a list, which holds its own name.
  void change_name_in(Json& item) const {
    if (item.is_object() && item.value("name", Json()) == from) {
      item["name"] = to;
    }
  }

  void follow_in(const Spec& spec, Json& node) const {
    for_each_leaf(spec, node, [&](const Spec& leaf, Json& value) {
      const std::string_view named = group_named_by(leaf);
      const bool is_meant =
          named == (group == "links" ? "levels" : group) || (named == "zones" && group == "services");
      value = is_meant && value == from ? Json(to) : value;
    });
    follow_in_shares(spec, node);
  }

  /// Shares have the names of profiles or zones as their keys.
  void follow_in_shares(const Spec& spec, Json& node) const {
    const std::string_view key = spec.kind == Spec::Kind::map ? spec.param.key : "";
    if ((key == "mix" && group == "profiles") ||
        ((key == "knows" || key == "came_in_by") && group == "zones")) {
      change_key_in(node);
    } else if (node.is_structured() && !spec.children.empty()) {
      for (const auto& [name, part] : node.items()) {
        if (const Spec* below = spec.kind == Spec::Kind::section ? spec.member(name) : &spec.item()) {
          follow_in_shares(*below, part);
        }
      }
    }
  }

  /// Names may hold dots, so a path that begins with this name may mean an item with a longer one.
  [[nodiscard]] bool is_meant_by(const std::string& path, const Json& items) const {
    size_t index = 0;
    for (const auto& [key, item] : items.items()) {
      const std::string name = is_key ? key : item_key(item, index++);
      if (name.size() > from.size() && lies_within(path, joined(group, name))) {
        return false;
      }
    }
    return lies_within(path, joined(group, from));
  }

  void follow_in_event(Json& event, const Json& before) const {
    const std::string path = event["set"];
    if (const Spec* spec = spec_at(scenario_spec(), before, path)) {
      follow_in(*spec, event["to"]);
    }
    if (const std::string share = "." + from; path.ends_with(".knows" + share) && group == "zones") {
      event["set"] = path.substr(0, path.size() - from.size()) + to;
    }
    if (path == group && is_key) {
      change_key_in(event["to"]);
    } else if (path == group) {
      std::ranges::for_each(event["to"], [&](Json& item) { change_name_in(item); });
    } else if (is_meant_by(path, before.value(group, Json()))) {
      change_name_in(event["to"]);
      event["set"] = joined(group, to) + path.substr(joined(group, from).size());
    }
  }
};

}  // namespace

bool renames_key(const Scenario& scenario, const Edit& edit) {
  const std::optional<Renaming> renaming = Renaming::of(scenario.document(), edit);
  return renaming && renaming->is_key;
}

bool renames_in_events(const Scenario& scenario, const Edit& edit) {
  const Json& document = scenario.document();
  const std::optional<Renaming> renaming = Renaming::of(document, edit);
  return renaming && std::ranges::any_of(scenario.settings().events, [&](const Event& event) {
           return renaming->is_meant_by(event.set, document.value(renaming->group, Json()));
         });
}

Scenario edited_with_references(const Scenario& scenario, const Edit& edit) {
  const Json& before = scenario.document();
  const std::optional<Renaming> renaming = Renaming::of(before, edit);
  if (!renaming || (!renaming->is_key && renaming->to.empty())) {
    return scenario.edited({edit});
  }
  Json document = before;
  std::vector<Edit> edits;
  if (renaming->is_key) {
    renaming->change_key(document, scenario.file().string());
  } else if (!value_at(scenario_spec(), before, joined(renaming->group, renaming->from)).is_null() ||
             !renaming->ever_has(before, renaming->from)) {
    edits.push_back(edit);  // unless only an event brings the item about
  }
  renaming->follow_in(scenario_spec(), document);
  for (size_t index = 0; index < scenario.settings().events.size(); ++index) {
    renaming->follow_in_event(document["events"][index], before);
  }
  for (const auto& [key, part] : document.items()) {
    if (part != before[key]) {
      edits.push_back({key, part});
    }
  }
  return scenario.edited(edits);
}

}  // namespace throng
