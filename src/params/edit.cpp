#include "params/edit.hpp"

#include <fmt/format.h>

#include "params/problems.hpp"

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

Step first_step(const Json& node, const std::string& path) {
  Step step{.key = path.substr(0, path.find('.')), .rest = "", .index = node.size()};
  // Names may hold dots, so the longest that fits wins.
  const std::vector<std::string> keys = node.is_structured() ? item_keys(node) : std::vector<std::string>();
  for (size_t index = 0; index < keys.size(); ++index) {
    const std::string& key = keys[index];
    const bool by_index = node.is_array() && !step.exists && step.key == std::to_string(index);
    if (by_index || ((path == key || path.starts_with(key + ".")) && key.size() >= step.key.size())) {
      step = {.key = by_index ? step.key : key, .rest = "", .index = index, .exists = true};
    }
  }
  step.last = step.key.size() == path.size();
  step.rest = step.last ? "" : path.substr(step.key.size() + 1);
  return step;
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
                       spec.kind == Kind::section ? suggestion(step.key, spec.keys()) : "");
  }
  if (!step.exists && (node.is_array() || spec.kind == Kind::map)) {
    const bool appends = node.is_array() && step.key == std::to_string(node.size());
    const bool names_it = value.is_object() && (step.last || value.value("name", Json()) == path) &&
                          (node.is_object() || child->member("name") != nullptr);
    if (value.is_null() || !((appends && step.last) || names_it)) {
      return fmt::format("nothing is named \"{}\"{}", step.key, suggestion(step.key, item_keys(node)));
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
    node.is_array() ? node.erase(step.index) : static_cast<void>(node.erase(step.key));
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

Edit parse_assignment(const std::string& assignment) {
  const size_t sign = assignment.find('=');
  if (sign == std::string::npos) {
    throw InputError("--set", assignment, "expected PATH=VALUE, such as crowds.red.mass=90");
  }
  const std::string text = assignment.substr(sign + 1);
  const bool structured = text.starts_with('{') || text.starts_with('[');
  return {assignment.substr(0, sign), structured || Json::accept(text)
                                          ? parse_json(text, "--set " + assignment.substr(0, sign))
                                          : Json(text)};
}

}  // namespace throng
