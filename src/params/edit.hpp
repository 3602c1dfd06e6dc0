// The one kind of change that panels, --set, events and undo all make.
#pragma once

#include <string>
#include <vector>

#include "params/document.hpp"
#include "params/spec.hpp"

namespace throng {

/// Sets the value at a dotted path, in which a list's items go by name or index. A name that the list
/// lacks inserts an item; null removes one, or gives a key its default back.
struct Edit {
  std::string path;
  Json value;
};

/// Changes `document`, which follows `spec`. Returns why the path leads nowhere, or an empty string.
/// The value itself is not checked.
std::string apply_edit(const Spec& spec, Json& document, const Edit& edit);
std::string apply_edit(const Spec& spec, Document& document, const Edit& edit);

/// What `document` holds at `path`, or null.
Json value_at(const Spec& spec, const Json& document, const std::string& path);
Json value_at(const Spec& spec, const Document& document, const std::string& path);

/// The declaration of what `path` addresses in `document`, or null.
const Spec* spec_at(const Spec& spec, const Json& document, const std::string& path);
const Spec* spec_at(const Spec& spec, const Document& document, const std::string& path);

/// A document with only the section, or the item of a list, in which a path lies.
struct Excerpt {
  Json document;
  std::string path;  ///< within it
};

Excerpt excerpt_for(const Document& document, const std::string& path);

/// JSON, or else text. Throws InputError, which names `place`.
Json parse_value(const std::string& text, const std::string& place);

/// Reads "path=value".
Edit parse_assignment(const std::string& assignment);

}  // namespace throng
