// A scenario's keys, as typed values.
#pragma once

#include <set>

#include "base/json.hpp"
#include "import/tracks.hpp"
#include "params/document.hpp"
#include "scenario/beacon.hpp"
#include "scenario/bodies.hpp"
#include "scenario/criteria.hpp"
#include "scenario/crowd_basics.hpp"
#include "scenario/levels.hpp"
#include "scenario/view.hpp"
#include "scenario/world.hpp"

namespace throng {

/// An edit that the run makes to its own scenario at a set time, at once or as a ramp.
struct Event {
  std::optional<double> at;
  std::string set;
  Json to = Json::value_t::discarded;  // so that a missing value differs from null
  double over = 0;

  template <class Visitor>
  void declare(Visitor& v) {
    v(at, {"at", "At", "s", {0, 1e18}, "It applies before step round(`at` / `time_step`), in file order."});
    v(set, {"set", "Set", "", {}, "A path, such as `crowds.red.mass`. A new name adds an item."});
    v(to, {"to", "To", "", {}, "The value; `null` removes the item or restores the default."});
    v(over, {"over",
             "Over",
             "s",
             {0, 1e18, 0.1, 100},
             "Ramps numbers evenly to the value over this time, in up to 250 changes."});
  }
};

struct Crowd;
struct Order;

/// A copy is cheap, since it shares all lists.
struct Settings {
  std::string schema;
  uint32_t version = 1;
  std::string name;
  std::string description;
  std::string hint;
  uint32_t seed = 1;
  double time_step = 0.02;
  std::optional<uint32_t> substeps;
  double duration = 60;
  World world;
  Named<Level> levels;
  Named<LevelLink> links;
  Named<Lift> lifts;
  Named<Profile> profiles;
  SharedList<Crowd> crowds;
  SharedList<Pair> pairs;
  SharedList<Strand> strands;
  SharedList<Mesh> meshes;
  Named<Collider> colliders;
  Named<Beacon> beacons;
  Named<NamedZone> zones;
  Named<Door> doors;
  Named<Service> services;
  Named<Measure> measures;
  Named<Limit> criteria;
  Named<Recording> recordings;
  SharedList<Event> events;
  View view;

  template <class Visitor>
  void declare(Visitor& v) {
    v(schema, {"$schema", "Schema", "", {}, "For editors; Throng ignores it."});
    v(version, {"version", "Version", "", {1, 1}, "The format's version."});
    v(name, {"name", "Name", "", {}, "The scene's title."});
    v(description, {"description", "Description", "", {}, "What it shows."});
    v(hint, {"hint",
             "What to try",
             "",
             {},
             "A line for the gallery, which the window also shows as the scene opens."});
    v(seed, {"seed", "Seed", "", {0, 4294967295.0, 1, 100}, "All random numbers follow from it."});
    v(time_step, {"time_step", "Time step", "s", {1e-24, 1e12, 1e-4, 0.1}, "The length of a step."});
    v(substeps, {"substeps",
                 "Substeps",
                 "",
                 {1, 1e5, 1, 100},
                 "Parts of a step. By default, as many as keep it stable."});
    v(duration, {"duration", "Duration", "s", {0, 1e18, 1, 3600}, "When the run ends."});
    v(world, {"world", "World", "", {}, "Its size, forces and walls."});
    v(levels, {"levels", "Levels", "", {}, "The floors of a building. Without any, the scene has one floor."});
    v(links, {"links", "Links", "", {}, "Stairs, ramps, escalators and raked seating between the levels."});
    v(lifts, {"lifts", "Lifts", "", {}, "Cars that carry people between the levels."});
    v(profiles,
      {"profiles", "Profiles", "", {}, "Kinds of people, beside the built-in ones, for a crowd's `mix`."});
    v(crowds, {"crowds", "Crowds", "", {}, "Up to 4,096 crowds."});
    v(pairs, {"pairs", "Pairs", "", {}, "Exceptions to the harmonic means between crowds."});
    v(strands, {"strands", "Strands", "", {}, "Ropes, chains and threads."});
    v(meshes, {"meshes", "Meshes", "", {}, "Cloth, nets and soft bodies."});
    v(colliders, {"colliders", "Colliders", "", {}, "Balls that push particles aside and never give way."});
    v(beacons, {"beacons", "Beacons", "", {}, "Sirens, loudspeakers and transmitters."});
    v(zones, {"zones", "Zones", "", {}, "Named areas: goals, waypoints, slow ground and stairs."});
    v(doors, {"doors", "Doors", "", {}, "Walls that open."});
    v(services,
      {"services", "Services", "", {}, "Turnstiles, searches, bars and toilets, each with its queue."});
    v(measures, {"measures", "Measures", "", {}, "Lines (up to 128), areas and route patterns (up to 240)."});
    v(criteria, {"criteria", "Criteria", "", {}, "Limits that a run passes or fails."});
    v(recordings, {"recordings",
                   "Recordings",
                   "",
                   {},
                   "Measured trajectories, played beside the run and measured by its lines and areas."});
    v(events, {"events", "Events", "", {}, "Edits at set times."});
    v(view, {"view", "View", "", {}, "How the scene is shown. It never changes the run."});
  }

