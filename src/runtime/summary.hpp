// How a run stands.
#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "base/json.hpp"
#include "kernels/core/duty.hpp"
#include "runtime/measure_figures.hpp"
#include "runtime/people_figures.hpp"

namespace throng {

/// A quick summary leaves out the energy where it is a sum over a great many pairs.
enum class Effort : uint8_t { full, quick };

enum class Status : uint8_t { finished, emptied, stalled, failed };
const char* name_of(Status status);

/// The mean of one piece of a behaviour's state, over a crowd's living members.
struct OwnFigure {
  std::string behaviour;
  std::string key;
  std::optional<double> mean;
};

/// One crowd's head counts, and where its living members are.
struct CrowdFigures {
  std::string name;
  uint32_t spawned = 0;
  uint32_t alive = 0;
  uint32_t dead = 0;
  uint32_t exited = 0;
  uint32_t stuck = 0;
  uint32_t fleeing = 0;
  std::optional<glm::dvec3> centroid;
  std::optional<double> peak_force;  ///< N, where people walk
  std::optional<double> reached;     ///< the share of those spawned, where there are beacons
  uint32_t removed = 0;              ///< by a script; those that it added count as spawned
  std::vector<OwnFigure> own = {};
};

struct RigidFigures {
  double mass;             ///< kg
  glm::dvec3 centre;       ///< of mass
  glm::dvec4 orientation;  ///< a quaternion from the rest place, with its real part last
  glm::dvec3 velocity;
  glm::dvec3 spin;  ///< rad/s
};

/// The size of a strand or a mesh, and the load and the damage that it has taken.
struct BodyFigures {
  std::string name;
  uint32_t vertices = 0;
  uint32_t springs = 0;
  uint32_t triangles = 0;
  uint32_t broken = 0;     ///< springs
  uint32_t released = 0;   ///< pins
  float tension = 0;       ///< N, of the tightest spring
  float peak_tension = 0;  ///< N; kept for strands
  std::optional<RigidFigures> rigid;
};

/// The totals over all particles, which show whether the integrator conserves what it should.
struct Energy {
  double kinetic = 0;  ///< J
  double potential = 0;
  glm::dvec3 momentum{0.0};  ///< kg·m/s
};

/// What the scene's lines and areas find in measured trajectories, to compare with the run.
struct RecordingFigures {
  std::string name;
  size_t people;
  Measures measures;    ///< lines and areas
  std::string warning;  ///< if not all of it was measured
};

/// A spot where people are stuck.
struct Jam {
  glm::dvec2 at;
  uint32_t people;
  std::string level = {};  ///< or link
};

/// The highest load that people have put on any metre of wall.
struct WallLoad {
  double peak = 0;  ///< N/m
  glm::dvec2 at{0.0};
  std::string level = {};  ///< or link
};

/// How one lift stands. Those whom it has carried are among the links' figures.
struct LiftFigures {
  std::string name;
  uint32_t trips = 0;  ///< with anyone aboard
  uint32_t aboard = 0;
  float height = 0;  ///< m
};

/// How one unit stands.
struct UnitFigures {
  std::string name;
  Duty duty = Duty::hold;
  glm::dvec3 centre{0.0};  ///< of its formation
  glm::dvec2 facing{0.0};
  glm::dvec2 size{0.0};  ///< m; the formation's depth and width
  bool has_arrived = false;
  bool is_narrowed = false;
  uint32_t arrows = 0;                       ///< that it has shot
  uint32_t hits = 0;                         ///< of those, on anyone
  std::vector<std::optional<double>> given;  ///< s; when each of its orders was given
};

/// One floor of a building.
struct LevelFigures {
  std::string name;
  double elevation = 0;  ///< m
  double area = 0;       ///< m²
  uint32_t people = 0;
  std::optional<double> cleared;  ///< s; when the last one left it, if it is empty now
};

/// All results at one step. The window, the command line and studies report from this.
struct Summary {
  Status status = Status::finished;  ///< also of a run that can go on
  uint64_t steps = 0;
  double time = 0;
  std::vector<CrowdFigures> crowds;
  std::vector<BodyFigures> strands;
  std::vector<BodyFigures> meshes;
  std::optional<Energy> energy;       ///< among fields
  std::optional<double> field_error;  ///< of the tree, as it was last measured
  std::optional<double> egress_time;
  Measures measures;
  std::vector<LevelFigures> levels;
  std::vector<LiftFigures> lifts;
  std::vector<UnitFigures> units;
  std::vector<DeskFigures> services;
  std::vector<DeskFigures> capacities;  ///< of the zones that have one
  // These come from the logbook, if the run keeps one.
  double egress_start = 0;  ///< s; the first alarm
  std::optional<EgressFigures> egress;
  std::vector<EgressFigures> by_profile;
  std::vector<EgressFigures> by_storey;  ///< where people were at that start
  std::optional<CrowdingFigures> crowding;
  std::vector<CriterionFigures> criteria;
  std::vector<RecordingFigures> recordings;
  std::optional<WallLoad> wall_load;  ///< where people walk
  std::vector<Jam> jams;
  std::vector<std::string> warnings;

  [[nodiscard]] const CrowdFigures& crowd(const std::string& name) const;
  [[nodiscard]] const UnitFigures& unit(const std::string& name) const;
  [[nodiscard]] const BodyFigures& strand(const std::string& name) const;
  [[nodiscard]] const BodyFigures& mesh(const std::string& name) const;
  [[nodiscard]] const PatternFigures& pattern(const std::string& name) const;
  [[nodiscard]] const LineFigures& line(const std::string& name) const;
  [[nodiscard]] const LineFigures& zone(const std::string& name) const;
  [[nodiscard]] const LevelFigures& level(const std::string& name) const;
  [[nodiscard]] const LineFigures& link(const std::string& name) const;
  [[nodiscard]] const DeskFigures& service(const std::string& name) const;
  [[nodiscard]] const AreaFigures& area(const std::string& name) const;
};

/// The figures without their series, under the keys that `--json` promises.
Json to_json(const Summary& summary);

}  // namespace throng
