// The declarations as one tree, which checks, widgets, the schema and the reference page all walk.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "kernels/core/param.hpp"

namespace throng {

class Problems;

struct Spec {
  enum class Kind : unsigned char {
    boolean,
    integer,
    number,
    text,
    file,
    choice,
    color,
    point,
    distribution,
    any,
    section,
    list,
    map
  };

  Kind kind = Kind::any;
  Param param;
  Json fallback;  ///< the default, or null if there is none
  std::vector<std::string> choices;
  std::string shorthand;          ///< of a section
  bool takes_behaviours = false;  ///< a key that it lacks may be that of a behaviour which is not loaded
  std::vector<Spec> children;     ///< a section's members, or the one item of a list or map

  [[nodiscard]] const Spec* member(std::string_view key) const;
  [[nodiscard]] std::vector<std::string> keys() const;
  [[nodiscard]] const Spec& item() const { return children.front(); }

  /// What to say after "unknown key", for one that a section lacks.
  [[nodiscard]] std::string advice_on(const std::string& key) const;

  /// `value` with this level's shorthand, if it uses one, written out.
  [[nodiscard]] Json expand(Json value) const;

  /// Whether one word may stand for a list of it.
  [[nodiscard]] bool takes_single_item() const;
};

/// The path of `key` below `path`, which is empty at the top.
std::string joined(const std::string& path, const std::string& key);

/// How a list's item is addressed: by its name if it has one, else by its index.
std::string item_key(const Json& item, size_t index);

/// Calls `visit` for each value in `node` that is no section, list or map, however briefly it is written.
void for_each_leaf(const Spec& spec, Json& node, const std::function<void(const Spec&, Json&)>& visit);

/// Returns `value` with shorthands written out and whatever is wrong left out, fit for `load`.
Json check(const Spec& spec, const Json& value, const std::string& place, Problems& problems);

}  // namespace throng
