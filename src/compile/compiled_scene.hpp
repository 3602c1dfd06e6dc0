// A scenario compiled to what the passes read.
#pragma once

#include "compile/cached.hpp"
#include "compile/pair_table.hpp"
#include "compile/scene_view.hpp"
#include "compile/stability.hpp"
#include "kernels/step/sim_params.hpp"
#include "kernels/systems/agenda/compile/agenda_tables.hpp"
#include "kernels/systems/beacons/compile/beacon_tables.hpp"
#include "kernels/systems/lifts/compile/lift_tables.hpp"
#include "kernels/systems/measures/compile/pattern_tables.hpp"
#include "kernels/systems/soft_bodies/compile/spring_tables.hpp"
#include "kernels/systems/walking/compile/field_layout.hpp"
#include "scenario/crowd.hpp"

namespace throng {

struct ArmyTables;

/// Where the crowds that appear over time do so.
struct SourceSites {
  std::vector<Site> all;       ///< by crowd
  std::vector<uint32_t> keys;  ///< of each source's random numbers
  std::vector<std::string> warnings;
};

/// What the Places depend on, beside the floor.
struct PlacesInputs {
  float reach = 0;
  Document zones, doors, measures, lifts, queues;
  std::vector<uint32_t> exits;
  bool anyone_walks = false;
  bool anyone_avoids_steps = false;
  bool operator==(const PlacesInputs&) const = default;
};

/// What the navigation fields depend on, beside the floor.
struct Ways {
  uint64_t hindrances = 0;  ///< a hash of the doors, and of the zones that are slow, one-way or shunned
  std::vector<uint64_t> goals;
  bool operator==(const Ways&) const = default;
};

/// What the sources' sites depend on, beside the Places.
struct SitesInputs {
  double duration = 0;
  std::vector<Document> parts;
  std::vector<float> sizes;
  bool operator==(const SitesInputs&) const = default;
};

/// A scenario as the passes read it. It never changes: an edit makes a new one, which shares the costly tables
/// that the edit has left alone.
struct CompiledScene : SceneView {
  /// Reuses what it can of `earlier`. Throws InputError.
  CompiledScene(Scenario from, RunInvariants inherited, const CompiledScene* earlier = nullptr);

  /// The whole number of steps, at least one, that is nearest to this time.
  [[nodiscard]] uint64_t steps_in(double seconds) const {
    return std::max<uint64_t>(scenario.settings().step_at(seconds), 1);
  }
  /// Between two samples of the measures; 0 if there is nothing to sample.
  [[nodiscard]] uint64_t sample_steps() const;

  SimParams params;  ///< with null pointers
  StepPlan step_plan;
  float skin = 0;  ///< m, of the NearLists; 0 if the scene can have none
  std::vector<CrowdRow> rows;
  std::vector<std::vector<MixPart>> mixes;  ///< for each crowd
  PairTable pairs;
  Cached<std::vector<uint64_t>, Document> zone_hashes;
  Routes routes;
  std::vector<uint32_t> shunned;          ///< the zones whose smoke turns people back by now
  uint64_t ways_hold_until = UINT64_MAX;  ///< the step at which that changes
  Ways ways;
  Cached<Places, PlacesInputs> places;
  Cached<FieldLayout, std::pair<float, Ways>> fields;  ///< a new one means new navigation fields
  std::vector<Source> sources;
  std::vector<glm::dvec2> schedules;  ///< of each source in turn
  Cached<SourceSites, SitesInputs> sites;
  Cached<SoftBodyTopology, std::string> topology;
  SpringTables springs;
  LiftLists lifts;
  BeaconTables beacons;
  PatternTables patterns;
  AgendaLists agenda;
  std::shared_ptr<const ArmyTables> army;  ///< null in a scene without units
  std::vector<std::string> warnings;

  /// In how many dimensions the crowd moves. People keep to the floor of a 3D world.
  [[nodiscard]] int dims_of(uint32_t crowd) const {
    return uses(feature::k3D) && !rows[crowd].walk.enabled ? 3 : 2;
  }
  /// A stored position, without what a flat one keeps in its z lane.
  [[nodiscard]] Vec3 point_of(const Position& position) const {
    const float floor = uses(feature::k3D) ? params.edges.low.z : 0;
    return {position.x, position.y, dims_of(position.tag.crowd()) == 3 ? position.z : floor};
  }

 private:
  void compile_crowds();
  void compile_routes(const CompiledScene* earlier);
  void compile_world();
  float compile_grid();
  void compile_places(float reach, const CompiledScene* earlier);
  void compile_topology(const CompiledScene* earlier);
  void compile_sources(const CompiledScene* earlier);
  void compile_others();
  void compile_cycle();
  void compile_skin();
};

}  // namespace throng
