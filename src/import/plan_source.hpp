// Where a plan comes from and how to read it, as a scenario gives it.
#pragma once

#include "geometry/shape.hpp"

namespace throng {

enum class Coordinates : uint8_t { automatic, metres, degrees };
constexpr std::array<const char*, 3> choices(Coordinates /*coordinates*/) {
  return {"auto", "metres", "degrees"};
}

/// Of the one key `level` that names no level of the scenario.
inline constexpr const char* kPlanLevelLabel = "Level in the file";

struct PlanSource {
  static constexpr const char* kShorthand = "file";
  FileName file;
  std::string wkt;
  std::optional<double> scale;
  Point origin;
  Coordinates coordinates = Coordinates::automatic;
  std::string level;
  std::vector<std::string> walkable;
  std::vector<std::string> obstacles;
  std::vector<std::string> walls;

  template <class Visitor>
  void declare(Visitor& v) {
    v(file, {"file",
             "File",
             "",
             {},
             "A .wkt, .geojson, .dxf, .png, .jpg or .bmp file. In an image, dark pixels are walls."});
    v(wkt, {"wkt", "WKT", "", {}, "The plan itself, in place of a file."});
    v(scale, {"scale",
              "Scale",
              "m",
              {1e-9, 1e6, 1e-3, 1},
              "Metres to a drawing unit or pixel. An image needs it; a DXF file's own unit is the default."});
    v(origin, {"origin", "Origin", "", kCoordinates,
               "Where an image's lower left corner lies, or the longitude and latitude that become (0, 0): by "
               "default the plan's centre."});
    v(coordinates, {"coordinates",
                    "Coordinates",
                    "",
                    {},
                    "`auto` takes a plan under 0.2 across, within ±180 and ±90, for degrees."});
    v(level, {"level", kPlanLevelLabel, "", {}, "The `level` property of the GeoJSON features to take."});
    v(walkable, {"walkable",
                 "Walkable layers",
                 "",
                 {},
                 "Layers whose closed shapes are the floor. Once any layer is named, the rest are skipped."});
    v(obstacles, {"obstacles", "Obstacle layers", "", {}, "Layers whose closed shapes are cut out of it."});
    v(walls, {"walls", "Wall layers", "", {}, "Layers whose lines, closed or not, are thin walls."});
  }
};

}  // namespace throng
