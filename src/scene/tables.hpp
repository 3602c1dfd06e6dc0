// A scenario compiled to what the passes read.
#pragma once

#include "scene/beacon_tables.hpp"
#include "scene/pattern_tables.hpp"
#include "scene/routes.hpp"
#include "scene/spring_tables.hpp"
#include "scene/stability.hpp"

namespace throng {

/// What a run keeps from its earlier edits, beside the scenario as it now stands.
struct Heritage {
  glm::dvec3 origin{0.0};   ///< the centre of the world in which it began
  float top_speed = 0;      ///< m/s; the highest expected so far, so that an edit brakes nothing in flight
  bool had_combat = false;  ///< then there may be dead, whatever the crowds do now
  std::vector<std::string> line_bits;
  std::vector<std::string> pattern_slots;
  uint64_t map_cells = 0;            ///< set when people first walk, so that a change of count keeps the maps
  std::vector<uint32_t> key_shifts;  ///< CrowdRow::key_shift of each crowd; 0 for those beyond its end

  static Heritage of(const Scenario& scenario);
};

/// A costly result, and the inputs that it was made from.
template <class T>
struct Kept {
  std::string inputs;
  std::shared_ptr<const T> value;

  /// Takes over the earlier value if its inputs are the same.
  template <class Make>
  void renew(const Kept* earlier, std::string from, Make&& make) {
    inputs = std::move(from);
    value = earlier != nullptr && earlier->value && earlier->inputs == inputs
                ? earlier->value
                : std::make_shared<const T>(make());
  }
  const T& operator*() const { return *value; }
  const T* operator->() const { return value.get(); }
};

struct Tables {
  /// Reuses what it can of `earlier`. Throws InputError.
  Tables(Scenario from, Heritage inherited, const Tables* earlier = nullptr);

  [[nodiscard]] Vec3 local(const Point& point) const;
  [[nodiscard]] bool uses(Features feature) const { return (params.features & feature) != 0; }

  Scenario scenario;
  Heritage heritage;
  SimParams params;  ///< with null pointers
  Pace pace;
  uint64_t planned = 0;  ///< particles that are likely to be there at once
  std::vector<CrowdRow> rows;
  std::vector<PairOverride> overrides;
  Routes routes;
  uint64_t ground = 0;  ///< a hash of what all ways depend on beside the floor: doors and slow zones
  Kept<Places> places;
  Kept<Tiling> tiling;  ///< a new one means new fields
  std::vector<Source> sources;
  Kept<std::vector<Site>> sites;
  Kept<Weave> weave;
  SpringTables springs;
  BeaconTables beacons;
  PatternTables patterns;
  std::vector<std::string> warnings;

 private:
  void compile_crowds();
  void compile_pairs();
  void compile_world();
  float compile_grid();
  void compile_places(float reach, const Tables* earlier);
  void compile_bodies(const Tables* earlier);
  void compile_sources(const Tables* earlier);
  void compile_others(const Tables* earlier);
};

}  // namespace throng
