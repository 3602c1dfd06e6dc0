#pragma once

#include <glm/vec2.hpp>
#include <string_view>

namespace throng {

/// How a viewer turns an image's stored pixels: first it may swap rows and columns, and then mirror them.
struct ImageOrientation {
  bool transposed = false;
  bool mirrors_x = false;
  bool mirrors_y = false;

  /// Where a stored pixel shows, from the lower left corner of a picture of this size.
  [[nodiscard]] glm::ivec2 shown(glm::ivec2 stored, glm::ivec2 size) const {
    const glm::ivec2 at = transposed ? glm::ivec2(stored.y, stored.x) : stored;
    return {mirrors_x ? size.x - 1 - at.x : at.x, mirrors_y ? at.y : size.y - 1 - at.y};
  }
};

/// From the EXIF data in a JPEG or PNG file.
ImageOrientation orientation_of_image(std::string_view bytes);

}  // namespace throng
