// How a scene is shown and filmed.
#pragma once

#include <optional>

#include "geometry/shape.hpp"
#include "kernels/core/sprite.hpp"

namespace throng {

enum class MapLayer : uint8_t { none, density, peak_density, force, crowded_time, wall_load, coverage };
constexpr std::array<const char*, 7> choices(MapLayer /*layer*/) {
  return {"none", "density", "peak_density", "force", "crowded_time", "wall_load", "coverage"};
}

enum class StoreyView : uint8_t { all, apart, one };
constexpr std::array<const char*, 3> choices(StoreyView /*view*/) { return {"all", "apart", "one"}; }

enum class Style : uint8_t { lit, plain };
constexpr std::array<const char*, 2> choices(Style /*style*/) { return {"lit", "plain"}; }

struct Sun {
  float azimuth = 130;
  float elevation = 48;

  bool operator==(const Sun&) const = default;

  template <class Visitor>
  void declare(Visitor& v) {
    v(azimuth, {"azimuth", "Azimuth", "°", {-360, 360, 0, 360}, "Its bearing, clockwise from +y."});
    v(elevation,
      {"elevation", "Elevation", "°", {3, 90}, "Its height above the horizon. A low sun is warmer."});
  }
};

/// A plan or an aerial picture on the ground.
struct GroundPicture {
  FileName file;
  std::vector<Point> box;

  template <class Visitor>
  void declare(Visitor& v) {
    v(file, {"file", "File", "", {}, "A PNG or JPEG image, with its top towards +y."});
    v(box,
      {"box", "Box", "m", kCoordinates, "Its lower left and upper right corners; by default the world's."});
  }
};

/// A model that is only drawn. Nobody bumps into it.
struct Prop {
  FileName file;
  Point position;
  float yaw = 0;
  float scale = 1;

  template <class Visitor>
  void declare(Visitor& v) {
    v(file, {"file", "File", "", {}, "A glTF model (.gltf or .glb). Its y axis points up."});
    v(position,
      {"position", "Position", "m", kCoordinates, "Where its origin lies. Without a z, on the ground."});
    v(yaw, {"yaw", "Yaw", "°", {-360, 360}, "Its turn about the vertical, anticlockwise."});
    v(scale, {"scale", "Scale", "×", {1e-9, 1e9, 0.01, 100}, "Metres to one of its units."});
  }
};

/// Where the camera stands.
struct Shot {
  Point target;
  float zoom = 1;
  std::optional<float> yaw;
  std::optional<float> pitch;
  Point eye = {};
  std::optional<float> focal_length = {};
  std::string follow = {};
  std::optional<uint32_t> eyes_of = {};

  template <class Visitor>
  void declare(Visitor& v) {
    v(target,
      {"target", "Target", "m", kCoordinates, "The point that the camera looks at; by default the centre."});
    v(zoom, {"zoom", "Zoom", "×", {1e-3, 1e6, 0.5, 50}, "At 1 the whole world is in view."});
    v(yaw, {"yaw", "Yaw", "°", {-3600, 3600, -180, 180}, "The camera's turn about the vertical."});
    v(pitch, {"pitch", "Pitch", "°", {-90, 90}, "Its height above the horizon; 90 looks straight down."});
    v(eye, {"eye", "Eye", "m", kCoordinates,
            "Where the camera stands, in place of `zoom`, `yaw` and `pitch`. Without a z, 1.65 m above the "
            "ground."});
    v(focal_length, {"focal_length",
                     "Focal length",
                     "mm",
                     {6, 2000, 12, 200},
                     "For a sensor that is 36 mm wide. By default the picture is 28° high."});
    v(follow, {"follow", "Follow", "", {}, "A crowd, whose centre takes the place of `target`."});
    v(eyes_of, {"eyes_of",
                "Eyes of",
                "",
                {0, 4294967295.0},
                "The id of a person through whose eyes the camera sees, while they are there."});
  }
};

/// A keyframe: the shot that the camera passes through at one simulated time.
struct CameraKey : Shot {
  double at = 0;
  bool cut = false;
  bool ease = true;
  std::optional<float> slow_motion = {};

