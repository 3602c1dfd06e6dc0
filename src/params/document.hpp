// JSON that an edit changes without copying the rest.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/json.hpp"

namespace throng {

/// A JSON value that never changes. Its top levels are split into parts, which an edited copy shares. So an
/// edit costs about as much as the part that it changes, and two documents tell quickly where they differ.
class Document {
 public:
  /// A scenario's sections, their items, and the keys of those items.
  static constexpr int kSplitLevels = 3;

  Document() = default;
  /// Splits that many levels. On the last of them it splits objects only, since a list there is one value.
  explicit Document(Json json, int levels = kSplitLevels);

  /// A copy of the whole.
  [[nodiscard]] Json json() const;
  [[nodiscard]] bool is_split() const { return node_ && node_->keys; }
  [[nodiscard]] bool is_null() const { return shell().is_null(); }
  /// The whole value, or if it is split, an empty object or array.
  [[nodiscard]] const Json& shell() const;
  /// The levels that a value in its place would be split into.
  [[nodiscard]] int levels() const { return node_ ? node_->levels : 0; }

  /// How the parts are addressed: an object's keys, or the names or indices of a list's items.
  [[nodiscard]] const std::vector<std::string>& keys() const;
  [[nodiscard]] const Document& part(size_t index) const { return node_->parts[index]; }
  /// The part with this key, or null.
  const Document& operator[](std::string_view key) const;

  // These are for a split document.
  [[nodiscard]] Document with_part(size_t index, Document part) const;
  /// Sets or adds an object's member.
  [[nodiscard]] Document with_member(const std::string& key, Json value) const;
  [[nodiscard]] Document without_member(std::string_view key) const;

  /// Whether one is an unedited copy of the other.
  [[nodiscard]] bool same_as(const Document& other) const { return node_ == other.node_; }
  /// By value. What the two share is not looked at.
  bool operator==(const Document& other) const;

 private:
  /// The value behind a Document, which its unedited copies share.
  struct Node {
    Json shell;
    int levels = 0;
    std::shared_ptr<const std::vector<std::string>> keys;  ///< null unless it is split
    std::vector<Document> parts;
  };

  static Document of(Node node);
  [[nodiscard]] std::string key_in_list(size_t index) const;

  std::shared_ptr<const Node> node_;
};

}  // namespace throng
