#include "params/document.hpp"

#include <algorithm>

namespace throng {

Document::Document(Json json, int levels) {
  Node node;
  node.levels = levels;
  if (json.is_object() ? levels < 1 : !json.is_array() || levels < 2) {
    node.shell = std::move(json);
  } else {
    node.shell = json.is_array() ? Json::array() : Json::object();
    std::vector<std::string> keys;
    for (const auto& [key, value] : json.items()) {
      const Document& added = node.parts.emplace_back(std::move(value), levels - 1);
      keys.push_back(json.is_array() ? added.key_in_list(keys.size()) : key);
    }
    node.keys = std::make_shared<const std::vector<std::string>>(std::move(keys));
  }
  node_ = std::make_shared<const Node>(std::move(node));
}

Document Document::of(Node node) {
  Document document;
  document.node_ = std::make_shared<const Node>(std::move(node));
  return document;
}

std::string Document::key_in_list(size_t index) const {
  const Json& name = (*this)["name"].shell();
  return name.is_string() && !name.get_ref<const std::string&>().empty() ? name.get<std::string>()
                                                                         : std::to_string(index);
}

Json Document::json() const {
  Json whole = shell();
  for (size_t index = 0; index < keys().size(); ++index) {
    if (whole.is_array()) {
      whole.push_back(part(index).json());
    } else {
      // The keys are known to differ, and inserting by key would search for each.
      whole.get_ref<Json::object_t&>().emplace_back(keys()[index], part(index).json());
    }
  }
  return whole;
}

const Json& Document::shell() const {
  static const Json kNull;
  return node_ ? node_->shell : kNull;
}

const std::vector<std::string>& Document::keys() const {
  static const std::vector<std::string> kNoKeys;
  return is_split() ? *node_->keys : kNoKeys;
}

const Document& Document::operator[](std::string_view key) const {
  static const Document kMissing;
  const auto found = std::ranges::find(keys(), key);
  return found == keys().end() ? kMissing : part(found - keys().begin());
}

Document Document::with_part(size_t index, Document part) const {
  Node node = *node_;
  if (shell().is_array() && part.key_in_list(index) != keys()[index]) {
    std::vector<std::string> renamed = keys();
    renamed[index] = part.key_in_list(index);
    node.keys = std::make_shared<const std::vector<std::string>>(std::move(renamed));
  }
  node.parts[index] = std::move(part);
  return of(std::move(node));
}

Document Document::with_member(const std::string& key, Json value) const {
  Document member(std::move(value), levels() - 1);
  if (const auto found = std::ranges::find(keys(), key); found != keys().end()) {
    return with_part(found - keys().begin(), std::move(member));
  }
  Node node = *node_;
  std::vector<std::string> more = keys();
  more.push_back(key);
  node.keys = std::make_shared<const std::vector<std::string>>(std::move(more));
  node.parts.push_back(std::move(member));
  return of(std::move(node));
}

Document Document::without_member(std::string_view key) const {
  const auto index = std::ranges::find(keys(), key) - keys().begin();
  if (index == std::ssize(keys())) {
    return *this;
  }
  Node node = *node_;
  std::vector<std::string> fewer = keys();
  fewer.erase(fewer.begin() + index);
  node.keys = std::make_shared<const std::vector<std::string>>(std::move(fewer));
  node.parts.erase(node.parts.begin() + index);
  return of(std::move(node));
}

bool Document::operator==(const Document& other) const {
  if (same_as(other)) {
    return true;
  }
  if (!is_split() || !other.is_split()) {
    return is_split() == other.is_split() && shell() == other.shell();
  }
  return shell() == other.shell() && keys() == other.keys() && node_->parts == other.node_->parts;
}

}  // namespace throng
