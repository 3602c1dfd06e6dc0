// Walking in a run: the navigation fields, the maps, and the update of the routes.
#include <fmt/ranges.h>

#include "kernels/backend/launcher.hpp"
#include "kernels/step/stepper.hpp"
#include "kernels/systems/walking/passes.hpp"
#include "kernels/systems/walking/runtime/journeys.hpp"
#include "kernels/systems/walking/runtime/wayfinder.hpp"
#include "runtime/device_walls.hpp"
#include "runtime/interfaces.hpp"
#include "runtime/relocation.hpp"
#include "runtime/system_runtime.hpp"

namespace throng {

namespace {

using WalkingLauncher = Launcher<WalkingPasses>;

uint64_t update_steps(const CompiledScene& scene) {
  return scene.uses(feature::kWalk) ? kSamplesPerRouteUpdate * scene.sample_steps() : 0;
}

template <Features Set>
void update_maps(const StepContext& context) {
  const WalkingLauncher passes(context.backend);
  const SimParams& params = context.params;
  passes.run(MeasureBodyForces<Set>{}, context.capacity);
  const UpdateMap<Set> update_cell{params.route_update_seconds};
  const uint32_t cells = params.map.size.x * params.map.size.y;
  if constexpr (Set == feature::kAll2D) {
    passes.run(MeasureWallLoadsAnd<UpdateMap<Set>>{context.capacity, update_cell}, context.capacity + cells);
  } else {
    passes.run(MeasureWallLoads{}, context.capacity);
    passes.run(update_cell, cells);
  }
}

/// The maps, each walker's choice of way and swerve, and the check for a stall.
void update_routes(const StepContext& context, Headway headway) {
  const WalkingLauncher passes(context.backend);
  const SimParams& params = context.params;
  if ((params.features & kRareOnMaps) != 0) {
    update_maps<feature::kAll2D>(context);
  } else if ((params.features & feature::kPlaces) != 0) {
    update_maps<kWalledMap>(context);
  } else {
    update_maps<kOpenMap>(context);
  }
  if (!params.route_choice.approaches.empty()) {
    weigh_queues(context, 0);
  }
  if (params.navigation.one_ways != nullptr) {
    passes.run(ReviewWays<true>{headway}, context.capacity);
  } else {
    passes.run(ReviewWays<false>{headway}, context.capacity);
  }
  passes.run(DetectStall{headway}, 1);
}

/// Lets those who weigh queues settle on their ways, as they would if they had watched each other for a while.
void make_up_minds(const StepContext& context) {
  constexpr uint32_t kRounds = 30;
  for (uint32_t round = 1; round <= kRounds && !context.params.route_choice.approaches.empty(); ++round) {
    weigh_queues(context, round);
  }
}

bool has_same_layout(const CompiledScene& earlier, const CompiledScene& scene) {
  const Building* was = earlier.scenario.building().get();
  const Building* is = scene.scenario.building().get();
  return was == is || places_of_decks(was) == places_of_decks(is);
}

class WalkingRuntime final : public SystemRuntime, public HasMap, public SendsToGoals {
 public:
  using SystemRuntime::SystemRuntime;

  static size_t bytes_needed(const CompiledScene& scene) {
    constexpr size_t kScratch = sizeof(float) + sizeof(uint32_t) + sizeof(uint8_t);
    const glm::ivec2 map = scene.params.map.size;
    return (scene.uses(feature::kWalk) ? scene.planned * kScratch : 0) +
           (sizeof(MapCell) + sizeof(uint32_t)) * map.x * map.y + scene.fields->bytes();
  }

  static bool fits(const CompiledScene& scene, const HostParticles& particles, const SnapshotParts& parts) {
    static_cast<void>(parts.get<MapCell>("map"));  // these throw if the records are of another size
    static_cast<void>(parts.get<uint32_t>("wall_loads"));
    static_cast<void>(parts.get<uint64_t>("peak_wall_load"));
    return walkers_fit(particles, scene, Wayfinder::were_made_for(*scene.fields, parts));
  }

  void carry_over(const SceneChange& change, uint32_t& /*next_id*/) override {
    const Map& map = change.scene.params.map;
    if (change.earlier == nullptr || change.earlier->params.map.size != map.size ||
        change.earlier->params.map.origin != map.origin || !has_same_layout(*change.earlier, change.scene)) {
      map_.clear();
      wall_loads_.clear();
      peak_wall_load_.clear();
    }
  }

