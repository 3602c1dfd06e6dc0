// The maps of density and body force.
#pragma once

#include "kernels/step/body_force.hpp"

namespace throng {

inline constexpr float kCrowdedDensity = 4;  ///< 1/m²; IMO's mark of congestion
inline constexpr float kDensityRadius = 1;   ///< m, over which maps count people

// What the maps' passes are compiled for, beside kAll2D. With kCombat, they pass over those who have left.
inline constexpr Features kOpenMap = feature::kWalk | feature::kCombat;
inline constexpr Features kWalledMap = kOpenMap | feature::kExits | feature::kPlaces;
/// The features that need kAll2D.
inline constexpr Features kRareOnMaps =
    feature::kWrap | feature::kLevels | feature::kStanding | feature::kHertz;

template <Features Set>
inline constexpr int kMapBlocks = Set == kOpenMap ? 12 : (Set == kWalledMap ? 9 : 7);

uint32_t measure_body_forces_in_lanes(const SimParams& sim, uint32_t first);
uint32_t update_map_in_lanes(const SimParams& sim, uint32_t first, float seconds);

/// m over which a cell of the map counts people.
THRONG_HD float density_radius(const Map& map) { return greater(kDensityRadius, 0.75F * map.cell); }
/// m within which it takes their loads.
THRONG_HD float load_radius(const Map& map) { return greater(0.3F, 0.75F * map.cell); }

/// Finds each particle's body force, and its crowd's peak.
template <Features Set>
struct MeasureBodyForces {
  static constexpr const char* kLabel = "maps";
  static constexpr uint32_t kGrain = 256;
  static constexpr int kBlocks = kMapBlocks<Set>;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index < sim.active() && sim.serves<Set>(sim.now.position[index])) {
      const ParticleView<Set> self(sim, index);
      sim.loads[index] = body_force(self);
      atomic_max(sim.ledgers[self.tag.crowd()].peak_load,
                 static_cast<uint32_t>(lesser(sim.loads[index], 4e9F)));
    }
  }

  [[nodiscard]] static uint32_t in_lanes(const SimParams& sim, uint32_t first)
    requires((Set & kRareOnMaps) == 0)
  {
    return measure_body_forces_in_lanes(sim, first);
  }
};

/// Whether the grid's cells round the point are empty. Most of a place usually is.
template <Features Set>
THRONG_HD bool is_deserted(const SimParams& sim, Vec2 point, float radius) {
  bool is_empty = sim.grid.level_count == 1;
  for (GridRuns<2, (Set & feature::kWrap) != 0> runs(sim.grid.levels[0], sim.grid.starts, point,
                                                     radius + sim.clock->drift);
       is_empty && runs.any_left();) {
    uint32_t begin = 0;
    uint32_t end = 0;
    runs.next(begin, end);
    is_empty = begin == end;
  }
  return is_empty;
}

/// Runs over map cells.
template <Features Set>
struct UpdateMap {
  static constexpr const char* kLabel = "maps";
  static constexpr int kBlocks = kMapBlocks<Set>;
  static constexpr uint32_t kGrain = 1024;
  float seconds;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (sim.clock->halt != Halt::none) {
      return;
    }
    const Map& map = sim.map;
    const Vec2 centre = map.centre_of(index);
    const float radius = density_radius(map);
    MapCell cell = map.cells[index];
    if (cell.density == 0 && is_deserted<Set>(sim, centre, radius)) {
      return;
    }
    cell.density = 0;
    const NearWalls walls = (Set & feature::kPlaces) != 0 ? NearWalls(sim.walls, centre) : NearWalls();
    for_each_near<Set>(sim, centre, radius, kNone, walls, [&](uint32_t other, Tag, Vec2, float squared) {
      cell.density += density_weight<2>(squared, radius);
      if (squared < square(load_radius(map))) {
        cell.peak_load = greater(cell.peak_load, sim.loads[other]);
      }
    });
    cell.peak_density = greater(cell.peak_density, cell.density);
    cell.crowded_time += cell.density > kCrowdedDensity ? seconds : 0;
    map.cells[index] = cell;
  }

  [[nodiscard]] uint32_t in_lanes(const SimParams& sim, uint32_t first) const
    requires((Set & kRareOnMaps) == 0)
  {
    return update_map_in_lanes(sim, first, seconds);
  }
};

}  // namespace throng
