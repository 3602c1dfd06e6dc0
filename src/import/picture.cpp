#include "import/picture.hpp"

#include <fmt/format.h>
#include <stb_image.h>

#include <cstring>
#include <memory>

#include "import/image_orientation.hpp"

namespace throng {

Picture read_picture(std::string_view bytes, bool upright) {
  glm::ivec2 stored(0);
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const auto length = static_cast<int>(bytes.size());
  if (stbi_info_from_memory(data, length, &stored.x, &stored.y, nullptr) != 0 &&
      std::max(stored.x, std::abs(stored.y)) > Picture::kLongestSide) {
    throw std::invalid_argument(fmt::format("has {} × {} pixels; the limit is {} a side", stored.x,
                                            std::abs(stored.y), Picture::kLongestSide));
  }
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(data, length, &stored.x, &stored.y, nullptr, 4), stbi_image_free);
  if (!pixels) {
    throw std::invalid_argument(std::string("is no readable PNG or JPEG image: ") + stbi_failure_reason());
  }
  const ImageOrientation turn = upright ? orientation_of_image(bytes) : ImageOrientation();
  Picture picture{.size = turn.transposed ? glm::ivec2(stored.y, stored.x) : stored,
                  .pixels = std::vector<uint32_t>(static_cast<size_t>(stored.x) * stored.y),
                  .extension = turn.transposed || turn.mirrors_x || turn.mirrors_y ? ""
                               : bytes.starts_with("\x89PNG")                      ? ".png"
                                                              : (bytes.starts_with("\xFF\xD8") ? ".jpg" : ""),
                  .bytes = std::string(bytes)};
  const stbi_uc* next = pixels.get();
  for (int row = 0; row < stored.y; ++row) {
    for (int column = 0; column < stored.x; ++column, next += 4) {
      const glm::ivec2 at = turn.shown({column, row}, picture.size);
      std::memcpy(&picture.pixels[static_cast<size_t>(picture.size.y - 1 - at.y) * picture.size.x + at.x], next,
                  4);
    }
  }
  return picture;
}

}  // namespace throng
