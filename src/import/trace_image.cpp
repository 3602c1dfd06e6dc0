#include <fmt/format.h>
#include <stb_image.h>

#include <memory>

#include "import/drawing.hpp"
#include "import/image_orientation.hpp"

namespace throng {
namespace {

/// Which pixels are floor, from the lower left corner of the picture as a viewer shows it.
struct FloorMask {
  glm::ivec2 size;
  std::vector<bool> floor;

  [[nodiscard]] size_t index_of(glm::ivec2 at) const { return static_cast<size_t>(at.y) * size.x + at.x; }
  [[nodiscard]] bool is_floor(glm::ivec2 at) const {
    return at.x >= 0 && at.y >= 0 && at.x < size.x && at.y < size.y && floor[index_of(at)];
  }
};

FloorMask decode_floor_mask(const std::string& bytes) {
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
  const ImageOrientation turn = orientation_of_image(bytes);
  FloorMask mask{turn.transposed ? glm::ivec2(size.y, size.x) : size,
                 std::vector<bool>(static_cast<size_t>(size.x) * size.y)};
  const stbi_uc* grey_and_alpha = pixels.get();
  for (int row = 0; row < size.y; ++row) {
    for (int column = 0; column < size.x; ++column, grey_and_alpha += 2) {
      const glm::ivec2 at = turn.shown({column, row}, mask.size);
      // What is transparent shows the paper.
      mask.floor[mask.index_of(at)] = grey_and_alpha[0] >= 128 || grey_and_alpha[1] < 128;
    }
  }
  return mask;
}

/// Dark pixels that touch only at a corner are one wall, so the upper of the two light ones there turns dark.
void close_corners(FloorMask& mask) {
  // That pixel lies on a dark one, so it can make another such corner only in the next row.
  for (int y = 0; y + 1 < mask.size.y; ++y) {
    for (int x = 0; x + 1 < mask.size.x; ++x) {
      const bool left = mask.is_floor({x, y});
      if (mask.is_floor({x + 1, y}) != left && mask.is_floor({x, y + 1}) != left &&
          mask.is_floor({x + 1, y + 1}) == left) {
        mask.floor[mask.index_of({left ? x + 1 : x, y + 1})] = false;
      }
    }
  }
}

}  // namespace

Area trace_image(const std::string& bytes) {
  FloorMask mask = decode_floor_mask(bytes);
  close_corners(mask);
  const glm::ivec2 size = mask.size;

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
        const int here =
            (mask.is_floor(at(along, across)) ? 1 : 0) - (mask.is_floor(at(along, across - 1)) ? 1 : 0);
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
