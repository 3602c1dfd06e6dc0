#include "params/edit.hpp"

#include <fmt/format.h>

#include "base/problems.hpp"

namespace throng {
namespace {

using Kind = Spec::Kind;

/// The first step of a path.
struct Step {
  std::string key;
  std::string rest;
  size_t index = 0;  ///< in a list
  bool exists = false;
  bool last = true;
};

/// The names by which the items of a list or map can be addressed.
std::vector<std::string> item_keys(const Json& node) {
  std::vector<std::string> keys;
  for (const auto& [key, item] : node.items()) {
    keys.push_back(node.is_array() ? item_key(item, keys.size()) : key);
  }
  return keys;
}

Step first_step(const std::vector<std::string>& keys, bool is_list, const std::string& path) {
  Step step{.key = path.substr(0, path.find('.')), .rest = "", .index = keys.size()};
  const bool may_be_index = is_list && step.key.find_first_not_of("0123456789") == std::string::npos;
  // Names may hold dots, so the longest that fits wins.
  for (size_t index = 0; index < keys.size(); ++index) {
    const std::string& key = keys[index];
    const bool by_index = may_be_index && !step.exists && step.key == std::to_string(index);
    const bool by_name = path.starts_with(key) && (path.size() == key.size() || path[key.size()] == '.');
    if (by_index || (by_name && key.size() >= step.key.size())) {
      step = {.key = by_index ? step.key : key, .rest = "", .index = index, .exists = true};
    }
  }
  step.last = step.key.size() == path.size();
  step.rest = step.last ? "" : path.substr(step.key.size() + 1);
  return step;
}

Step first_step(const Json& node, const std::string& path) {
  return first_step(node.is_structured() ? item_keys(node) : std::vector<std::string>(), node.is_array(), path);
}

Step first_step(const Document& node, const std::string& path) {
  return first_step(node.keys(), node.shell().is_array(), path);
}

/// Whether its parts are those that `spec` names, with no shorthand in between.
bool is_spelt_out(const Spec& spec, const Document& node) {
  return node.is_split() && (node.shell().is_object() ? spec.kind == Kind::section || spec.kind == Kind::map
                                                      : spec.kind == Kind::list);
}

/// What lies below `spec` at `key`. Parts of points and distributions have no Spec of their own.
const Spec* below(const Spec& spec, const std::string& key) {
  static const Spec kPart;
  if (spec.kind == Kind::section) {
    return spec.member(key);
  }
  if (spec.kind == Kind::list || spec.kind == Kind::map) {
    return &spec.item();
  }
  return spec.kind == Kind::point || spec.kind == Kind::distribution ? &kPart : nullptr;
}

void open_up(const Spec& spec, Json& node, const std::string& path) {
  if (node.is_null()) {
    node = spec.fallback;
  }
  node = spec.expand(std::move(node));
  if (spec.kind == Kind::distribution && node.is_number()) {
    node = path == "min" || path == "max" ? Json{{"min", node}, {"max", node}} : Json{{"mean", node}};
  } else if (!node.is_structured()) {
    node = spec.kind == Kind::list || spec.kind == Kind::point ? Json::array() : Json::object();
  }
}

std::string apply_below(const Spec& spec, Json& node, const std::string& path, const Json& value) {
  open_up(spec, node, path);
  Step step = first_step(node, path);
  const Spec* child = below(spec, step.key);
  if (child == nullptr) {
    return fmt::format("unknown key \"{}\"{}", step.key,
                       spec.kind == Kind::section ? spec.advice_on(step.key) : "");
  }
  if (!step.exists && (node.is_array() || spec.kind == Kind::map)) {
    const bool appends = node.is_array() && step.key == std::to_string(node.size());
    const bool names_it = value.is_object() && (step.last || value.value("name", Json()) == path) &&
                          (node.is_object() || child->member("name") != nullptr);
    if (value.is_null() || !((appends && step.last) || names_it)) {
      const bool may_be_new = step.last && spec.kind == Kind::map && !value.is_null();
      return fmt::format("nothing is named \"{}\"{}{}", step.key, suggestion(step.key, item_keys(node)),
                         may_be_new ? "; to add it, give a whole object in braces" : "");
    }
    if (node.is_array()) {
      node.push_back(appends ? value : Json::object({{"name", path}}));
      if (!appends) {
        node.back().update(value);
      }
      return "";
    }
  }
  if (step.last && value.is_null()) {
    if (node.is_array()) {
      node.erase(step.index);
    } else {
      node.erase(step.key);
    }
    return "";
  }
  Json& target = node.is_array() ? node[step.index] : node[step.key];
  if (!step.last) {
    return apply_below(*child, target, step.rest, value);
  }
  const Json name = node.is_array() && target.is_object() ? target.value("name", Json()) : Json();
  target = value;
  if (!name.is_null() && target.is_object() && !target.contains("name")) {
    target["name"] = name;
  }
  return "";
}

}  // namespace

std::string apply_edit(const Spec& spec, Json& document, const Edit& edit) {
  return apply_below(spec, document, edit.path, edit.value);
}

Json value_at(const Spec& spec, const Json& document, const std::string& path) {
  // Expanding copies, and the window asks for each of its rows in each frame.
  const bool is_whole = document.is_object() || (document.is_array() && spec.kind == Kind::list);
  const Json expanded = is_whole ? Json() : spec.expand(document);
  const Json& node = is_whole ? document : expanded;
  const Step step = first_step(node, path);
  const Spec* child = below(spec, step.key);
  if (!step.exists || child == nullptr) {
    return {};
  }
  const Json& found = node.is_array() ? node[step.index] : node[step.key];
  return step.last ? found : value_at(*child, found, step.rest);
}

const Spec* spec_at(const Spec& spec, const Json& document, const std::string& path) {
  static const Json kNothing;
  const Step step = first_step(document, path);
  const Spec* child = below(spec, step.key);
  if (child == nullptr || step.last) {
    return child;
  }
  return spec_at(*child,
                 !step.exists ? kNothing : (document.is_array() ? document[step.index] : document[step.key]),
                 step.rest);
}

std::string apply_edit(const Spec& spec, Document& document, const Edit& edit) {
  const Step step = first_step(document, edit.path);
  const Spec* child = is_spelt_out(spec, document) ? below(spec, step.key) : nullptr;
  if (child != nullptr && step.exists && !step.last) {
    Document part = document.part(step.index);
    const std::string cause = apply_edit(*child, part, {step.rest, edit.value});
    document = document.with_part(step.index, std::move(part));
    return cause;
  }
  if (child != nullptr && document.shell().is_object()) {
    // The other members have no say, unless the path leads nowhere and they are wanted for a suggestion.
    Json member = step.exists ? Json::object({{step.key, nullptr}}) : Json::object();
    if (apply_below(spec, member, edit.path, edit.value).empty()) {
      document = member.empty() ? document.without_member(step.key)
                                : document.with_member(step.key, std::move(member.front()));
      return "";
    }
  }
  Json whole = document.json();
  const std::string cause = apply_below(spec, whole, edit.path, edit.value);
  document = Document(std::move(whole), document.levels());
  return cause;
}

Json value_at(const Spec& spec, const Document& document, const std::string& path) {
  if (!is_spelt_out(spec, document)) {
    return document.is_split() ? value_at(spec, document.json(), path) : value_at(spec, document.shell(), path);
  }
  const Step step = first_step(document, path);
  const Spec* child = below(spec, step.key);
  if (!step.exists || child == nullptr) {
    return {};
  }
  return step.last ? document.part(step.index).json() : value_at(*child, document.part(step.index), step.rest);
}

const Spec* spec_at(const Spec& spec, const Document& document, const std::string& path) {
  if (!document.is_split()) {
    return spec_at(spec, document.shell(), path);
  }
  const Step step = first_step(document, path);
  const Spec* child = below(spec, step.key);
  if (child == nullptr || step.last) {
    return child;
  }
  return spec_at(*child, step.exists ? document.part(step.index) : Document(), step.rest);
}

Excerpt excerpt_for(const Document& document, const std::string& path) {
  const Step top = first_step(document, path);
  if (!top.exists) {
    return {Json::object(), path};
  }
  const Document& section = document.part(top.index);
  if (const Step item = first_step(section, top.rest);
      section.shell().is_array() && item.exists && !item.last && section.part(item.index).shell().is_object()) {
    return {Json::object({{top.key, Json::array({section.part(item.index).without_member("name").json()})}}),
            top.key + ".0." + item.rest};
  }
  return {Json::object({{top.key, section.json()}}), path};
}

Edit parse_assignment(const std::string& assignment) {
  const size_t sign = assignment.find('=');
  if (sign == std::string::npos) {
    throw InputError("--set", assignment, "expected PATH=VALUE, such as crowds.red.mass=90");
  }
  const std::string path = assignment.substr(0, sign);
  return {path, parse_value(assignment.substr(sign + 1), "--set " + path)};
}

Json parse_value(const std::string& text, const std::string& place) {
  const bool structured = text.starts_with('{') || text.starts_with('[');
  return structured || Json::accept(text) ? parse_json(text, place) : Json(text);
}

}  // namespace throng