  void upload(const CompiledScene& scene, uint64_t /*step*/, SimParams& params) override {
    params.route_update_seconds =
        static_cast<float>(static_cast<double>(update_steps(scene)) * params.time_step);
    if (scene.uses(feature::kWalk)) {
      params.stuck_updates = static_cast<uint32_t>(
          std::ceil(scene.scenario.settings().world.stall_time / params.route_update_seconds));
    }
    if (walled_ != scene.places.value) {
      exit_walls_view_ = exit_walls_.upload(scene.places->exit_walls);
      walled_ = scene.places.value;
    }
    headway_.fit(scene.uses(feature::kWalk) ? Headway::kStuckInCrowd + scene.rows.size() : 0);
    params.exit_walls = exit_walls_view_;
    params.legs = legs_.update(scene.routes.legs);
    wayfinder_.upload(scene, params);
    params.map.cells = map_.fit(static_cast<size_t>(params.map.size.x) * params.map.size.y);
    params.wall_loads = wall_loads_.fit(map_.size());
    params.peak_wall_load = peak_wall_load_.fit(std::min<size_t>(map_.size(), 1));
  }

  void reserve(uint32_t capacity, SimParams& params) override {
    const size_t size = (params.features & feature::kWalk) != 0 ? capacity : 0;
    params.near_exit = {exit_flags_.fit(size), exit_indices_.fit(size),
                        exit_count_.fit(std::min<size_t>(size, 1))};
    params.loads = loads_.fit(size);
  }

  void schedule(const CompiledScene& scene, Schedule& schedule) override {
    if (scene.uses(feature::kWalk)) {
      schedule.every(update_steps(scene), Stage::replan, [this](const StepContext& context) {
        update_routes(context, {headway_.data(), ++updates_});
      });
    }
    if (std::ranges::any_of(scene.rows,
                            [](const CrowdRow& row) { return row.walk.enabled && row.walk.closing_up > 0; })) {
      schedule.every(update_steps(scene), Stage::replan, [](const StepContext& context) {
        WalkingLauncher(context.backend).run(LookForGaps{}, context.capacity);
      });
    }
  }

  void derive(const CompiledScene& scene, const StepContext& context) override {
    wayfinder_.build_fields(scene, context.params);
    if (std::exchange(has_foreign_choices_, false) && scene.uses(feature::kWalk)) {
      wayfinder_.forget_forecasts();
      WalkingLauncher(backend_).run(ForgetChoices{}, context.capacity);
    }
  }

  void settle(const SceneChange& change, const StepContext& context) override {
    const CompiledScene* earlier = change.earlier;
    const CompiledScene& scene = change.scene;
    const bool has_new_ways = earlier == nullptr || earlier->scenario.floor() != scene.scenario.floor() ||
                              earlier->scenario.relief() != scene.scenario.relief() ||
                              earlier->ways != scene.ways;
    std::vector<uint32_t> rerouted;
    if (earlier != nullptr && scene.uses(feature::kWalk)) {
      renumber_legs(change, context);
      rerouted = crowds_to_reroute(*earlier, scene, change.new_indices);
      for (const uint32_t crowd : rerouted) {
        WalkingLauncher(backend_).run(Reroute{crowd}, context.capacity);
      }
      restart_waits(change, context);
    }
    if (earlier == nullptr || rerouted == std::vector{kNone}) {
      wayfinder_.forget_forecasts();
      make_up_minds(context);
    }
    if (has_new_ways || !rerouted.empty() || change.adds_particles ||
        earlier->sites.inputs != scene.sites.inputs) {
      report_lost(scene, context, change.warn);
    }
  }

  void save(SnapshotParts& parts) const override {
    wayfinder_.save(parts);
    parts.put("map", map_.read());
    parts.put("wall_loads", wall_loads_.read());
    parts.put("peak_wall_load", peak_wall_load_.read());
  }

  void restore(const CompiledScene& scene, const SnapshotParts& parts) override {
    has_foreign_choices_ = !Wayfinder::were_made_for(*scene.fields, parts);
    wayfinder_.restore(parts);
    map_.assign(parts.get<MapCell>("map"));
    wall_loads_.assign(parts.get<uint32_t>("wall_loads"));
    peak_wall_load_.assign(parts.get<uint64_t>("peak_wall_load"));
  }

