#include "compile/compiled_scene.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/problems.hpp"
#include "compile/crowd_keys.hpp"
#include "kernels/systems/fluid/smoothing_kernel.hpp"
#include "kernels/systems/long_range/compile/fields.hpp"
#include "kernels/systems/sources/compile/source_sites.hpp"
#include "kernels/systems/units/compile/army_tables.hpp"
#include "kernels/systems/walking/compile/exits.hpp"
#include "params/reflect.hpp"
#include "scenario/file_notes.hpp"

namespace throng {
namespace {

/// Whether rounding, that far from the centre, could change the slowest speed that is given by a thousandth.
bool loses_slow_motion(const CompiledScene& scene, float distance) {
  double slowest = scene.step_plan.expected_speed;
  for (const Crowd& crowd : scene.scenario.settings().crowds) {
    const double launch = glm::length(crowd.spawn.velocity.at);
    slowest = launch > 0 ? std::min(slowest, launch) : slowest;
  }
  return 0x1p-24 * distance / scene.params.substep > 1e-3 * slowest;
}

/// Whether a behaviour of the user's own moves a crowd that is driven to no stated speed.
bool has_unknown_speed(const std::vector<CrowdRow>& rows) {
  return std::ranges::any_of(
      rows, [](const CrowdRow& row) { return row.own_needs.features != 0 && row.needs().speed == 0; });
}

/// All of the services that the Places depend on.
Document queues_of(const Settings& settings) {
  Json queues;
  for (const auto& [name, service] : settings.services) {
    queues.push_back({name, dump(service.queue), service.level});
  }
  return Document(std::move(queues));
}

}  // namespace

RunInvariants RunInvariants::of(const Scenario& scenario) {
  RunInvariants invariants;
  invariants.origin = (scenario.floor()->low + scenario.floor()->high) / 2.0;
  invariants.key_shifts = key_shifts_of(scenario);
  return invariants;
}

CompiledScene::CompiledScene(Scenario from, RunInvariants inherited, const CompiledScene* earlier)
    : SceneView(std::move(from), std::move(inherited)), warnings(notes_on_files(scenario)) {
  compile_crowds();
  pairs = PairTable(scenario.settings(), rows);
  params.features |= pairs.features;
  compile_routes(earlier);
  compile_topology(earlier);
  compile_world();
  compile_places(compile_grid(), earlier);
  springs = SpringTables(*this);
  compile_sources(earlier);
  compile_others();
  agenda = AgendaLists(*this, earlier != nullptr ? &earlier->agenda : nullptr);
  std::ranges::copy(agenda.warnings, std::back_inserter(warnings));
  if (std::ranges::any_of(rows, [](const CrowdRow& row) { return row.combat.is_unit; })) {
    army = std::make_shared<const ArmyTables>(*this, earlier);
    std::ranges::copy(army->warnings, std::back_inserter(warnings));
  }
  compile_cycle();
  compile_skin();
}

uint64_t CompiledScene::sample_steps() const {
  return uses(feature::kWalk) || !places->tallies.empty() ? steps_in(kSampleSeconds) : 0;
}

void CompiledScene::compile_others() {
  constexpr uint64_t kMostInOneBlock = 1000;
  params.is_small = planned <= kMostInOneBlock;
  if (uses(feature::kFields)) {
    params.fields = compile_fields(scenario, invariants.origin, rows, planned, invariants.room_for_added);
  }
  lifts = LiftLists(scenario, *places, invariants.origin);
  beacons = BeaconTables(scenario, invariants.origin);
  patterns = PatternTables(scenario, *places, invariants.pattern_slots);
  params.patterns.slots = static_cast<uint32_t>(invariants.pattern_slots.size());
  params.features |= patterns.rows.empty() ? 0 : feature::kPatterns;
}

void CompiledScene::compile_topology(const CompiledScene* earlier) {
  const bool same_files = earlier != nullptr && &earlier->scenario.assets() == &scenario.assets() &&
                          earlier->invariants.origin == invariants.origin;
  topology.renew(same_files ? &earlier->topology : nullptr, SoftBodyTopology::inputs(scenario.settings()),
                 [&] { return SoftBodyTopology(scenario, invariants.origin); });
}

void CompiledScene::compile_crowds() {
  const Settings& settings = scenario.settings();
  invariants.had_combat |= std::ranges::any_of(
      settings.crowds, [](const Crowd& crowd) { return crowd.combat.enabled || crowd.is_unit(); });
  params.features =
      (settings.dims() == 3 ? feature::k3D : 0) | (invariants.had_combat ? feature::kCombat : 0) |
      (has_fields(settings) ? feature::kFields : 0) | (invariants.is_steered ? feature::kSteered : 0) |
      (scenario.building() || scenario.relief() ? feature::kLevels : 0) |
      (settings.anyone_stands() ? feature::kStanding : 0) | (settings.lifts.empty() ? 0 : feature::kLifts) |
      (needs_agenda(settings) ? feature::kAgenda : 0);
  planned = invariants.room_for_added;
  std::map<std::string, uint32_t> teams;
  const bool all_are_fluid =
      std::ranges::all_of(settings.crowds, [](const Crowd& crowd) { return crowd.fluid.enabled; });
  for (const Crowd& crowd : settings.crowds) {
    CrowdRow& row = rows.emplace_back();
    static_cast<Behaviours&>(row) = compile_behaviours(crowd);
    params.features |= row.needs().features;
    for (const OwnValues& values : crowd.own) {
      row.own_bits |= values.is_enabled ? scenario.bit_of(values.behaviour->name()) : 0;
    }
    const std::vector<MixPart>& mix = mixes.emplace_back(mix_of(settings, crowd));
    row.radius = span_of(mix, &MixPart::radius, crowd.radius);
    row.walk.speed = span_of(mix, &MixPart::speed, crowd.walk.speed);
    for (const MixPart& part : mix) {
      if (std::ranges::count(profile_names, part.name) == 0) {
        profile_names.push_back(part.name);
      }
    }
    row.mass = crowd.mass;
    row.charge = crowd.charge;
    row.fixed = crowd.fixed;
    row.key_shift = rows.size() <= invariants.key_shifts.size() ? invariants.key_shifts[rows.size() - 1] : 0;
    const bool is_even = crowd.spawn.schedule.empty() && !crowd.spawn.poisson && crowd.groups.empty();
    row.release_rate = is_even ? static_cast<float>(crowd.spawn.rate.value_or(0)) : kFar;
    row.team =
        teams.emplace(crowd.combat.team.empty() ? crowd.name : crowd.combat.team, teams.size()).first->second;
    if (crowd.fluid.enabled) {
      row.fluid_kernel = derive_kernel(crowd.fluid, settings.dims());
      row.fluid_kernel.all_are_fluid = all_are_fluid;
      params.largest_support = std::max(params.largest_support, row.fluid_kernel.support);
      if (crowd.fluid.surface_tension > 0 && crowd.fluid.smoothing < 2.5F) {
        warnings.push_back(fmt::format(
            "crowds.{}.fluid.smoothing: below 2.5, a liquid with surface tension sets like a jelly; take 3",
            crowd.name));
      }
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

void CompiledScene::compile_world() {
  const Settings& settings = scenario.settings();
  const World& world = settings.world;
  step_plan =
      plan_step(scenario, rows, pairs.overrides, invariants.top_speed, most_area_to_mass(settings, *topology));
  if (!settings.substeps && step_plan.substeps_needed > kMostSubsteps) {
    warnings.push_back(
        fmt::format("a stable step needs {:.3g} substeps, but takes {}: shorten time_step, or {}",
                    step_plan.substeps_needed, kMostSubsteps, fmt::join(step_plan.remedies, ", and ")));
  }
  // The plan leaves a margin of about two.
  if (settings.substeps && 2.0 * *settings.substeps < step_plan.substeps_needed) {
    warnings.push_back(
        fmt::format("substeps: {} may be too few for a stable run; without this key, Throng asks for {:.0f}",
                    *settings.substeps, step_plan.substeps_needed));
  }
  const double substep = settings.time_step / step_plan.substeps;
  params.seed = settings.seed;
  params.time_step = settings.time_step;
  params.substeps = step_plan.substeps;
  params.substep = static_cast<float>(substep);
  params.gravity = world.gravity.at;
  const double decay = world.drag * substep;
  params.drag_loss = static_cast<float>(-std::expm1(-decay));
  params.drag_kick = static_cast<float>(decay > 0 ? -std::expm1(-decay) / world.drag : substep);
  params.drag_lag = static_cast<float>(decay > 1e-6 ? 1 / decay - 1 / std::expm1(decay) : 0.5);
  params.restitution = world.restitution;
  params.wall_hold = 1 - world.slip;
  params.features |= uses(feature::kFluid) && world.slip < 1 ? feature::kWetting : 0;
  params.features |=
      std::ranges::any_of(rows, is_liquid) && std::ranges::any_of(rows, is_solid) ? feature::kBuoyancy : 0;
  invariants.top_speed = std::max(invariants.top_speed, step_plan.expected_speed);
  params.speed_cap = world.max_speed.value_or(
      std::max({4 * invariants.top_speed, step_plan.burst_speed, uses(feature::kWalk) ? 3.0F : 0.0F,
                uses(feature::kFields) || has_unknown_speed(rows) ? kNoSpeedCap : 0.0F}));

  Edges& edges = params.edges;
  edges.low = scenario.atlas()->low - invariants.origin;
  edges.high = scenario.atlas()->high - invariants.origin;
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

void CompiledScene::compile_places(float reach, const CompiledScene* earlier) {
  const Settings& settings = scenario.settings();
  const Document& parts = scenario.parts();
  const bool same_floor = earlier != nullptr && earlier->scenario.floor() == scenario.floor() &&
                          earlier->scenario.relief() == scenario.relief() &&
                          earlier->invariants.origin == invariants.origin;
  places.renew(same_floor && earlier->places->line_bits == invariants.line_bits ? &earlier->places : nullptr,
               {reach, parts["zones"], parts["doors"], parts["measures"], parts["lifts"], queues_of(settings),
                exit_zones(settings), settings.anyone_walks(), anyone_avoids_steps(settings)},
               [&] { return Places(scenario, invariants.origin, reach, invariants.line_bits); });
  invariants.line_bits = places->line_bits;
  std::ranges::copy(places->warnings, std::back_inserter(warnings));
  const bool any = !places->obstacles.all.empty() || !places->turnstiles.empty();
  params.features |= (any ? feature::kPlaces : 0) | (places->has_lines ? feature::kLines : 0);

  const bool has_ways = !ways.goals.empty();
  fields.renew(same_floor ? &earlier->fields : nullptr,
               has_ways ? std::pair(reach, ways) : std::pair(0.0F, Ways()), [&] {
                 return has_ways ? FieldLayout(scenario, invariants.origin, params.edges, *places, routes)
                                 : FieldLayout();
               });
  std::ranges::copy(fields->graph.warnings, std::back_inserter(warnings));
}

void CompiledScene::compile_sources(const CompiledScene* earlier) {
  const Settings& settings = scenario.settings();
  const Document& parts = scenario.parts();
  SitesInputs inputs;
  for (uint32_t index = 0; index < rows.size(); ++index) {
    if (const Crowd& crowd = settings.crowds[index]; crowd.spawn.over_time()) {
      sources.push_back({.crowd = index,
                         .count = crowd.spawn.rate == 0.0 ? 0 : crowd.size(),
                         .first_site = 0,
                         .site_count = 0,
                         .rate = peak_rate_of(crowd),
                         .start = crowd.spawn.start,
                         .velocity = Vec3(crowd.spawn.velocity.at) * Vec3(1, 1, crowd.walk.enabled ? 0 : 1),
                         .needs_room = crowd.contact.enabled || crowd.fluid.enabled,
                         .is_poisson = crowd.spawn.poisson,
                         .has_groups = crowd.walk.enabled && !crowd.groups.empty(),
                         .schedule = {nullptr, static_cast<uint32_t>(crowd.spawn.schedule.size())}});
      std::ranges::transform(crowd.spawn.schedule, std::back_inserter(schedules),
                             [](const Point& row) { return glm::dvec2(row.at); });
      inputs.sizes.insert(inputs.sizes.end(),
                          {rows[index].radius.max, crowd.groups.empty() ? 0.0F : 1.0F,
                           crowd.contact.enabled ? 1.0F : 0.0F, rows[index].fluid_kernel.spacing});
    }
  }
  if (!sources.empty()) {
    inputs.duration = settings.duration;
    inputs.parts = {parts["seed"], parts["time_step"], parts["meshes"], parts["colliders"]};
    // A crowd's random numbers depend on the crowds before it that start in the same place.
    for (size_t index = 0; index <= sources.back().crowd; ++index) {
      inputs.parts.insert(inputs.parts.end(),
                          {parts["crowds"].part(index)["name"], parts["crowds"].part(index)["spawn"]});
    }
  }

  const bool same_places = earlier != nullptr && earlier->places.value == places.value;
  sites.renew(same_places ? &earlier->sites : nullptr, std::move(inputs), [&] {
    const std::vector<uint32_t> keys = sources.empty() ? std::vector<uint32_t>() : first_keys_of(scenario);
    SourceSites made;
    for (const Source& source : sources) {
      const std::vector<Site> own = source_sites(*this, source.crowd, keys[source.crowd]);
      made.keys.push_back(keys[source.crowd]);
      made.all.insert(made.all.end(), own.begin(), own.end());
      std::ranges::copy(doubts_about_sites(*this, source, own), std::back_inserter(made.warnings));
    }
    return made;
  });
  for (Source& source : sources) {
    const auto own = std::ranges::equal_range(sites->all, source.crowd, {}, &Site::crowd);
    source.key = sites->keys[&source - sources.data()];
    source.first_site = static_cast<uint32_t>(own.begin() - sites->all.begin());
    source.site_count = static_cast<uint32_t>(own.size());
  }
  std::ranges::copy(sites->warnings, std::back_inserter(warnings));
}

}  // namespace throng