  [[nodiscard]] int dims() const { return world.min ? world.min.dims : 2; }
  [[nodiscard]] uint64_t step_at(double time) const {
    return static_cast<uint64_t>(std::min(std::round(time / time_step), 1e18));
  }
  /// The spawn's own shape, or its zone's, or the first of its zones'.
  [[nodiscard]] const Shape& shape_of(const Spawn& spawn) const {
    if (spawn.zone.empty() && spawn.zones.empty()) {
      return spawn;
    }
    return zones(spawn.zones.empty() ? spawn.zone : spawn.zones.front());
  }
  /// Those that some crowd walks to.
  [[nodiscard]] std::set<std::string> goal_zones() const;
  [[nodiscard]] bool anyone_walks() const;
  /// Whether people walk on the floor of a 3D world.
  [[nodiscard]] bool anyone_stands() const { return dims() == 3 && anyone_walks(); }
  /// s; the earliest of the world's, the levels', the zones' and the beacons'.
  [[nodiscard]] std::optional<double> first_alarm() const;
  /// Whether there is one, or an event sets one.
  [[nodiscard]] bool has_alarm() const;
  /// m; of the walls on that level or link, if it is given. A link has the least of its two levels'.
  [[nodiscard]] std::optional<float> wall_height(const std::string& level) const;
  [[nodiscard]] SharedList<CrowdBasics> crowd_basics() const;
  [[nodiscard]] bool is_unit(size_t crowd) const;
  [[nodiscard]] const std::vector<Order>& orders_of(size_t crowd) const;
  [[nodiscard]] std::vector<std::string> crowd_names() const;
  /// The crowd's index, or the number of crowds.
  [[nodiscard]] uint32_t crowd_index(const std::string& crowd) const;
};

struct Spec;
class Problems;

/// With the keys of the behaviours that are loaded now. It stays valid after more are.
const Spec& scenario_spec();

/// Checks each value by itself and loads those that pass.
Settings read_settings(const Json& document, Problems& problems);

/// The same for an edited document, of which it reads only what differs from `before`.
Settings read_changes(const Document& document, const Document& before, const Settings& earlier,
                      Problems& problems);

/// With every default filled in.
Json dump_settings(const Settings& settings);
Json dump_crowd(const Settings& settings, size_t crowd);

/// The value at `path`, or its default. It reads only the section or the item that the path lies in.
Json value_or_default(const Document& document, const std::string& path);

/// Checks the rules that join several values. It passes over what is the same in `earlier`, which has kept
/// them.
void check_rules(const Settings& settings, Problems& problems, const Settings* earlier = nullptr);

}  // namespace throng
