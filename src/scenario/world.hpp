// The world and its places, as a scenario gives them.
#pragma once

#include "geometry/shape.hpp"
#include "import/plan_source.hpp"
#include "import/relief.hpp"
#include "kernels/ground/edges.hpp"
#include "scenario/people.hpp"

namespace throng {

/// A wall with no thickness, through these points.
struct Polyline {
  static constexpr const char* kShorthand = "points";
  std::vector<Point> points;
  std::string level;

  template <class Visitor>
  void declare(Visitor& v) {
    v(points, {"points", "Points", "m", kCoordinates, "At least two points on the ground."});
    v(level, kLevelKey);
  }
};

/// A harmonic well, which pulls every particle towards its centre in proportion to the distance.
struct Trap {
  static constexpr const char* kShorthand = "stiffness";
  double stiffness = 1;
  Point center;
  Point shape;

  template <class Visitor>
  void declare(Visitor& v) {
    v(stiffness, {"stiffness",
                  "Stiffness",
                  "N/m",
                  {0, 1e18, 0.01, 100},
                  "Pull on every particle for each metre from the centre."});
    v(center, {"center", "Centre", "m", kCoordinates, "By default the world's."});
    v(shape,
      {"shape", "Shape", "", {0, 1e9, 0, 10}, "A factor on the stiffness along each axis; by default 1."});
  }
};

/// What all crowds share: the box and its edges, the forces that act everywhere, and the floor plan.
struct World {
  Point min;
  Point max;
  std::vector<Edge> edges = {Edge::wall};
  Point gravity;
  float drag = 0;
  float restitution = 0.5F;
  float slip = 1;
  std::optional<float> max_speed;
  std::optional<float> cell_size;
  std::optional<double> alarm;
  double stall_time = 60;
  double decision_interval = 0.1;
  double coulomb_constant = 8.9875517862e9;
  double gravitational_constant = 0;
  std::optional<double> softening;
  float field_error = 0;
  Point electric_field;
  Point magnetic_field = {glm::dvec3(0.0), 3};
  std::optional<Trap> trap;
  std::optional<PlanSource> plan;
  std::optional<TerrainSource> terrain;
  SharedList<Shape> obstacles;
  SharedList<Polyline> walls;
  std::optional<float> wall_height;

  template <class Visitor>
  void declare(Visitor& v) {
    v(min, {"min", "Lowest corner", "m", kCoordinates,
            "Two coordinates make a 2D world, three a 3D one. A plan brings its own."});
    v(max, {"max", "Highest corner", "m", kCoordinates, "The opposite corner."});
    v(edges, {"edges",
              "Edges",
              "",
              {},
              "For all axes, or one for each. A particle that crosses an open edge has exited."});
    v(gravity, {"gravity", "Gravity", "m/s²", {-1e9, 1e9, -20, 20}, "A uniform acceleration."});
    v(drag, {"drag", "Drag", "1/s", {0, 1e15, 0, 5}, "The rate at which every velocity decays."});
    v(restitution, {"restitution",
                    "Restitution",
                    "",
                    {0, 1},
                    "The share of its speed into a wall with which a particle comes back."});
    v(slip,
      {"slip", "Slip", "", {0, 1}, "At 1 a fluid slides freely along walls, and at 0 it sticks to them."});
    v(max_speed, {"max_speed",
                  "Speed cap",
                  "m/s",
                  {1e-9, 1e9, 1, 1000},
                  "By default four times what launch, fall or drive can give. Fields and springs have none."});
    v(cell_size, {"cell_size",
                  "Cell size",
                  "m",
                  {0, 1e18, 0.1, 10},
                  "A larger cell for the neighbour grid than the longest range."});
    v(alarm, {"alarm", "Alarm", "s", kAlarmTimes,
              "When all drop their routes, wait their `walk.premovement` and make for their goal."});
    v(decision_interval, {"decision_interval",
                          "Decision interval",
                          "s",
                          {0, 0.2, 0.02, 0.2},
                          "How long a walker keeps to what it has decided. It is rounded to whole steps, or to "
                          "substeps if a step is longer."});
    v(stall_time, {"stall_time",
                   "Stall time",
                   "s",
                   {1, 6e4, 10, 600},
                   "A walker who gets no nearer to its goal for this long is stuck."});
    v(coulomb_constant, {"coulomb_constant",
                         "Coulomb constant",
                         "N·m²/C²",
                         {0, 1e18, 0.01, 1e10},
                         "k in F = k q q′/r², between all pairs of charges."});
    v(gravitational_constant,
      {"gravitational_constant",
       "Mutual gravity",
       "N·m²/kg²",
       {0, 1e18, 1e-11, 10},
       "G in F = G m m′/r², between all pairs of particles. In SI units it is 6.6743e-11."});
    v(softening,
      {"softening",
       "Softening",
       "m",
       {0, 1e18, 1e-3, 1},
       "r² becomes r² plus its square. By default the smallest radius, up to a thousandth of the world."});
    v(field_error, {"field_error",
                    "Field error",
                    "",
                    {0, 0.1, 1e-5, 0.01},
                    "The root-mean-square relative error that forces between charges or masses may have. Above "
                    "0, a tree takes the place of the sum over all pairs."});
    v(electric_field, {"electric_field", "Electric field", "V/m", {-1e18, 1e18}, "A uniform field."});
    v(magnetic_field, {"magnetic_field",
                       "Magnetic field",
                       "T",
                       {-1e18, 1e18},
                       "A uniform field, with three coordinates. In a 2D world only z acts."});
    v(trap, {"trap", "Trap", "", {}, "A harmonic well."});
    v(plan, {"plan", "Plan", "", {}, "The walkable area and its walls."});
    v(wall_height,
      {"wall_height",
       "Wall height",
       "m",
       {0.1, 1e4, 0.5, 20},
       "Arrows fly over walls of this height, and they are drawn so. By default they stop all arrows."});
    v(terrain,
      {"terrain", "Terrain", "", {}, "Heights of the ground in a 2D world. Slopes slow those who walk."});
    v(obstacles, {"obstacles", "Obstacles", "", {}, "Shapes that nothing enters."});
    v(walls, {"walls", "Walls", "", {}, "Thin walls, each a list of points."});
  }

