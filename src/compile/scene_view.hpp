// What the window, studies and outputs may know of a compiled scene. No law or system is seen from here.
#pragma once

#include "compile/pieces.hpp"
#include "compile/places.hpp"
#include "kernels/core/pair_row.hpp"
#include "kernels/ground/map.hpp"
#include "kernels/neighbours/grid.hpp"

namespace throng {

/// What a run keeps from its earlier edits, beside the scenario as it now stands.
struct RunInvariants {
  glm::dvec3 origin{0.0};   ///< the centre of the world in which it began
  float top_speed = 0;      ///< m/s; the highest expected so far, so that an edit brakes nothing in flight
  bool had_combat = false;  ///< then there may be dead, whatever the crowds do now
  std::vector<std::string> line_bits;
  std::vector<std::string> pattern_slots;
  uint64_t map_cells = 0;            ///< set when people first walk, so that a change of count keeps the maps
  std::vector<uint32_t> key_shifts;  ///< CrowdRow::key_shift of each crowd; 0 for those beyond its end
  bool is_steered = false;           ///< whether a script has ever steered a particle
  uint64_t room_for_added = 0;       ///< particles beyond the crowds' counts, which a script may add
  uint64_t step = 0;                 ///< at which the scene was compiled; a snapshot has its clock for that

  static RunInvariants of(const Scenario& scenario);
};

/// What matters about a crowd for drawing and handling it.
struct CrowdView {
  Distribution radius;  ///< m
  bool walks = false;
  bool touches_bodies = false;
  float spring = 0;        ///< N/m
  float rest_density = 0;  ///< 1/m² or 1/m³; 0 if it is no fluid
  float threshold = 0;     ///< dB at which beacons reach it
  FigureKind kind = FigureKind::sphere;
};

/// How an order is expected to go, in the scenario's coordinates. It starts where the timed marches before it
/// end.
struct OrderSketch {
  std::vector<glm::dvec3> path;    ///< from that start to its end
  std::vector<glm::dvec3> places;  ///< the outer places of the formation at its end
};

/// The outer part of a CompiledScene, which is the only class that derives from it.
class SceneView {
 public:
  [[nodiscard]] bool uses(Features feature) const { return (features() & feature) != 0; }
  /// From the scenario's coordinates to those of the picture, which start at the world's centre.
  [[nodiscard]] Vec3 local(const Point& point) const;
  /// The same to those of the passes, which in a building lie in the atlas.
  [[nodiscard]] Vec3 laid(const Point& point, const std::string& level) const;
  /// Back from a point of the passes to the scenario's coordinates, with the name of the level or link there,
  /// if any.
  [[nodiscard]] std::pair<glm::dvec2, std::string> spot_of(glm::dvec2 point) const;
  /// The world's box, from its centre. That of a building or a terrain reaches from its lowest floor to its
  /// highest.
  [[nodiscard]] std::pair<Vec3, Vec3> bounds() const;

  [[nodiscard]] Features features() const;
  [[nodiscard]] const Edges& edges() const;
  [[nodiscard]] const Grid& grid() const;
  [[nodiscard]] const Map& map_layout() const;
  [[nodiscard]] uint32_t substeps() const;
  /// In each substep; 0 if there are no soft bodies.
  [[nodiscard]] uint32_t spring_substeps() const;
  [[nodiscard]] float speed_cap() const;       ///< m/s
  [[nodiscard]] float expected_speed() const;  ///< m/s
  [[nodiscard]] bool has_goals() const;

  [[nodiscard]] std::vector<CrowdView> crowds() const;
  /// How two crowds meet, and whether the scenario's `pairs` say so.
  [[nodiscard]] std::pair<PairRow, bool> pair(size_t a, size_t b) const;
  /// An edit that leaves these alone keeps the pointer.
  [[nodiscard]] std::shared_ptr<const Places> ground() const;
  [[nodiscard]] std::shared_ptr<const Pieces> soft_bodies() const;
  /// One for each of the crowd's orders, in the scenario's order.
  [[nodiscard]] std::vector<OrderSketch> sketch_orders(size_t crowd) const;
  /// A beacon's relative field, at whole degrees clockwise from its front and down from its horizon.
  [[nodiscard]] float beacon_gain(size_t beacon, int azimuth, int depression) const;

  Scenario scenario;
  RunInvariants invariants;
  std::vector<std::string> profile_names;  ///< all that the crowds' mixes hold
  uint64_t planned = 0;                    ///< particles that are likely to be there at once

 private:
  friend struct CompiledScene;
  SceneView(Scenario from, RunInvariants inherited)
      : scenario(std::move(from)), invariants(std::move(inherited)) {}
};

/// Compiles a scenario without starting a run. Throws InputError.
std::shared_ptr<const SceneView> compile_scene(const Scenario& scenario);

}  // namespace throng
