// The heights of a terrain, from a mesh or an image.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "geometry/shape.hpp"
#include "import/assets.hpp"
#include "kernels/ground/terrain.hpp"

namespace throng {

/// A round hill whose sides are half a cosine wave.
struct Hill {
  Point center;
  double radius = 30;
  double height = 5;

  template <class Visitor>
  void declare(Visitor& v) {
    v(center, {"center", "Centre", "m", kCoordinates, "Where its top is."});
    v(radius, {"radius", "Radius", "m", {0.1, 1e6, 5, 200}, "From there to its foot."});
    v(height, {"height", "Height", "m", {-1e4, 1e4, -10, 30}, "Below 0, it is a hollow."});
  }
};

/// The key `world.terrain`.
struct TerrainSource {
  static constexpr const char* kShorthand = "file";
  static constexpr size_t kMostHills = 256;
  FileName file;
  Named<Hill> hills;
  std::optional<double> scale;
  std::optional<double> height;
  Point origin;
  bool y_is_up = false;
  std::string level;

  template <class Visitor>
  void declare(Visitor& v) {
    v(file, {"file",
             "File",
             "",
             {},
             "An .obj, .stl or .ply mesh, or a .png, .jpg or .bmp image in which brighter is higher."});
    v(hills, {"hills", "Hills", "", {}, "In place of a file: up to 256 hills, whose heights add up."});
    v(scale, {"scale",
              "Scale",
              "m",
              {1e-9, 1e6, 0.1, 10},
              "Metres to a pixel, which an image needs, or to a mesh's unit."});
    v(height, {"height", "Height", "m", {0, 1e4, 1, 100}, "From black to white. An image needs it."});
    v(origin, {"origin", "Origin", "m", kCoordinates,
               "Where an image's lower left corner or a mesh's origin lies. A third coordinate raises it."});
    v(y_is_up,
      {"y_is_up", "Y is up", "", {}, "For a mesh whose heights are along y, as most OBJ files have them."});
    v(level, {"level", "Level", "", {}, "The level that it gives its heights to; by default the lowest."});
  }
};

/// Heights on a square lattice, in the scenario's coordinates.
class Relief {
 public:
  /// Throws InputError.
  Relief(const TerrainSource& source, Assets& assets);

  /// With `origin` as its zero. It points into this.
  [[nodiscard]] Terrain view(glm::dvec2 origin) const {
    return {low_ - origin, static_cast<float>(spacing_), size_, heights_.data()};
  }
  [[nodiscard]] double height_at(glm::dvec2 point) const { return view(low_).height_at(point - low_); }
  /// The least and the greatest.
  [[nodiscard]] glm::dvec2 heights() const { return range_; }
  [[nodiscard]] const std::vector<float>& values() const { return heights_; }

  std::vector<std::string> notes;

 private:
  void read_image(const TerrainSource& source, const std::string& bytes);
  void read_mesh(const TerrainSource& source, const std::string& bytes, const std::string& file);
  void raise_hills(const Named<Hill>& hills);
  void fill_gaps();

  glm::dvec2 low_{0.0};
  double spacing_ = 1;  ///< m
  glm::ivec2 size_{0};
  std::vector<float> heights_;
  glm::dvec2 range_{0.0};
};

}  // namespace throng
