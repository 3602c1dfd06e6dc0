// A crowd's own keys, apart from its behaviours'.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "geometry/shape.hpp"
#include "kernels/core/random.hpp"
#include "scenario/appearance.hpp"

namespace throng {

enum class Formation : uint8_t { random, grid, seats, cluster, disc };
constexpr std::array<const char*, 5> choices(Formation /*formation*/) {
  return {"random", "grid", "seats", "cluster", "disc"};
}

/// Where a crowd's particles appear, and whether at once or over time.
struct Spawn : Shape {
  std::string zone;
  std::vector<std::string> zones;
  std::vector<Point> points;
  FileName arrivals;
  Formation formation = Formation::random;
  std::optional<double> core;
  Point axis;
  float jitter = 0;
  Point velocity;
  std::optional<double> rate;
  bool poisson = false;
  std::vector<Point> schedule;
  double start = 0;

  template <class Visitor>
  void declare(Visitor& v) {
    Shape::declare(v);
    v(zone, {"zone",
             "Zone",
             "",
             {},
             "A named zone in place of a shape. With neither, the crowd fills the world, or its level."});
    v(zones,
      {"zones", "Zones", "", {}, "Several zones, on any levels, over which the crowd is spread evenly."});
    v(points, {"points", "Points", "m", kCoordinates, "Positions, taken as they are."});
    v(arrivals, {"arrivals",
                 "Arrivals",
                 "",
                 {},
                 "A CSV file with the columns time, x and y: each row appears at its time."});
    v(formation, {"formation",
                  "Formation",
                  "",
                  {},
                  "At random without overlap, on the widest lattice that fits, or in the seats of the seating "
                  "that `level` names. Without a `level`, that is all seating. A `cluster` or a `disc` of "
                  "stars fills a `circle`, and starts in orbit."});
    v(core, {"core",
             "Core",
             "m",
             {1e-18, 1e18, 0.1, 100},
             "The scale radius of a cluster or a disc. By default a tenth of the circle's radius."});
    v(axis, {"axis", "Axis", "", {}, "What a disc turns about, anticlockwise. By default z."});
    v(jitter, {"jitter", "Jitter", "m", {0, 1e9, 0, 1}, "A random shift of up to this much along each axis."});
    v(velocity, {"velocity", "Velocity", "m/s", {-1e9, 1e9}, "The velocity at the start."});
    v(rate, {"rate",
             "Rate",
             "1/s",
             {0, 1e24, 0.1, 1000},
             "Releases the crowd over time, wherever there is room, until `count`."});
    v(poisson,
      {"poisson", "At random times", "", {}, "With `rate`: the gaps between arrivals are exponential."});
    v(schedule,
      {"schedule",
       "Schedule",
       "",
       {0, 1e12},
       "In place of a rate: rows of a time in s and the share of `count` that has appeared by then."});
    v(start, {"start", "Start", "s", {0, 1e12, 0, 120}, "When `rate`, `schedule` or `arrivals` begins."});
  }

  [[nodiscard]] bool orbits() const { return formation == Formation::cluster || formation == Formation::disc; }
  /// Whether it appears over time, wherever there is room.
  [[nodiscard]] bool flows() const { return rate || !schedule.empty(); }
  [[nodiscard]] bool over_time() const { return flows() || !arrivals.path.empty(); }
};

/// What every crowd has, whatever its behaviours. The window, studies and outputs see no more of it.
struct CrowdBasics {
  std::string name;
  std::optional<uint32_t> count;
  std::optional<Color> color;
  Distribution radius = Distribution::constant(0.2F);
  Distribution mass = Distribution::constant(80);
  float charge = 0;
  bool fixed = false;
  Named<float> mix;
  Named<float> groups;
  Spawn spawn;
  Appearance figure;

  template <class Visitor>
  void declare(Visitor& v) {
    v(name, {"name", "Name", "", {}, "How paths and results refer to the crowd."});
    v(count, {"count",
              "Count",
              "",
              {0, 1e9, 1, 1e6},
              "Particles in all. By default, the number of points, arrivals or seats."});
    v(color, {"color", "Colour", "", {}, "By default the next of a palette."});
    v(radius, {"radius", "Radius", "m", {1e-18, 1e12, 0.01, 2}, "Size, for contact and for the picture."});
    v(mass, {"mass", "Mass", "kg", {1e-31, 1e31, 0.1, 1000}, "Mass of one particle."});
    v(charge, {"charge", "Charge", "C", {-1e12, 1e12, -5, 5}, "Charge of one particle."});
    v(fixed, {"fixed", "Fixed", "", {}, "Fixed particles act on others and never move."});
    v(mix, {"mix", "Mix", "", {0, 1}, "For people: the share of each profile. The shares add up to 1."});
    v(groups, {"groups",
               "Groups",
               "",
               {0, 1},
               "For people: by the size of a group, from 1 to 12, the share who come in such groups."});
    v(spawn, {"spawn", "Spawn", "", {}, "Where and when the particles appear."});
    v(figure, {"figure", "Figure", "", {}, "What it is drawn as in the lit view. That never changes the run."});
  }

  [[nodiscard]] uint32_t size() const { return count.value_or(0); }
};

/// Values that replace the harmonic means where two crowds meet.
struct Pair {
  std::vector<std::string> between;
  std::optional<float> spring, damping, shear, attraction, friction, viscosity;

  template <class Visitor>
  void declare(Visitor& v) {
    v(between, {"between", "Between", "", {}, "The names of the two crowds, which may be the same."});
    v(spring, {"spring",
               "Spring",
               "N/m",
               {0, 1e12, 1, 1e6},
               "As in `contact`. With 0 here and for damping and shear, they pass through each other."});
    v(damping, {"damping", "Damping", "N·s/m", {0, 1e9, 0.01, 1e4}, "As in `contact`."});
    v(shear, {"shear", "Shear", "N·s/m", {0, 1e9, 0.01, 1e4}, "As in `contact`."});
    v(attraction, {"attraction", "Attraction", "N/m", {0, 1e12, 0.01, 1e4}, "As in `contact`."});
    v(friction, {"friction", "Friction", "", {0, 10, 0, 1.5}, "As in `contact`."});
    v(viscosity, {"viscosity", "Viscosity", "m²/s", {0, 1e4, 1e-4, 10}, "As in `fluid`."});
  }
};

}  // namespace throng
