#include "scene/tables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "params/problems.hpp"
#include "params/reflect.hpp"
#include "scene/crowd_keys.hpp"
#include "scene/exits.hpp"
#include "scene/fields.hpp"
#include "scene/file_notes.hpp"
#include "scene/grid_layout.hpp"
#include "scene/source_sites.hpp"

namespace throng {
namespace {

FluidKernel derive_kernel(const FluidParams& fluid, int dims) {
  constexpr int kMost = 4;  // spacings in the widest support
  double sum = 0;
  double behind_wall = 0;
  for (int z = dims == 3 ? -kMost : 0; z <= (dims == 3 ? kMost : 0); ++z) {
    for (int y = -kMost; y <= kMost; ++y) {
      for (int x = -kMost; x <= kMost; ++x) {
        const float weight = kernel_shape(glm::length(Vec3(x, y, z)) / fluid.smoothing);
        sum += weight;
        behind_wall += x < 0 ? weight : 0;
      }
    }
  }
  FluidKernel kernel;
  kernel.spacing = std::pow(fluid.rest_density, -1.0F / static_cast<float>(dims));
  kernel.support = fluid.smoothing * kernel.spacing;
  kernel.peak = static_cast<float>(fluid.rest_density / sum);
  // A lattice that starts half a spacing from a wall is then at rest density right up to it.
  kernel.wall_share =
      static_cast<float>(behind_wall / sum) / cube(1 - 0.5F * kernel.spacing / wall_reach(kernel));
  return kernel;
}

/// Whether rounding, that far from the centre, could change the slowest speed that is given by a thousandth.
bool loses_slow_motion(const Tables& tables, float distance) {
  double slowest = tables.pace.expected_speed;
  for (const Crowd& crowd : tables.scenario.settings().crowds) {
    const double launch = glm::length(crowd.spawn.velocity.at);
    slowest = launch > 0 ? std::min(slowest, launch) : slowest;
  }
  return 0x1p-24 * distance / tables.params.substep > 1e-3 * slowest;
}

std::string part_of(const Json& document, const char* key) {
  return document.contains(key) ? document[key].dump() : "";
}

std::string hindrances_of(const Scenario& scenario) {
  std::string all;
  for (const auto& [name, door] : scenario.settings().doors) {
    all += dump(door.line).dump() + (door.open ? "open" : "closed");
  }
  for (const auto& [name, zone] : scenario.settings().zones) {
    all += zone.stairs || zone.speed_factor != 1 ? dump(zone).dump() : "";
  }
  return all;
}

}  // namespace

Heritage Heritage::of(const Scenario& scenario) {
  Heritage heritage;
  heritage.origin = (scenario.floor()->low + scenario.floor()->high) / 2.0;
  heritage.key_shifts = key_shifts_of(scenario);
  return heritage;
}

Tables::Tables(Scenario from, Heritage inherited, const Tables* earlier)
    : scenario(std::move(from)), heritage(std::move(inherited)), warnings(notes_on_files(scenario)) {
  compile_crowds();
  compile_pairs();
  routes = Routes(scenario.settings(), rows);
  compile_world();
  compile_places(compile_grid(), earlier);
  compile_bodies(earlier);
  compile_sources(earlier);
  compile_others(earlier);
}

void Tables::compile_others(const Tables* earlier) {
  constexpr uint64_t kMostInOneBlock = 1000;
  params.is_small = planned <= kMostInOneBlock;
  if (uses(feature::kFields)) {
    params.fields = compile_fields(scenario, heritage.origin, rows, planned);
  }
  beacons = BeaconTables(scenario, heritage.origin, earlier != nullptr ? &earlier->beacons : nullptr);
  patterns = PatternTables(scenario, *places, heritage.pattern_slots);
  params.patterns.slots = static_cast<uint32_t>(heritage.pattern_slots.size());
  params.features |= patterns.rows.empty() ? 0 : feature::kPatterns;
}

void Tables::compile_bodies(const Tables* earlier) {
  const bool same_files = earlier != nullptr && &earlier->scenario.assets() == &scenario.assets() &&
                          earlier->heritage.origin == heritage.origin;
  weave.renew(same_files ? &earlier->weave : nullptr, Weave::inputs(scenario.settings()),
              [&] { return Weave(scenario, heritage.origin); });
  springs = SpringTables(*this);
}

Vec3 Tables::local(const Point& point) const {
  const Vec3 at(scenario.floor()->locate(point) - heritage.origin);
  return {at.x, at.y, uses(feature::k3D) ? at.z : 0};
}

void Tables::compile_crowds() {
  const Settings& settings = scenario.settings();
  heritage.had_combat |=
      std::ranges::any_of(settings.crowds, [](const Crowd& crowd) { return crowd.combat.enabled; });
  params.features = (settings.dims() == 3 ? feature::k3D : 0) | (heritage.had_combat ? feature::kCombat : 0) |
                    (has_fields(settings) ? feature::kFields : 0);
  std::map<std::string, uint32_t> teams;
  for (const Crowd& crowd : settings.crowds) {
    CrowdRow& row = rows.emplace_back();
    static_cast<Behaviours&>(row) = compile_behaviours(crowd);
    params.features |= row.needs().features;
    row.radius = crowd.radius;
    row.mass = crowd.mass;
    row.charge = crowd.charge;
    row.fixed = crowd.fixed;
    row.key_shift = rows.size() <= heritage.key_shifts.size() ? heritage.key_shifts[rows.size() - 1] : 0;
    row.release_rate = static_cast<float>(crowd.spawn.rate.value_or(0));
    row.team =
        teams.emplace(crowd.combat.team.empty() ? crowd.name : crowd.combat.team, teams.size()).first->second;
    if (crowd.fluid.enabled) {
      row.fluid_kernel = derive_kernel(crowd.fluid, settings.dims());
      params.largest_support = std::max(params.largest_support, row.fluid_kernel.support);
    }
    const glm::dvec3 extent = scenario.floor()->high - scenario.floor()->low;
    if (2 * crowd.radius.min > std::max({extent.x, extent.y, extent.z})) {
      warnings.push_back(
          fmt::format("crowds.{}.radius: {} m is too large for the world, whose edges hold it at the centre",
                      crowd.name, crowd.radius.min));
    }
    // What a source releases may leave again, so its count can be far more than is ever there.
    constexpr double kStay = 600;  // s
    planned += crowd.spawn.rate
                   ? static_cast<uint64_t>(std::min<double>(crowd.size(), *crowd.spawn.rate * kStay))
                   : crowd.size();
  }
}

void Tables::compile_pairs() {
  const Settings& settings = scenario.settings();
  std::map<std::pair<uint32_t, uint32_t>, PairRow> pairs;
  for (const Pair& pair : settings.pairs) {
    const auto [a, b] =
        std::minmax({settings.crowd_index(pair.between[0]), settings.crowd_index(pair.between[1])});
    PairRow& row = pairs.try_emplace({a, b}, mix_crowds(rows[a], rows[b])).first->second;
    row.viscosity = pair.viscosity.value_or(row.viscosity);
    if (rows[a].contact.enabled && rows[b].contact.enabled) {
      row.spring = pair.spring.value_or(row.spring);
      row.damping = pair.damping.value_or(row.damping);
      row.shear = pair.shear.value_or(row.shear);
      row.attraction = pair.attraction.value_or(row.attraction);
      row.friction = pair.friction.value_or(row.friction);
      row.grip = row.spring * harmonic_mean(rows[a].contact.grip, rows[b].contact.grip);
      params.features |= row.friction > 0 ? feature::kFriction | (row.grip > 0 ? feature::kGrip : 0) : 0;
    }
  }
  for (const auto& [crowds, row] : pairs) {
    overrides.push_back({crowds.first, crowds.second, row});
  }
}

void Tables::compile_world() {
  const Settings& settings = scenario.settings();
  const World& world = settings.world;
  pace = work_out_pace(scenario, rows, overrides, heritage.top_speed);
  if (!settings.substeps && pace.substeps_needed > kMostSubsteps) {
    warnings.push_back(
        fmt::format("a stable step needs {:.3g} substeps, but takes {}: shorten time_step, or {}",
                    pace.substeps_needed, kMostSubsteps, fmt::join(pace.remedies, ", and ")));
  }
  const double substep = settings.time_step / pace.substeps;
  params.seed = settings.seed;
  params.time_step = settings.time_step;
  params.substeps = pace.substeps;
  params.substep = static_cast<float>(substep);
  params.gravity = world.gravity.at;
  const double decay = world.drag * substep;
  params.drag_loss = static_cast<float>(-std::expm1(-decay));
  params.drag_kick = static_cast<float>(decay > 0 ? -std::expm1(-decay) / world.drag : substep);
  params.drag_lag = static_cast<float>(decay > 1e-6 ? 1 / decay - 1 / std::expm1(decay) : 0.5);
  params.restitution = world.restitution;
  heritage.top_speed = std::max(heritage.top_speed, pace.expected_speed);
  params.speed_cap = world.max_speed.value_or(
      std::max({4 * heritage.top_speed, pace.burst_speed, uses(feature::kWalk) ? 3.0F : 0.0F,
                uses(feature::kFields) ? kNoSpeedCap : 0.0F}));

  Edges& edges = params.edges;
  edges.low = scenario.floor()->low - heritage.origin;
  edges.high = scenario.floor()->high - heritage.origin;
  for (int axis = 0; axis < settings.dims(); ++axis) {
    if (!(edges.low[axis] < edges.high[axis])) {
      throw InputError(scenario.file().string(), "world", fmt::format("has no extent along {}", "xyz"[axis]));
    }
    edges.is_wall[axis] = world.edge(axis) == Edge::wall;
    if (world.edge(axis) == Edge::periodic) {
      edges.period[axis] = edges.high[axis] - edges.low[axis];
      edges.inverse_period[axis] = 1 / edges.period[axis];
      params.features |= feature::kWrap;
    }
  }
  params.edges_repel = !scenario.floor()->enclosed;
  const Vec3 farthest = glm::max(-edges.low, edges.high);
  if (uses(feature::k3D) && !uses(feature::kFields) &&
      loses_slow_motion(*this, std::max({farthest.x, farthest.y, farthest.z}))) {
    params.features |= feature::kDither;
  }
  params.census_unit = std::max({farthest.x, farthest.y, farthest.z}) * 0x1p-30F;
}

/// Returns how far from a particle walls can matter.
float Tables::compile_grid() {
  const Settings& settings = scenario.settings();
  float sight = 0;
  float far_range = params.largest_support;
  float radius = 0;
  float largest_touching = 0;
  std::vector<std::pair<float, uint64_t>> touching;
  for (size_t crowd = 0; crowd < rows.size(); ++crowd) {
    const CrowdRow& row = rows[crowd];
    sight = std::max(sight, row.combat.enabled ? std::max(row.combat.sight, row.combat.fight_radius) : 0);
    far_range = std::max(far_range, row.needs().range);
    radius = std::max(radius, row.radius.max);
    if (row.contact.enabled) {
      largest_touching = std::max(largest_touching, row.radius.max);
      touching.emplace_back(row.radius.max, settings.crowds[crowd].size());
    }
  }
  const float least_cell = std::max(far_range, settings.world.cell_size.value_or(0));
  params.largest_radius = fine_radius(touching, least_cell);
  uint64_t large = 0;
  for (size_t crowd = 0; crowd < rows.size(); ++crowd) {
    rows[crowd].level = rows[crowd].contact.enabled && rows[crowd].radius.max > params.largest_radius ? 1 : 0;
    large += uint64_t{rows[crowd].level} * settings.crowds[crowd].size();
  }
  const float range = std::max(2 * largest_touching, far_range);
  if (range > 0 || uses(feature::kCombat)) {
    params.grid = lay_out_grid(params.edges, settings.dims(),
                               range > 0 ? std::max(2 * params.largest_radius, least_cell) : 1, planned,
                               largest_touching - params.largest_radius, large);
    params.features |= params.grid.levels[0].size != params.grid.levels[0].span ? feature::kWrap : 0;
  }
  if (uses(feature::kWalk)) {
    heritage.map_cells =
        std::clamp<uint64_t>(heritage.map_cells > 0 ? heritage.map_cells : 2 * planned, 1U << 16U, 1U << 22U);
    params.map = lay_out_map(params.edges, heritage.map_cells, 0.25F);
  }
  const float longest_move =
      std::min(params.speed_cap * params.substep, glm::length(params.edges.high - params.edges.low));
  const float reach = std::max({range, sight, 1.25F * radius + longest_move});
  // In coarse steps, so that a dragged slider seldom rebuilds the index.
  return kWalkRange * std::exp2(std::ceil(2 * std::log2(std::max(reach, 1e-18F) / kWalkRange)) / 2);
}

void Tables::compile_places(float reach, const Tables* earlier) {
  const Json& document = scenario.document();
  const bool same_floor = earlier != nullptr && earlier->scenario.floor() == scenario.floor() &&
                          earlier->heritage.origin == heritage.origin;
  places.renew(same_floor ? &earlier->places : nullptr,
               fmt::format("{} {}{}{}{}{}{}", reach, part_of(document, "zones"), part_of(document, "doors"),
                           part_of(document, "measures"), Json(heritage.line_bits).dump(),
                           exit_zones(scenario.settings()), anyone_walks(scenario.settings())),
               [&] { return Places(scenario, heritage.origin, reach, heritage.line_bits); });
  heritage.line_bits = places->line_bits;
  std::ranges::copy(places->warnings, std::back_inserter(warnings));
  const bool any = !places->obstacles.all.empty() || !places->turnstiles.empty();
  params.features |= (any ? feature::kPlaces : 0) | (places->has_lines ? feature::kLines : 0);

  ground = hash_of(hindrances_of(scenario));
  const std::vector<uint64_t>& goals = routes.goal_hashes;
  tiling.renew(same_floor ? &earlier->tiling : nullptr,
               goals.empty() ? "" : fmt::format("{} {} {}", reach, ground, fmt::join(goals, ",")), [&] {
                 return goals.empty() ? Tiling()
                                      : Tiling(*places, Vec2(params.edges.low), Vec2(params.edges.high));
               });
}

void Tables::compile_sources(const Tables* earlier) {
  const Settings& settings = scenario.settings();
  std::string inputs =
      fmt::format("{} {} {}{};", settings.seed, settings.time_step, part_of(scenario.document(), "meshes"),
                  part_of(scenario.document(), "colliders"));
  for (uint32_t index = 0; index < rows.size(); ++index) {
    if (const Crowd& crowd = settings.crowds[index]; crowd.spawn.over_time()) {
      sources.push_back({index, crowd.spawn.rate == 0.0 ? 0 : crowd.size(), 0, 0, crowd.spawn.rate.value_or(0),
                         crowd.spawn.start, Vec3(crowd.spawn.velocity.at),
                         crowd.contact.enabled || crowd.fluid.enabled});
      inputs +=
          fmt::format("{} {} {} {} {};", index, crowd.radius.max, crowd.contact.enabled,
                      rows[index].fluid_kernel.spacing, scenario.document()["crowds"][index]["spawn"].dump());
    }
  }
  const bool same_places = earlier != nullptr && earlier->places.value == places.value;
  sites.renew(same_places ? &earlier->sites : nullptr, inputs, [&] {
    const std::vector<uint32_t> keys = sources.empty() ? std::vector<uint32_t>() : first_keys_of(scenario);
    std::vector<Site> all;
    for (const Source& source : sources) {
      std::ranges::copy(source_sites(*this, source.crowd, keys[source.crowd]), std::back_inserter(all));
    }
    return all;
  });
  for (Source& source : sources) {
    const auto first = std::ranges::lower_bound(*sites, source.crowd, {}, &Site::crowd);
    const std::span<const Site> own(first, std::ranges::upper_bound(*sites, source.crowd, {}, &Site::crowd));
    source.first_site = static_cast<uint32_t>(first - sites->begin());
    source.site_count = static_cast<uint32_t>(own.size());
    std::ranges::copy(doubts_about_sites(*this, source, own), std::back_inserter(warnings));
  }
}

}  // namespace throng
