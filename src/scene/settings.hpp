// A scenario's keys, as typed values.
#pragma once

#include "kernels/sprite.hpp"
#include "params/json.hpp"
#include "scene/crowd.hpp"
#include "scene/world.hpp"

namespace throng {

enum class MapLayer : uint8_t { none, density, peak_density, force, crowded_time };
constexpr std::array<const char*, 5> choices(MapLayer /*layer*/) {
  return {"none", "density", "peak_density", "force", "crowded_time"};
}

struct View {
  double speed = 1;
  Shade color_by = Shade::crowd;
  std::optional<float> color_max;
  MapLayer map = MapLayer::none;
  Point target;
  float zoom = 1;
  std::optional<float> yaw;
  std::optional<float> pitch;

  template <class Visitor>
  void declare(Visitor& v) {
    v(speed,
      {"speed", "Speed", "×", {1e-18, 1e12, 0.05, 100}, "Simulated seconds for each second of film or play."});
    v(color_by, {"color_by", "Colour by", "", {}, "What colours the particles."});
    v(color_max, {"color_max",
                  "Top of the scale",
                  "",
                  {1e-30, 1e30, 0.1, 1e4},
                  "The value at the top of the colour scale. By default it follows the scene."});
    v(map, {"map", "Map", "", {}, "What is painted on the ground where people walk."});
    v(target,
      {"target", "Target", "m", kCoordinates, "The point that the camera looks at; by default the centre."});
    v(zoom, {"zoom", "Zoom", "×", {1e-3, 1e6, 0.5, 50}, "At 1 the whole world is in view."});
    v(yaw, {"yaw", "Yaw", "°", {-360, 360}, "The camera's turn about the vertical."});
    v(pitch, {"pitch", "Pitch", "°", {-90, 90}, "Its height above the horizon; 90 looks straight down."});
  }
};

struct Event {
  std::optional<double> at;
  std::string set;
  Json to = Json::value_t::discarded;  // so that a missing value differs from null

  template <class Visitor>
  void declare(Visitor& v) {
    v(at, {"at", "At", "s", {0, 1e18}, "It applies before step round(`at` / `time_step`), in file order."});
    v(set, {"set", "Set", "", {}, "A path, such as `crowds.red.mass`. A new name adds an item."});
    v(to, {"to", "To", "", {}, "The value; `null` removes the item or restores the default."});
  }
};

struct Settings {
  std::string schema;
  uint32_t version = 1;
  std::string name;
  std::string description;
  uint32_t seed = 1;
  double time_step = 0.02;
  std::optional<uint32_t> substeps;
  double duration = 60;
  World world;
  std::vector<Crowd> crowds;
  std::vector<Pair> pairs;
  Named<NamedZone> zones;
  Named<Door> doors;
  Named<Measure> measures;
  std::vector<Event> events;
  View view;

  template <class Visitor>
  void declare(Visitor& v) {
    v(schema, {"$schema", "Schema", "", {}, "For editors; Throng ignores it."});
    v(version, {"version", "Version", "", {1, 1}, "The format's version."});
    v(name, {"name", "Name", "", {}, "The scene's title."});
    v(description, {"description", "Description", "", {}, "What it shows."});
    v(seed, {"seed", "Seed", "", {0, 4294967295.0, 1, 100}, "All random numbers follow from it."});
    v(time_step, {"time_step", "Time step", "s", {1e-24, 1e12, 1e-4, 0.1}, "The length of a step."});
    v(substeps, {"substeps",
                 "Substeps",
                 "",
                 {1, 1e5, 1, 100},
                 "Parts of a step. By default, as many as keep it stable."});
    v(duration, {"duration", "Duration", "s", {0, 1e18, 1, 3600}, "When the run ends."});
    v(world, {"world", "World", "", {}, "Its size, forces and walls."});
    v(crowds, {"crowds", "Crowds", "", {}, "Up to 4,096 crowds."});
    v(pairs, {"pairs", "Pairs", "", {}, "Exceptions to the harmonic means between crowds."});
    v(zones, {"zones", "Zones", "", {}, "Named areas: goals, waypoints, slow ground and stairs."});
    v(doors, {"doors", "Doors", "", {}, "Walls that open."});
    v(measures, {"measures", "Measures", "", {}, "Lines (up to 128) and areas."});
    v(events, {"events", "Events", "", {}, "Edits at set times."});
    v(view, {"view", "View", "", {}, "How the scene is shown. It never changes the run."});
  }

  [[nodiscard]] int dims() const { return world.min ? world.min.dims : 2; }
  [[nodiscard]] uint64_t step_at(double time) const {
    return static_cast<uint64_t>(std::min(std::round(time / time_step), 1e18));
  }
  [[nodiscard]] std::vector<std::string> crowd_names() const;
  /// The crowd's index, or the number of crowds.
  [[nodiscard]] uint32_t crowd_index(const std::string& crowd) const;
};

struct Spec;
class Problems;

const Spec& scenario_spec();

/// Checks each value by itself and loads those that pass.
Settings read_settings(const Json& document, Problems& problems);

/// With every default filled in.
Json dump_settings(const Settings& settings);

/// Checks the rules that join several values.
void check_rules(const Settings& settings, Problems& problems);

}  // namespace throng
