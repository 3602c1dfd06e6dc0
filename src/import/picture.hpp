// Colour images, for the ground and for models' textures.
#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace throng {

struct Picture {
  static constexpr int kLongestSide = 16384;
  glm::ivec2 size{0};
  std::vector<uint32_t> pixels;  ///< RGBA, in rows from the top
  std::string extension;         ///< ".png" or ".jpg", if `bytes` are of that format and need no turning
  std::string bytes;             ///< the file
};

/// With `upright`, it is turned as its EXIF data say. Throws std::invalid_argument.
Picture read_picture(std::string_view bytes, bool upright);

}  // namespace throng
