// The part of a CompiledScene that says how neighbours are found: the grid, and the lists that outlast a sort.
#include "compile/compiled_scene.hpp"
#include "compile/grid_layout.hpp"
#include "compile/grid_needs.hpp"
#include "kernels/neighbours/near_list.hpp"
#include "kernels/neighbours/sort.hpp"

namespace throng {

/// Returns how far from a particle walls can matter.
float CompiledScene::compile_grid() {
  const Settings& settings = scenario.settings();
  const GridNeeds needs(settings);
  params.largest_radius = needs.fine_radius;
  float sight = 0;
  float radius = 0;
  for (CrowdRow& row : rows) {
    sight =
        std::max(sight, row.combat.is_unit ? kNearSight : (row.combat.enabled ? row.combat.near_range() : 0));
    radius = std::max(radius, row.radius.max);
    const bool is_large = row.contact.enabled && row.radius.max > needs.fine_radius;
    row.level = (uses(feature::kStanding) ? row.walk.enabled : is_large) ? 1 : 0;
  }
  const float range = std::max({2 * needs.largest_radius, needs.range, needs.floor_range});
  const float cell = std::max({2 * needs.fine_radius, needs.range, settings.world.cell_size.value_or(0)});
  if (uses(feature::kStanding)) {
    params.grid = lay_out_grid_over_floor(params.edges, cell > 0 ? cell : 1, range, planned,
                                          needs.largest_radius - needs.fine_radius);
  } else if (range > 0 || uses(feature::kCombat)) {
    // A building is often sparsely filled, and a folded grid would cost it its contact lists.
    const Vec3 extent = params.edges.high - params.edges.low;
    const auto whole = static_cast<uint64_t>(
        scenario.building() ? std::min(extent.x * extent.y / square(std::max(cell, kWalkRange)) / 4 + 1, 1e6F)
                            : 0);
    params.grid = lay_out_grid(params.edges, settings.dims(), range > 0 ? cell : 1, std::max(planned, whole),
                               needs.largest_radius - needs.fine_radius, needs.large);
    params.features |= params.grid.levels[0].size != params.grid.levels[0].span ? feature::kWrap : 0;
    if (uses(feature::kCombat)) {
      params.grid.cell_count +=
          (params.grid.cell_count - params.grid.levels[0].first_cell) / kCellsToAGrave + 1;
    }
  }
  if (uses(feature::kWalk)) {
    const Vec3 extent = params.edges.high - params.edges.low;
    const auto by_halves =
        static_cast<uint64_t>(scenario.building() ? std::min(4 * extent.x * extent.y, 1e6F) : 0);
    invariants.map_cells = std::clamp<uint64_t>(invariants.map_cells > 0 ? invariants.map_cells : 2 * planned,
                                                1U << 16U, 1U << 22U);
    params.map = lay_out_map(params.edges, std::max(invariants.map_cells, by_halves), 0.25F);
  }
  const float longest_move =
      std::min(params.speed_cap * params.substep, glm::length(params.edges.high - params.edges.low));
  const float reach = std::max({range, sight, 1.25F * radius + longest_move});
  // In coarse steps, so that a dragged slider seldom rebuilds the index.
  return kWalkRange * std::exp2(std::ceil(2 * std::log2(std::max(reach, 1e-18F) / kWalkRange)) / 2);
}

void CompiledScene::compile_cycle() {
  if (!uses(feature::kWalk)) {
    return;
  }
  const double interval = scenario.settings().world.decision_interval;
  const auto rounded = [](double ratio, double most) {
    return static_cast<uint32_t>(std::clamp(std::round(ratio), 1.0, most));
  };
  Cadence& decisions = params.decisions;
  decisions.steps = rounded(interval / params.time_step, 1e6);
  decisions.substeps =
      decisions.steps > 1 ? params.substeps : rounded(interval / params.substep, params.substeps);
  const uint32_t cycle = decisions.steps * decisions.substeps;
  decisions.seconds = static_cast<float>(cycle) * params.substep;

  // Anything but people would need the grid in each substep, or would keep straying.
  constexpr uint32_t kLongestCycle = 200;
  const bool only_people =
      (params.features & ~(feature::kPeopleOnLevels | feature::kApart)) == 0 &&
      (!uses(feature::kLevels) || params.largest_radius < Atlas::kSquare / 8) && params.grid.level_count == 1 &&
      topology->pieces.empty() &&
      std::ranges::all_of(rows, [](const CrowdRow& row) { return row.walk.enabled || row.fixed; });
  if (only_people && decisions.steps > 1 && cycle <= kLongestCycle) {
    params.lists = {.substeps = cycle, .horizon = decisions.seconds - params.substep};
  }
}

void CompiledScene::compile_skin() {
  constexpr float kRadii = 0.7F;  // a thinner skin is used up too soon, and a thicker makes the lists long
  constexpr uint64_t kMostBytes = uint64_t{1} << 32U;
  if ((params.features & ~(feature::kSolids3D | feature::kApart)) != 0 || params.grid.level_count != 1 ||
      planned * NearLists::kBytesEach > kMostBytes) {
    return;
  }
  for (const CrowdRow& row : rows) {
    if (row.contact.enabled) {
      skin = std::min(skin > 0 ? skin : kFar, kRadii * row.radius.mean);
    }
  }
}

}  // namespace throng
