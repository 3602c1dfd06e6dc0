#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <string>
#include <vector>

namespace throng {

/// Rows of RGB, from the top.
using Pixels = std::vector<uint8_t>;

/// The `comment`, if any, goes into a text chunk before the pixels.
std::string encode_png(const Pixels& pixels, glm::ivec2 size, std::string comment = "");

}  // namespace throng
