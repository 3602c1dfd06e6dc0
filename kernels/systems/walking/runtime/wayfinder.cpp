#include "kernels/systems/walking/runtime/wayfinder.hpp"

#include <queue>

#include "base/progress.hpp"
#include "kernels/backend/launcher.hpp"
#include "kernels/systems/walking/passes.hpp"

namespace throng {
namespace {

using Passes = Launcher<WalkingPasses>;

/// 1/(m s) through a door. The law's curve of speed against density gives it, for ways that converge as they do
/// there. The factor makes it match the doors of both presets.
float specific_flow(const WalkParams& walk) {
  constexpr float kConvergence = 0.35F;  // 1/m
  constexpr float kDoorOverCorridor = 1.45F;
  const float jam = walk.jam_density * (1 + walk.funnel_density * kConvergence);
  const float caution = walk.caution * (1 + walk.funnel_caution * kConvergence);
  float most = 0;
  for (int step = 1; step < 20; ++step) {
    const float density = jam * static_cast<float>(step) / 20;
    most = std::max(most, density * (1 - std::exp(-caution * (1 / density - 1 / jam))));
  }
  return kDoorOverCorridor * walk.speed.mean * most;
}

/// Sets the speed and the flow to the means of all who have somewhere to go.
void set_usual_pace(const CompiledScene& scene, RouteChoice& choice) {
  double people = 1e-9;
  glm::dvec2 sums(0.0);
  for (size_t crowd = 0; crowd < scene.rows.size(); ++crowd) {
    if (const CrowdRow& row = scene.rows[crowd]; row.leg_count + row.other_goals > 0) {
      const double count = std::max<double>(scene.scenario.settings().crowds[crowd].size(), 1e-3);
      people += count;
      sums += count * glm::dvec2(row.walk.speed.mean, specific_flow(row.walk));
    }
  }
  choice.usual_speed = std::max(static_cast<float>(sums.x / people), 0.1F);
  choice.specific_flow = std::max(static_cast<float>(sums.y / people), 0.1F);
}

/// Finds each approach's way to the goal by Dijkstra's algorithm, and drops the dead ends.
void find_ways_on(std::vector<Approach>& approaches, std::vector<Onward>& onward) {
  std::vector<std::vector<Onward>> backward(approaches.size());
  std::priority_queue<std::pair<float, uint32_t>, std::vector<std::pair<float, uint32_t>>, std::greater<>> open;
  for (uint32_t index = 0; index < approaches.size(); ++index) {
    approaches[index].to_go = kFar;
    for (const Onward next :
         std::span(onward).subspan(approaches[index].first_onward, approaches[index].onward_count)) {
      backward[next.approach].push_back({index, next.length});
    }
    if (approaches[index].ends) {
      open.emplace(0, index);
    }
  }
  while (!open.empty()) {
    const auto [length, index] = open.top();
    open.pop();
    if (length < approaches[index].to_go) {
      approaches[index].to_go = length;
      for (const Onward earlier : backward[index]) {
        open.emplace(length + earlier.length, earlier.approach);
      }
    }
  }
  const auto whole = [&](Onward next) { return next.length + approaches[next.approach].to_go; };
  for (Approach& approach : approaches) {
    const std::span own = std::span(onward).subspan(approach.first_onward, approach.onward_count);
    std::ranges::stable_sort(own, {}, whole);
    approach.onward_count = static_cast<uint32_t>(std::ranges::lower_bound(own, kFar, {}, whole) - own.begin());
  }
}

}  // namespace

void weigh_queues(const StepContext& context, uint32_t round) {
  const Passes passes(context.backend);
  const RouteChoice& choice = context.params.route_choice;
  const uint32_t jobs = choice.approaches.size * kTimeBins;
  passes.run(CountTravellers{}, context.capacity);
  passes.run(TraceTravellers{}, jobs);
  passes.run(ForecastWaits{}, choice.queue_forecasts.size);
  // The last run must write the first outlook.
  for (uint32_t left = choice.onward != nullptr ? 4 : 1; left > 0; --left) {
    passes.run(ForecastDelays{(left - 1) % 2}, jobs);
  }
  passes.run(ChooseApproach{round}, context.capacity);
}

bool Wayfinder::were_made_for(const FieldLayout& layout, const SnapshotParts& parts) {
  const size_t approaches = parts.get<ApproachForecast>("approach_forecasts").size();
  const size_t queues = parts.get<QueueForecast>("queue_forecasts").size();
  return parts.get<uint64_t>("approach_hash") == std::vector{layout.approach_hash} &&
         approaches == layout.graph.approaches.size() && queues == layout.graph.queues.size();
}

void Wayfinder::upload(const CompiledScene& scene, SimParams& params) {
  const FieldLayout& layout = *scene.fields;
  lift_stops_ = static_cast<uint32_t>(scene.lifts.stops.size());
  if (layout_ != scene.fields.value) {
    layout_ = scene.fields.value;
    fields_are_stale_ = true;
    tiles_.assign(layout.tiling.tiles);
    fields_.assign(layout.fields);
    rows_.assign(layout.rows);
    nodes_.resize(nodes_.size() == layout.nodes ? layout.nodes
                                                : 0);  // so that old and new are never held at once
    nodes_.resize(layout.nodes);
    approaches_.assign(layout.graph.approaches);
    onward_.assign(layout.graph.onward);
    queues_.assign(layout.graph.queues);
    gaps_.assign(layout.graph.gaps);
    approach_index_view_ = approach_index_.upload(layout.approach_index);
  }
  if (marked_ != scene.places.value) {
    marked_ = scene.places.value;
    one_ways_view_.assign(marked_->one_ways.all.empty() ? std::vector<Walls>()
                                                        : std::vector{one_ways_.upload(marked_->one_ways)});
  }
  std::vector<uint32_t> choices = scene.routes.choices;
  std::ranges::for_each(choices, [&](uint32_t& goal) { goal = layout.first_fields[goal]; });
  params.choices = choices_.update(choices);
  params.navigation = {.origin = layout.tiling.origin,
                       .tile_size = layout.tiling.tile_size,
                       .size = layout.tiling.size,
                       .tiles = {tiles_.data(), tiles_.span().size},
                       .fields = {fields_.data(), fields_.span().size},
                       .goal_zones = goal_zones_.update(scene.routes.goal_zones),
                       .rows = rows_.data(),
                       .nodes = nodes_.data(),
                       .one_ways = one_ways_view_.data(),
                       .has_shut_doors = !layout.shut_doors.empty()};
  queue_forecasts_.resize(layout.graph.queues.size());
  params.route_choice = {.approaches = {approaches_.data(), approaches_.span().size},
                         .onward = onward_.data(),
                         .queues = queues_.data(),
                         .gaps = gaps_.data(),
                         .approach_forecasts = approach_forecasts_.fit(approaches_.size()),
                         .queue_forecasts = queue_forecasts_.span(),
                         .index = approach_index_view_};
  if (approaches_.size() > 0) {
    set_usual_pace(scene, params.route_choice);
  }
}

void Wayfinder::build_fields(const CompiledScene& scene, const SimParams& params) {
  using Batch = FieldLayout::Batch;
  if (!fields_are_stale_ || layout_->fields.empty()) {
    return;
  }
  const Passes passes(backend_);
  const Array<Ground> ground(backend_, layout_->tiling.nodes);
  Array<TwinTiles> on_device(backend_);
  const Span<const TwinTiles> twins = upload_table(on_device, layout_->tiling.twins);
  Array<Newel> turns(backend_);
  const Span<const Newel> newels = upload_table(turns, layout_->newels);
  Array<uint32_t> smoky(backend_);
  const Span<const uint32_t> shunned = upload_table(smoky, scene.shunned);
  const auto measure = [&](const MeasureGround& pass) {
    passes.run(pass, tiles_.span().size);
    passes.run(MarkGhostNodes{ground.data(), twins.data}, twins.size);
  };
  if (layout_->recipes.contains(Batch::through_shut_doors)) {
    DeviceWalls open_walls(backend_);
    Array<ShutDoor> doors(backend_);
    const Walls walls = open_walls.upload(scene.places->open_walls);
    const Span<const ShutDoor> shut = upload_table(doors, layout_->shut_doors);
    measure({ground.data(), walls, {}, shut, newels, shunned});
    build(layout_->recipes.at(Batch::through_shut_doors), ground, walls, {}, shut, twins);
  }
  DeviceWalls cuts(backend_);
  const Walls openings = cuts.upload(layout_->openings);
  measure({ground.data(), params.walls, openings, {}, newels, shunned});
  build(layout_->recipes.at(Batch::shortest), ground, params.walls, {}, {}, twins);
  if (layout_->recipes.contains(Batch::approaches)) {
    build(layout_->recipes.at(Batch::approaches), ground, params.walls, openings, {}, {});
    measure_approaches();
  }
  fields_are_stale_ = false;
}

void Wayfinder::build(const std::vector<FieldRecipe>& recipes, const Array<Ground>& ground, Walls walls,
                      Walls openings, Span<const ShutDoor> shut_doors, Span<const TwinTiles> twins) {
  const Passes passes(backend_);
  const uint32_t jobs = recipes.back().first_job + layout_->fields[recipes.back().field].tile_count();
  Array<FieldRecipe> on_device(backend_);
  Array<Segment> edges(backend_);
  const Array<uint32_t> dirty(backend_, jobs);
  const Array<uint32_t> changed_in(backend_, jobs);
  Array<uint32_t> any_changed(backend_, 1);
  const EikonalWork work{upload_table(on_device, recipes),
                         upload_table(edges, layout_->target_edges),
                         ground.data(),
                         dirty.data(),
                         changed_in.data(),
                         any_changed.data(),
                         jobs};
  passes.run(SeedFields{work, walls, openings, shut_doors}, jobs);
  uint32_t number = 0;
  do {
    constexpr int kSweepsBetweenLooks = 16;
    Progress::report("Finding the ways", 0.8);
    any_changed.clear();
    for (int sweep = 0; sweep < kSweepsBetweenLooks; ++sweep) {
      passes.run(RelaxFields{work, ++number}, Team::threads_for(jobs));
      passes.run(CopyToGhosts{work, twins, number}, Team::threads_for(work.recipes.size * twins.size));
    }
    if (!twins.empty() && any_changed.read().front() == 0) {
      passes.run(SeedLifts{work}, work.recipes.size * lift_stops_);
    }
  } while (any_changed.read().front() != 0);
}

void Wayfinder::measure_approaches() {
  constexpr float kLeastLength = 0.1F;  // m, so that no round trip is free
  std::vector<Approach> approaches = layout_->graph.approaches;
  std::vector<Onward> onward = layout_->graph.onward;
  const Array<float> at_lines(backend_, approaches.size());
  const Array<float> remainders(backend_, onward.size());
  Passes(backend_).run(MeasureApproaches{at_lines.data(), remainders.data()}, approaches_.span().size);
  const std::vector<float> at_line = at_lines.read();
  const std::vector<float> remaining = remainders.read();
  for (size_t index = 0; index < approaches.size(); ++index) {
    approaches[index].at_line = at_line[index] < kFar ? at_line[index] : 0;
    approaches[index].onward_count = at_line[index] < kFar ? approaches[index].onward_count : 0;
  }
  for (size_t index = 0; index < onward.size(); ++index) {
    onward[index].length =
        std::max(remaining[index] - approaches[onward[index].approach].at_line, kLeastLength);
  }
  find_ways_on(approaches, onward);
  approaches_.write(approaches);
  onward_.write(onward);
}

void Wayfinder::forget_forecasts() {
  approach_forecasts_.clear();
  queue_forecasts_.clear();
}

void Wayfinder::save(SnapshotParts& parts) const {
  parts.put("approach_hash", std::vector{layout_->approach_hash});
  parts.put("approach_forecasts", approach_forecasts_.read());
  parts.put("queue_forecasts", queue_forecasts_.read());
}

void Wayfinder::restore(const SnapshotParts& parts) {
  approach_forecasts_.assign(parts.get<ApproachForecast>("approach_forecasts"));
  queue_forecasts_.assign(parts.get<QueueForecast>("queue_forecasts"));
}

}  // namespace throng
