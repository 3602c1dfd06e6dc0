#pragma once

#include <string_view>

namespace throng {

/// How a viewer turns an image's stored pixels: first it may swap rows and columns, and then mirror them.
struct ImageOrientation {
  bool transposed = false;
  bool mirrors_x = false;
  bool mirrors_y = false;
};

/// From the EXIF data in a JPEG or PNG file.
ImageOrientation orientation_of_image(std::string_view bytes);

}  // namespace throng
