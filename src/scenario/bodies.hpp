// Strands, meshes and colliders, as a scenario gives them.
#pragma once

#include "base/json.hpp"
#include "geometry/shape.hpp"
#include "import/surface.hpp"

namespace throng {

inline constexpr Range kPointMasses = {1e-20, 1e12, 1e-3, 10};
inline constexpr Range kStiffnesses = {0, 1e12, 1, 1e6};
inline constexpr Range kDampings = {0, 1e9, 1e-3, 1e3};
inline constexpr Range kForces = {0, 1e15, 1, 1e5};

/// An item of `pins`: vertices that are held still, led to a target, or threaded through a ring.
struct Constraint {
  static constexpr const char* kShorthand = "vertex";
  Json vertex;
  std::vector<Point> box;
  Point to;
  float speed = 2;
  Point velocity;
  bool slide = false;
  std::optional<float> release_force;

  template <class Visitor>
  void declare(Visitor& v) {
    v(vertex,
      {"vertex",
       "Vertex",
       "",
       {},
       "An index from 0, or `first`, `last`, `all`, `border` (a strand's ends) or a sheet's `corners`."});
    v(box, {"box", "Box", "m", kCoordinates,
            "In place of `vertex`: all whose rest place lies between these corners."});
    v(to,
      {"to", "Target", "m", kCoordinates,
       "Where the first of them goes; the others keep their offsets. Without it they stay where they are."});
    v(speed, {"speed", "Speed", "m/s", {1e-9, 1e9, 0.1, 50}, "How fast they make for the target."});
    v(velocity, {"velocity",
                 "Velocity",
                 "m/s",
                 {-1e9, 1e9},
                 "They, or the target from time 0 on, move at this velocity."});
    v(slide, {"slide", "Slide", "", {}, "The strand slides through this point, without friction."});
    v(release_force,
      {"release_force", "Release force", "N", kForces, "A vertex that pulls harder than this is let go."});
  }
};

/// A body's `contact` key. It has no spring, since touches are solved as impulses.
struct BodyContact {
  static constexpr const char* kShorthand = "enabled";
  bool enabled = true;
  float friction = 0.3F;
  bool bodies = false;

  template <class Visitor>
  void declare(Visitor& v) {
    v(enabled, {"enabled", "Contact", "", {}, "Whether it touches the crowds that have `contact` or `fluid`."});
    v(friction, {"friction",
                 "Friction",
                 "",
                 {0, 10, 0, 1.5},
                 "Coulomb coefficient, against particles, walls and bodies."});
    v(bodies, {"bodies",
               "Meets bodies",
               "",
               {},
               "It does not pass through itself or other bodies. A rigid body never does."});
  }
};

/// What strands and meshes share.
struct SoftBody {
  std::string name;
  Color color = {{0.85F, 0.75F, 0.55F}};
  float radius = 0.02F;
  float point_mass = 0.1F;
  float stiffness = 1e4F;
  float damping = 5;
  float bending = 0;
  std::optional<float> break_force;
  std::optional<uint32_t> substeps;
  Point velocity;
  BodyContact contact;
  std::vector<Constraint> pins;

  template <class Visitor>
  void declare(Visitor& v) {
    v(name, {"name", "Name", "", {}, "How paths and results refer to it."});
    v(color, {"color", "Colour", "", {}, "Its colour."});
    v(radius, {"radius", "Radius", "m", {0, 1e9, 1e-3, 0.5}, "Half its thickness."});
    v(point_mass, {"point_mass", "Point mass", "kg", kPointMasses, "Mass of one vertex."});
    v(stiffness, {"stiffness", "Stiffness", "N/m", kStiffnesses, "Of one spring."});
    v(damping, {"damping", "Damping", "N·s/m", kDampings, "Of one spring, along its length."});
    v(bending, {"bending",
                "Bending",
                "N·m² or N·m",
                {0, 1e12, 1e-4, 100},
                "Flexural rigidity: EI of a strand, which is straight at rest, or D of a mesh, which keeps its "
                "rest shape."});
    v(break_force,
      {"break_force", "Break force", "N", kForces, "A spring under more tension than this breaks."});
    v(substeps, {"substeps",
                 "Substeps",
                 "",
                 {1, 1e4, 1, 500},
                 "At least this many parts to a step. More are taken if stability needs them."});
    v(velocity, {"velocity", "Velocity", "m/s", {-1e9, 1e9}, "The velocity at the start."});
    v(contact, {"contact", "Contact", "", {}, "With particles, both ways. On unless `false`."});
    v(pins, {"pins",
             "Pins",
             "",
             {},
             "Vertices that are held, led or threaded. Where two name one vertex, the later holds."});
  }
};

/// A rope: a chain of equal springs from one point to another.
struct Strand : SoftBody {
  Point from;
  Point to;
  std::vector<Point> via;
  std::optional<double> length;
  uint32_t segments = 20;

