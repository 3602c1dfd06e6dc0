#include <fmt/format.h>
#include <stb_image.h>

#include <memory>

#include "scene/drawing.hpp"

namespace throng {

Area trace_image(const std::string& bytes) {
  glm::ivec2 size(0);
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  constexpr int64_t kMostPixels = 200'000'000;
  if (stbi_info_from_memory(data, static_cast<int>(bytes.size()), &size.x, &size.y, nullptr) != 0 &&
      std::abs(int64_t{size.x} * size.y) > kMostPixels) {
    throw std::invalid_argument(
        fmt::format("has {} × {} pixels; the limit is {} in all", size.x, size.y, kMostPixels));
  }
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(data, static_cast<int>(bytes.size()), &size.x, &size.y, nullptr, 2),
      stbi_image_free);
  if (!pixels) {
    throw std::invalid_argument(std::string("is no readable image: ") + stbi_failure_reason());
  }
  const auto is_floor = [&](glm::ivec2 at) {
    if (at.x < 0 || at.y < 0 || at.x >= size.x || at.y >= size.y) {
      return false;
    }
    const stbi_uc* grey_and_alpha = pixels.get() + 2 * (static_cast<size_t>(size.y - 1 - at.y) * size.x + at.x);
    return grey_and_alpha[0] >= 128 || grey_and_alpha[1] < 128;  // what is transparent shows the paper
  };

  // Each run of pixel edges with floor on the same side is one line.
  std::vector<Chain> edges;
  for (int axis = 0; axis < 2; ++axis) {
    const auto at = [axis](int along, int across) {
      return axis == 0 ? glm::ivec2(along, across) : glm::ivec2(across, along);
    };
    for (int across = 0; across <= size[1 - axis]; ++across) {
      int start = 0;
      int side = 0;
      for (int along = 0; along <= size[axis]; ++along) {
        const int here = (is_floor(at(along, across)) ? 1 : 0) - (is_floor(at(along, across - 1)) ? 1 : 0);
        if (here != side && side != 0) {
          edges.push_back({at(start, across), at(along, across)});
        }
        start = here != side ? along : start;
        side = here;
      }
    }
  }
  constexpr double kStaircase = 0.7;  // pixels; smooths a slanted wall and keeps one a pixel thick
  return edges.empty() ? Area() : enclosed_by(edges, kStaircase);
}

}  // namespace throng