  template <class Visitor>
  void declare(Visitor& v) {
    v(at, {"at", "At", "s", {0, 1e18}, "The simulated time at which the camera stands here."});
    Shot::declare(v);
    v(cut, {"cut", "Cut", "", {}, "The camera jumps here at this time, in place of moving here."});
    v(ease, {"ease", "Ease", "", {}, "Whether it gathers and loses speed on its way here, or moves evenly."});
    v(slow_motion, {"slow_motion",
                    "Slow motion",
                    "×",
                    {1e-3, 1e3, 0.25, 20},
                    "From here on, the film is this many times slower. By default it stays as it was."});
  }
};

/// How the scene is shown and filmed. None of it changes the run.
struct View : Shot {
  double speed = 1;
  std::optional<Style> style;
  Sun sun;
  std::optional<float> visibility;
  double shutter = 0;
  std::optional<GroundPicture> ground;
  Named<Prop> scenery;
  Shade color_by = Shade::crowd;
  std::string color_state;
  std::optional<float> color_max;
  MapLayer map = MapLayer::none;
  double trails = 0;
  bool overlays = false;
  bool side_by_side = true;
  StoreyView storeys = StoreyView::all;
  std::string level;
  std::vector<CameraKey> keys;

  template <class Visitor>
  void declare(Visitor& v) {
    v(speed,
      {"speed", "Speed", "×", {1e-24, 1e12, 0.05, 100}, "Simulated seconds for each second of film or play."});
    v(style, {"style",
              "Style",
              "",
              {},
              "Figures, water, sun and shadows, or the plain view for analysis. By default a scene with people "
              "or gravity is lit."});
    v(sun, {"sun", "Sun", "", {}, "Where the light of the lit view comes from."});
    v(visibility, {"visibility",
                   "Visibility",
                   "m",
                   {1e-3, 1e9, 20, 1e4},
                   "How far one sees through the haze. By default 5 km, or more in a large world."});
    v(shutter, {"shutter",
                "Shutter",
                "s",
                {0, 0.2, 0, 0.04},
                "Motion blur in recordings: the seconds of film for which a frame is exposed. 0.02 is usual."});
    v(ground, {"ground",
               "Ground picture",
               "",
               {},
               "A plan or an aerial picture that the ground carries in the lit view."});
    v(scenery, {"scenery", "Scenery", "", {}, "Models that stand in the lit view. Nobody bumps into them."});
    v(color_by, {"color_by", "Colour by", "", {}, "What colours the particles."});
    v(color_state,
      {"color_state",
       "State",
       "",
       {},
       "The state that `color_by: behaviour` shows, such as `infection.stage`. By default, the first."});
    v(color_max, {"color_max",
                  "Top of the scale",
                  "",
                  {1e-30, 1e30, 0.1, 1e4},
                  "The value at the top of the colour scale. By default it follows the scene."});
    v(map,
      {"map", "Map", "", {}, "What is painted on the ground: where people walk, or the beacons' coverage."});
    v(trails, {"trails",
               "Trails",
               "s",
               {0, 1e18, 0.1, 100},
               "Draws where up to 8,192 particles have been in this time."});
    v(overlays, {"overlays",
                 "Film overlays",
                 "",
                 {},
                 "Whether recordings show the clock, the scale bar and the legends."});
    v(side_by_side, {"side_by_side",
                     "Side by side",
                     "",
                     {},
                     "Whether `recordings` play on a copy of the ground, not among the particles."});
    v(storeys, {"storeys",
                "Storeys",
                "",
                {},
                "A building as it stands, with its storeys drawn apart, or one storey alone."});
    v(level, {"level",
              "Level",
              "",
              {},
              "That one storey, and the level that the window's tools draw on; by default the lowest."});
    Shot::declare(v);
    v(keys,
      {"keys", "Camera keys", "", {}, "The camera moves smoothly through these, in place of standing still."});
  }
};

}  // namespace throng
