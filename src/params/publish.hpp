// The JSON Schema and the reference page, both made from the declarations.
#pragma once

#include "params/spec.hpp"

namespace throng {

Json json_schema(const Spec& root);

/// Markdown.
std::string reference_page(const Spec& scenario, const Spec& study);

}  // namespace throng
