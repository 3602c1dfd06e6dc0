#include "sim/device_tables.hpp"

#include <utility>

#include "params/progress.hpp"

namespace throng {

void DeviceTables::Index::assign(const IndexTables& tables) {
  starts.assign(tables.starts);
  items.assign(tables.items);
}

PlaneIndex DeviceTables::Index::view(const IndexTables& tables) const {
  PlaneIndex index = tables.layout;
  index.starts = starts.data();
  index.items = items.data();
  return index;
}

SimParams DeviceTables::upload(const Tables& tables) {
  SimParams params = tables.params;
  params.crowds = crowds_.update(tables.rows);
  params.pairs = pairs_.reshape(params.crowds.size, params.crowds.size);
  params.sources = sources_.update(tables.sources);
  params.sites = sites_.update(*tables.sites);
  params.legs = legs_.update(tables.routes.legs);
  params.choices = choices_.update(tables.routes.choices);

  const Places& places = *tables.places;
  if (indexed_ != tables.places.value) {
    indexed_ = tables.places.value;
    wall_index_.assign(places.obstacles.index);
    exit_wall_index_.assign(places.exit_walls.index);
    exit_index_.assign(places.exit_index);
    mark_index_.assign(places.mark_index);
  }
  params.walls = {walls_.update(places.obstacles.all), wall_index_.view(places.obstacles.index)};
  params.exit_walls = {exit_walls_.update(places.exit_walls.all),
                       exit_wall_index_.view(places.exit_walls.index)};
  std::vector<Mark> marks = places.marks;
  marks.insert(marks.end(), places.mark_images.begin(), places.mark_images.end());
  params.marks.all = marks_.update(marks);
  params.marks.index = mark_index_.view(places.mark_index);
  params.marks.exits = exit_index_.view(places.exit_index);
  params.marks.zones = zones_.update(places.zones);
  params.marks.edges = edges_.update(places.edges);

  const Tiling& tiling = *tables.tiling;
  if (tiled_ != tables.tiling.value) {
    tiled_ = tables.tiling.value;
    tiles_.assign(tiling.tiles);
    fields_are_stale_ = true;
  }
  const Span<const Goal> goals = goals_.update(tables.routes.goals);
  params.navigation = {tiling.origin,
                       tiling.tile_size,
                       tiling.size,
                       {tiles_.data(), tiles_.span().size},
                       goals,
                       goal_zones_.update(tables.routes.goal_zones),
                       fields_.reshape(goals.size, static_cast<uint32_t>(tiling.nodes))};

  params.beacons = upload_beacons(tables.beacons);
  const PatternTables& patterns = tables.patterns;
  params.patterns.all = patterns_.update(patterns.rows);
  params.patterns.zones = pattern_zones_.reshape(params.patterns.all.size, patterns.width);
  params.patterns.failures = failures_.reshape(params.patterns.all.size, patterns.width);
  pattern_zones_.write(patterns.zones);
  failures_.write(patterns.failures);

  site_flags_.resize(params.sites.size);
  census_.resize(params.crowds.size);
  tactics_.resize(params.crowds.size);
  params.site_is_free = site_flags_.data();
  params.census = census_.data();
  params.tactics = tactics_.data();
  return params;
}

Beacons DeviceTables::upload_beacons(const BeaconTables& beacons) {
  if (std::exchange(gains_held_, beacons.gains) != beacons.gains) {
    gains_.reshape(static_cast<uint32_t>(beacons.gains.size()) * kGainRows, kGainColumns);
    for (uint32_t table = 0; table < beacons.gains.size(); ++table) {
      gains_.write(*beacons.gains[table], table * kGainRows);
    }
  }
  return {beacons_.update(beacons.rows), gains_.view()};
}

bool DeviceTables::derive(const Tables& tables, const SimParams& params) {
  backend_.run(MixPairs{}, params.crowds.size * params.crowds.size);
  const Span<const PairOverride> overrides = overrides_.update(tables.overrides);
  backend_.run(OverridePairs{overrides.data}, overrides.size);
  if (fields_are_stale_ && !tables.routes.goals.empty()) {
    build_fields(tables);
  }
  return std::exchange(fields_are_stale_, false);
}

void DeviceTables::build_fields(const Tables& tables) {
  const auto tiles = static_cast<uint32_t>(tiles_.size());
  const auto jobs = static_cast<uint32_t>(tiles * tables.routes.goals.size());
  const Array<Ground> ground(backend_, tables.tiling->nodes);
  const Array<uint32_t> dirty(backend_, jobs);
  Array<uint32_t> any_changed(backend_, 1);
  const EikonalWork work{ground.data(), dirty.data(), any_changed.data()};
  backend_.run(SurveyGround{work}, tiles);
  backend_.run(SeedFields{work}, jobs);
  do {
    constexpr int kTurnsBetweenLooks = 16;
    Progress::report("Finding the ways", 0.8);
    any_changed.clear();
    for (int turn = 0; turn < kTurnsBetweenLooks; ++turn) {
      backend_.run(RelaxFields{work, turn % 2}, jobs);
    }
  } while (any_changed.read().front() != 0);
}

size_t DeviceTables::field_bytes(const Tables& tables) {
  return tables.tiling->nodes * (tables.routes.goals.size() * sizeof(Waymark) + sizeof(Ground));
}

}  // namespace throng
