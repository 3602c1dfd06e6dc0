// The shaders, scenes and font that are built into the program, so that it runs from anywhere.
#pragma once

#include <map>
#include <string_view>

namespace throng {

/// By their path in the source tree.
const std::map<std::string_view, std::string_view>& resources();

}  // namespace throng
