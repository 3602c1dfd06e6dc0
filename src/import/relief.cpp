#include "import/relief.hpp"

#include <fmt/format.h>
#include <stb_image.h>

#include <algorithm>
#include <deque>
#include <glm/matrix.hpp>
#include <memory>
#include <numbers>

#include "base/problems.hpp"
#include "geometry/chains.hpp"
#include "import/image_orientation.hpp"
#include "import/surface.hpp"

namespace throng {
namespace {

constexpr int64_t kMostHeights = int64_t{8192} * 8192;
constexpr float kNoHeight = -kFar;

}  // namespace

Relief::Relief(const TerrainSource& source, Assets& assets) {
  const std::string file = assets.path_of(source.file.path).string();
  try {
    if (!source.hills.empty()) {
      raise_hills(source.hills);
    } else if (is_mesh_file(file)) {
      read_mesh(source, assets.get(source.file.path), file);
    } else {
      read_image(source, assets.get(source.file.path));
    }
  } catch (const std::invalid_argument& error) {
    throw InputError(file, "", error.what());
  }
  const auto [least, greatest] = std::ranges::minmax(heights_);
  range_ = {least, greatest};
  if (!(std::max(-range_.x, range_.y) <= 1e5)) {
    throw InputError(file, "", "has heights beyond ±100 km; if its unit is wrong, set world.terrain.scale");
  }
}

void Relief::raise_hills(const Named<Hill>& hills) {
  constexpr double kMostPoints = 1000;  // along a side
  Extent extent;
  for (const auto& [name, hill] : hills) {
    extent.include(Extent{hill.center.at, hill.center.at}.widened(hill.radius));
  }
  const glm::dvec2 sides = extent.high - extent.low;
  spacing_ = std::max(0.5, std::max(sides.x, sides.y) / kMostPoints);
  size_ = glm::ivec2(glm::ceil(sides / spacing_)) + 1;
  low_ = extent.low;
  heights_.resize(static_cast<size_t>(size_.x) * size_.y);
  for (const auto& [name, hill] : hills) {
    const glm::ivec2 first((glm::dvec2(hill.center.at) - hill.radius - low_) / spacing_);
    const glm::ivec2 last =
        glm::min(glm::ivec2((glm::dvec2(hill.center.at) + hill.radius - low_) / spacing_), size_ - 1);
    for (int y = first.y; y <= last.y; ++y) {
      for (int x = first.x; x <= last.x; ++x) {
        const double share =
            glm::distance(low_ + spacing_ * glm::dvec2(x, y), glm::dvec2(hill.center.at)) / hill.radius;
        heights_[y * size_.x + x] +=
            static_cast<float>(hill.height * (1 + std::cos(std::numbers::pi * std::min(share, 1.0))) / 2);
      }
    }
  }
}

/// A pixel's height holds at its centre.
void Relief::read_image(const TerrainSource& source, const std::string& bytes) {
  glm::ivec2 stored(0);
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const auto length = static_cast<int>(bytes.size());
  if (stbi_info_from_memory(data, length, &stored.x, &stored.y, nullptr) == 0) {
    throw std::invalid_argument(std::string("is neither a mesh nor a readable image: ") +
                                stbi_failure_reason());
  }
  if (std::abs(int64_t{stored.x} * stored.y) > kMostHeights || std::min(stored.x, std::abs(stored.y)) < 2) {
    throw std::invalid_argument(
        fmt::format("has {} × {} pixels; it needs from 2 × 2 to {} in all", stored.x, stored.y, kMostHeights));
  }
  if (!source.scale || !source.height) {
    throw std::invalid_argument(
        "is an image, so it needs a `scale` in metres to a pixel and the `height` from black to white");
  }
  const std::unique_ptr<stbi_us, void (*)(void*)> pixels(
      stbi_load_16_from_memory(data, length, &stored.x, &stored.y, nullptr, 1), stbi_image_free);
  if (!pixels) {
    throw std::invalid_argument(std::string("is no readable image: ") + stbi_failure_reason());
  }
  const ImageOrientation turn = orientation_of_image(bytes);
  size_ = turn.transposed ? glm::ivec2(stored.y, stored.x) : stored;
  spacing_ = *source.scale;
  low_ = glm::dvec2(source.origin.at) + spacing_ / 2;
  heights_.resize(static_cast<size_t>(size_.x) * size_.y);
  const stbi_us* grey = pixels.get();
  for (int row = 0; row < stored.y; ++row) {
    for (int column = 0; column < stored.x; ++column, ++grey) {
      const glm::ivec2 at = turn.shown({column, row}, size_);
      heights_[at.y * size_.x + at.x] =
          static_cast<float>(source.origin.at.z + *source.height * *grey / UINT16_MAX);
    }
  }
}

/// Each point of the lattice takes the highest face over it.
void Relief::read_mesh(const TerrainSource& source, const std::string& bytes, const std::string& file) {
  Surface mesh = read_surface(bytes, file);
  notes = mesh.notes;
  Extent extent;
  for (glm::dvec3& point : mesh.points) {
    point = source.origin.at +
            source.scale.value_or(1) * (source.y_is_up ? glm::dvec3(point.x, -point.z, point.y) : point);
    extent.include({point, point});
  }
  glm::dvec3 facing(0.0);  // the faces' area, seen along each axis
  for (const glm::uvec3 corners : mesh.triangles) {
    facing += glm::abs(glm::cross(mesh.points[corners.y] - mesh.points[corners.x],
                                  mesh.points[corners.z] - mesh.points[corners.x]));
  }
  if (!(facing.z > 0) || facing.y > 2 * facing.z) {
    throw std::invalid_argument(
        fmt::format("stands upright, seen with {} as the height; world.terrain.y_is_up chooses the axis",
                    source.y_is_up ? 'y' : 'z'));
  }

  // Several points to a face, and at least a stride apart.
  const glm::dvec2 sides = extent.high - extent.low;
  const double points = std::clamp(16.0 * static_cast<double>(mesh.triangles.size()), 1e6, 1.6e7);
  spacing_ = std::max({0.125, std::sqrt(sides.x * sides.y / points), std::max(sides.x, sides.y) / 16384});
  size_ = glm::max(glm::ivec2(glm::ceil(sides / spacing_)) + 1, 2);
  low_ = (extent.low + extent.high - glm::dvec2(size_ - 1) * spacing_) / 2.0;
  heights_.assign(static_cast<size_t>(size_.x) * size_.y, kNoHeight);
  for (const glm::uvec3 corners : mesh.triangles) {
    const auto on_lattice = [&](uint32_t corner) {
      return glm::dvec3((glm::dvec2(mesh.points[corner]) - low_) / spacing_, 1);
    };
    const glm::dmat3 plane(on_lattice(corners.x), on_lattice(corners.y), on_lattice(corners.z));
    if (std::abs(glm::determinant(plane)) < 1e-12) {
      continue;
    }
    const glm::dmat3 to_weights = glm::inverse(plane);
    const glm::dvec3 heights(mesh.points[corners.x].z, mesh.points[corners.y].z, mesh.points[corners.z].z);
    const glm::ivec2 first(glm::ceil(glm::min(plane[0], glm::min(plane[1], plane[2])) - 1e-6));
    const glm::ivec2 last =
        glm::min(glm::ivec2(glm::max(plane[0], glm::max(plane[1], plane[2])) + 1e-6), size_ - 1);
    for (int y = first.y; y <= last.y; ++y) {
      for (int x = first.x; x <= last.x; ++x) {
        if (const glm::dvec3 weights = to_weights * glm::dvec3(x, y, 1);
            std::min({weights.x, weights.y, weights.z}) >= -1e-6) {
          float& height = heights_[y * size_.x + x];
          height = std::max(height, static_cast<float>(glm::dot(weights, heights)));
        }
      }
    }
  }
  fill_gaps();
}

/// A point with no face over it takes the height of the nearest that has one.
void Relief::fill_gaps() {
  std::deque<int> known;
  for (int index = 0; index < std::ssize(heights_); ++index) {
    if (heights_[index] != kNoHeight) {
      known.push_back(index);
    }
  }
  if (known.empty()) {
    throw std::invalid_argument("is too small to stand on; if its unit is wrong, set world.terrain.scale");
  }
  for (; !known.empty(); known.pop_front()) {
    const glm::ivec2 at(known.front() % size_.x, known.front() / size_.x);
    for (const glm::ivec2 step : {glm::ivec2(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
      const glm::ivec2 next = glm::clamp(at + step, glm::ivec2(0), size_ - 1);
      if (float& height = heights_[next.y * size_.x + next.x]; height == kNoHeight) {
        height = heights_[known.front()];
        known.push_back(next.y * size_.x + next.x);
      }
    }
  }
}

}  // namespace throng