  template <class Visitor>
  void declare(Visitor& v) {
    SoftBody::declare(v);
    v(from, {"from", "From", "m", kCoordinates,
             "Where its first vertex starts. In a 2D world a third coordinate is a height."});
    v(to, {"to", "To", "m", kCoordinates, "Where its last vertex starts."});
    v(via, {"via", "Via", "m", kCoordinates,
            "Points to lay it along. Without them, a slack strand starts as an arc."});
    v(length, {"length",
               "Rest length",
               "m",
               {0, 1e9, 0.1, 100},
               "Of the whole strand; by default the length of its way."});
    v(segments, {"segments", "Segments", "", {1, 1e7, 1, 500}, "The number of springs."});
  }
};

/// Some of a mesh's vertices, with the values in which they differ from the rest.
struct MeshPart {
  std::vector<Point> box;
  std::optional<Color> color;
  std::optional<float> point_mass, stiffness, damping, home_stiffness, home_damping, break_force;

  template <class Visitor>
  void declare(Visitor& v) {
    v(box, {"box", "Box", "m", kCoordinates,
            "The vertices whose rest place lies between these corners. Without it, the file's group or object "
            "of this name."});
    v(color, {"color", "Colour", "", {}, "By default the mesh's, as are the others."});
    v(point_mass, {"point_mass", "Point mass", "kg", kPointMasses, "Mass of one vertex."});
    v(stiffness,
      {"stiffness", "Stiffness", "N/m", kStiffnesses, "A spring between two parts has the harmonic mean."});
    v(damping, {"damping", "Damping", "N·s/m", kDampings, "Likewise."});
    v(home_stiffness, {"home_stiffness", "Home stiffness", "N/m", kStiffnesses, "As for the mesh."});
    v(home_damping, {"home_damping", "Home damping", "N·s/m", kDampings, "As for the mesh."});
    v(break_force, {"break_force", "Break force", "N", kForces, "A spring between two parts has the higher."});
  }
};

/// A mesh's `rigid` keys.
struct Rigid {
  static constexpr const char* kShorthand = "enabled";
  bool enabled = false;
  float density = 500;
  std::optional<float> mass;
  Point spin;
  bool fixed = false;

  template <class Visitor>
  void declare(Visitor& v) {
    v(enabled, {"enabled", "Rigid", "", {}, "Whether it keeps its shape and moves as one piece."});
    v(density, {"density", "Density", "kg/m³", {1e-3, 1e6, 10, 1e4}, "Of what a closed mesh holds."});
    v(mass, {"mass",
             "Mass",
             "kg",
             {1e-20, 1e12, 0.01, 1e4},
             "In place of `density`. An open mesh needs it, and is a thin shell."});
    v(spin, {"spin", "Spin", "rad/s", {-1e6, 1e6}, "The angular velocity at the start."});
    v(fixed, {"fixed", "Fixed", "", {}, "It never moves."});
  }
};

/// Cloth, a net or a soft body: a triangle surface with springs along its edges. Or a rigid body.
struct Mesh : SoftBody {
  FileName file;
  std::optional<Sheet> sheet;
  Point size;
  Rigid rigid;
  double scale = 1;
  Point rotation = {glm::dvec3(0.0), 3};
  Point position;
  Point shift;
  float home_stiffness = 0;
  float home_damping = 0;
  bool wire = false;
  Named<MeshPart> parts;

  template <class Visitor>
  void declare(Visitor& v) {
    SoftBody::declare(v);
    v(file, {"file",
             "File",
             "",
             {},
             "An .obj, .ply or .stl file. Vertices within a millionth of its diagonal are welded."});
    v(sheet, {"sheet", "Sheet", "", {}, "A parallelogram in place of a file."});
    v(size,
      {"size", "Box size", "m", kCoordinates, "A box with these sides, about its origin, in place of a file."});
    v(rigid,
      {"rigid", "Rigid", "", {}, "It keeps its shape, and floats, tumbles and stacks. It needs a 3D world."});
    v(scale, {"scale", "Scale", "m", {1e-12, 1e12, 1e-3, 10}, "Metres to the file's unit."});
    v(rotation, {"rotation",
                 "Rotation",
                 "°",
                 {-360, 360, -180, 180},
                 "About x, then y, then z. [90, 0, 0] stands up a model whose y is up."});
    v(position,
      {"position", "Position", "m", kCoordinates, "Where its origin lies, after scale and rotation."});
    v(shift, {"shift", "Shift", "m", kCoordinates, "How far from its rest place it starts."});
    v(home_stiffness, {"home_stiffness", "Home stiffness", "N/m", kStiffnesses,
                       "Of the spring from each vertex to its rest place."});
    v(home_damping, {"home_damping", "Home damping", "N·s/m", kDampings, "Resistance to a vertex's velocity."});
    v(wire, {"wire", "Draw as a net", "", {}, "Only its edges are drawn. Its faces still stop particles."});
    v(parts,
      {"parts", "Parts", "", {}, "Vertices with values of their own. Where parts overlap, the later holds."});
  }
};

/// A ball that pushes particles aside and is never pushed back.
struct Collider {
  Point position;
  float radius = 1;
  float speed = 5;
  Color color = {{0.8F, 0.82F, 0.86F}};

  template <class Visitor>
  void declare(Visitor& v) {
    v(position,
      {"position", "Position", "m", kCoordinates, "Its centre. When this changes, it travels there."});
    v(radius, {"radius", "Radius", "m", {1e-12, 1e9, 0.05, 20}, "Its size."});
    v(speed, {"speed", "Speed", "m/s", {1e-9, 1e9, 0.1, 50}, "How fast it travels."});
    v(color, {"color", "Colour", "", {}, "Its colour."});
  }
};

}  // namespace throng
