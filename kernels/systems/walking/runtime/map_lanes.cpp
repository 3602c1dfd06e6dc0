// A CPU's passes of the maps, for several particles or cells at once. They give the bits of those in maps.hpp.
#include "kernels/backend/cpu/vectors.hpp"
#include "kernels/neighbours/neighbour_lanes.hpp"
#include "kernels/systems/walking/maps.hpp"

namespace throng {

/// It serves those whom nobody touches.
THRONG_WIDE_VECTORS [[gnu::flatten]] uint32_t measure_body_forces_in_lanes(const SimParams& sim,
                                                                           uint32_t first) {
  if (first + kLanes > sim.active() || sim.grid.level_count != 1 || sim.clock->drift != 0) {
    return 0;
  }
  const ParticleLanes own = ParticleLanes::from(sim.now, first);
  const auto radii = transposed([&](uint32_t lane) { return &sim.crowds[own.crowds()[lane]].radius; });
  const NeighbourLanes near(sim, first, own.point(), own.radius(radii[0], radii[1]) + sim.largest_radius,
                            kAllLanes);
  const uint32_t served = near.served() & ~near.has(0).bits();
  for_each_lane(served, [&](uint32_t lane) { sim.loads[first + lane] = 0; });
  return served;
}

/// It serves cells of one row that no wall is near. They all go through the same people.
THRONG_WIDE_VECTORS [[gnu::flatten]] uint32_t update_map_in_lanes(const SimParams& sim, uint32_t first,
                                                                  float seconds) {
  const Map& map = sim.map;
  const auto column = static_cast<int>(first % map.size.x);
  if (sim.clock->halt != Halt::none || sim.grid.level_count != 1 ||
      column + static_cast<int>(kLanes) > map.size.x) {
    return 0;
  }
  const PlaneLanes centre{map.origin.x + (Lanes::of(column + kLaneNumbers) + 0.5F) * map.cell,
                          map.centre_of(first).y};
  const float radius = density_radius(map);
  const float reach = radius + sim.clock->drift;
  auto [density, peak_density, peak_load, crowded_time] =
      transposed([&](uint32_t lane) { return map.cells + first + lane; });
  density = 0.0F;
  const Lattice& level = sim.grid.levels[0];
  const int left = level.coordinate(centre.x.all[0] - reach, 0);
  const int right = level.coordinate(centre.x.all[kLanes - 1] + reach, 0);
  const int top = level.coordinate(centre.y.all[0] + reach, 1);
  LaneMask sees_anyone{};
  for (int row = level.coordinate(centre.y.all[0] - reach, 1); row <= top; ++row) {
    const uint32_t* const starts = sim.grid.starts + (level.first_cell + row * level.size.x);
    for (uint32_t other = starts[left]; other < starts[right + 1]; ++other) {
      if (const Position& at = sim.now.position[other]; !at.tag.has(Tag::kDead)) {
        const Lanes squared = length_squared(PlaneLanes{at.x, at.y} - centre);
        const LaneMask sees = squared < square(radius);
        sees_anyone = sees_anyone | sees;
        density += pick(sees, density_weight<2, Lanes>(squared, radius), 0.0F);
        peak_load =
            greater(peak_load, pick(sees & (squared < square(load_radius(map))), sim.loads[other], 0.0F));
      }
    }
  }
  const uint32_t walled = lanes_where(sim.walls.all.empty() ? 0 : sees_anyone.bits(), [&](uint32_t lane) {
    return NearWalls(sim.walls, in_lane(centre, lane), false).distance() < 1.001F * radius;
  });
  store_transposed({density, greater(peak_density, density), peak_load,
                    crowded_time + pick(density > kCrowdedDensity, seconds, 0.0F)},
                   kAllLanes ^ walled, map.cells + first);
  return kAllLanes ^ walled;
}

}  // namespace throng