  [[nodiscard]] Edge edge(int axis) const {
    return edges.empty() ? Edge::wall : edges[std::min<size_t>(axis, edges.size() - 1)];
  }
};

/// Makes the walking speed in a zone depend on whether people go up or down.
struct Stairs {
  Point up;
  float speed_up = 0.61F;
  float speed_down = 0.69F;

  template <class Visitor>
  void declare(Visitor& v) {
    v(up, {"up", "Up", "", {}, "The direction on the ground in which they rise."});
    v(speed_up, {"speed_up",
                 "Speed up",
                 "m/s",
                 {0.01, 10, 0.2, 1.5},
                 "Over the ground. If given, it is for a person of the crowd's mean speed; the default is for "
                 "one who walks 1.34 m/s on the level. Others go in proportion."});
    v(speed_down, {"speed_down", "Speed down", "m/s", {0.01, 10, 0.2, 1.5}, "The same, going down."});
  }
};

/// An item of `zones`, which can serve as a goal, a waypoint, a spawn or slow ground.
struct NamedZone : Shape {
  float speed_factor = 1;
  std::optional<Stairs> stairs;
  Point one_way;
  std::optional<uint32_t> capacity;
  bool one_in_one_out = false;
  std::optional<StageFront> stage;
  std::optional<double> alarm;
  std::optional<Smoke> smoke;

  template <class Visitor>
  void declare(Visitor& v) {
    Shape::declare(v);
    v(speed_factor, {"speed_factor",
                     "Speed factor",
                     "",
                     {0.01, 3},
                     "The share of their free speed at which people walk here."});
    v(stairs, {"stairs", "Stairs", "", {}, "Makes the zone a flight of stairs."});
    v(one_way, {"one_way", "One way", "", {}, "The direction in which people may pass through it."});
    v(capacity, {"capacity",
                 "Capacity",
                 "",
                 {0, 1e9, 1, 1e4},
                 "With this many inside, those who have it as a stop choose another zone or go on."});
    v(one_in_one_out,
      {"one_in_one_out", "One in, one out", "", {}, "They wait outside instead, until someone has come out."});
    v(stage, {"stage", "Stage", "", {}, "Those who stay here gather towards this line."});
    v(alarm, {"alarm", "Alarm", "s", kAlarmTimes, "From this time on, whoever is in the zone is alarmed."});
    v(smoke, {"smoke", "Smoke", "", {}, "Smoke that slows people, and turns them away."});
  }
};

/// A line that is a wall while it is closed, and may limit the flow while it is open.
struct Door {
  std::vector<Point> line;
  bool open = true;
  std::optional<float> flow_limit;
  Point one_way;
  std::string level;

  template <class Visitor>
  void declare(Visitor& v) {
    v(line, {"line", "Line", "m", kCoordinates, "Its two ends."});
    v(open, {"open",
             "Open",
             "",
             {},
             "A closed door is a wall. An open one makes an opening in the wall that it lies on."});
    v(flow_limit, {"flow_limit",
                   "Flow limit",
                   "1/s",
                   {1e-3, 1e6, 0.1, 10},
                   "The most people a second that it lets through."});
    v(one_way, {"one_way", "One way", "", {}, "The direction in which people may pass through it."});
    v(level, kLevelKey);
  }
};

/// A counting line, an area for density and speed, or a route pattern, by which key is set.
struct Measure : Shape {
  std::vector<Point> line;
  std::string during;
  std::vector<std::string> pattern;

  template <class Visitor>
  void declare(Visitor& v) {
    v(line, {"line", "Line", "m", kCoordinates,
             "Two ends: counts each particle at its first crossing. A shape instead gives density and speed."});
    Shape::declare(v);
    v(pattern, {"pattern",
                "Pattern",
                "",
                {},
                "In place of a line or a shape: counts those who enter these zones in this order, with no "
                "other between."});
    v(during, {"during",
               "During",
               "",
               {},
               "A line's name: the area's means cover its 10 % to 90 % crossing. By default they cover the "
               "middle 80 % of the time in which the area is used."});
  }
};

}  // namespace throng