  void summarise(const RunState& run, Effort /*effort*/, Summary& summary) const override {
    if (peak_wall_load_.size() > 0) {
      const WallLoadPeak peak{peak_wall_load_.read().front()};
      const Edges& edges = run.scene.params.edges;
      const auto [at, level] = run.scene.spot_of(peak.at(Vec2(edges.low), Vec2(edges.high)));
      summary.wall_load = {peak.load(), at, level};
    }
    if (run.clock.halt != Halt::stalled) {
      return;
    }
    summary.jams = find_jams(run.scene, run.particles.read(run.clock.count));
    std::vector<std::string> spots;
    spots.reserve(summary.jams.size());
    for (const Jam& jam : summary.jams) {
      spots.push_back(fmt::format("{} near ({:.1f}, {:.1f}){}", jam.people, jam.at.x, jam.at.y,
                                  jam.level.empty() ? "" : " on \"" + jam.level + "\""));
    }
    summary.warnings.push_back(fmt::format("stalled: nobody has got anywhere for {:g} s; {}",
                                           run.scene.scenario.settings().world.stall_time,
                                           fmt::join(spots, ", ")));
  }

  [[nodiscard]] std::vector<MapCell> map() const override { return map_.read(); }

  [[nodiscard]] std::vector<float> wall_loads() const override {
    std::vector<float> loads(wall_loads_.size());
    std::ranges::transform(wall_loads_.read(), loads.begin(), float_of);
    return loads;
  }

  void send(const CompiledScene& scene, const StepContext& context, const Chosen& chosen, uint32_t crowd,
            uint32_t other_goal) const override {
    const uint32_t own = scene.rows[crowd].leg_count;
    WalkingLauncher(backend_).run(SendToGoal{chosen, crowd, other_goal == kNone ? own - 1 : own + other_goal},
                                  context.capacity);
  }

  void report_lost(const CompiledScene& scene, const StepContext& context, const Warn& warn) const override {
    if (scene.routes.goals.empty()) {
      return;
    }
    const WalkingLauncher passes(backend_);
    const SimParams& params = context.params;
    const Array<uint32_t> people(backend_, size_t{params.legs.size} * Choice::kMostBodies);
    const Array<uint32_t> spots(backend_, people.size());
    passes.run(NoteRemainders{}, context.capacity);
    passes.run(FindLost{people.data(), false}, context.capacity);
    passes.run(FindLost{spots.data(), true}, params.sites.size);
    const double time = static_cast<double>(context.step) * params.time_step;
    std::ranges::for_each(describe_lost(scene, people.read(), spots.read(), time), warn);
  }

 private:
  void renumber_legs(const SceneChange& change, const StepContext& context) {
    for (uint32_t old = 0; old < change.new_indices.size(); ++old) {
      const CrowdRow& before = change.earlier->rows[old];
      if (const uint32_t crowd = change.new_indices[old];
          crowd != kNone && (before.leg_count != change.scene.rows[crowd].leg_count ||
                             before.other_goals != change.scene.rows[crowd].other_goals)) {
        WalkingLauncher(backend_).run(RenumberLegs{crowd, before.leg_count}, context.capacity);
      }
    }
  }

  void restart_waits(const SceneChange& change, const StepContext& context) {
    for (uint32_t old = 0; old < change.new_indices.size(); ++old) {
      const uint32_t crowd = change.new_indices[old];
      if (crowd == kNone || change.scene.rows[crowd].leg_count == 0) {
        continue;
      }
      const std::vector<Distribution> before = waits_of(*change.earlier, old);
      const std::vector<Distribution> after = waits_of(change.scene, crowd);
      for (uint32_t wait = 0; wait < std::min(before.size(), after.size()); ++wait) {
        if (before[wait] != after[wait]) {
          WalkingLauncher(backend_).run(RestartWait{crowd, 2 * wait}, context.capacity);
        }
      }
    }
  }

  std::shared_ptr<const Places> walled_;
  Walls exit_walls_view_;
  DeviceWalls exit_walls_{backend_};
  Table<Leg> legs_{backend_};
  Wayfinder wayfinder_{backend_};
  bool has_foreign_choices_ = false;  ///< from a snapshot of another release
  Array<MapCell> map_{backend_};
  Array<uint32_t> wall_loads_{backend_};
  Array<uint64_t> peak_wall_load_{backend_};

  Array<uint8_t> exit_flags_{backend_};
  Array<uint32_t> exit_indices_{backend_};
  Array<uint32_t> exit_count_{backend_};
  Array<float> loads_{backend_};
  Array<uint32_t> headway_{backend_};
  uint32_t updates_ = 0;
};

}  // namespace

extern const RuntimeKind kWalkingRuntime = kind_of<WalkingRuntime>();

}  // namespace throng
