// Walking in a run: the navigation fields, the maps, and the update of the routes.
#include <fmt/ranges.h>

#include "base/progress.hpp"
#include "kernels/backend/launcher.hpp"
#include "kernels/step/stepper.hpp"
#include "kernels/systems/walking/passes.hpp"
#include "kernels/systems/walking/runtime/journeys.hpp"
#include "runtime/device_walls.hpp"
#include "runtime/interfaces.hpp"
#include "runtime/system_runtime.hpp"

namespace throng {

namespace {

using WalkingLauncher = Launcher<WalkingPasses>;

uint64_t update_steps(const CompiledScene& scene) {
  return scene.uses(feature::kWalk) ? kSamplesPerRouteUpdate * scene.sample_steps() : 0;
}

/// The maps, each walker's choice of exit and swerve, and the check for a stall.
void update_routes(const StepContext& context) {
  const WalkingLauncher passes(context.backend);
  const SimParams& params = context.params;
  const float seconds = params.route_update_seconds;
  passes.run(MeasureBodyForces{}, context.capacity);
  passes.run(UpdateMap{seconds}, params.map.size.x * params.map.size.y);
  if (!params.exit_loads.empty()) {
    passes.run(CountExitLoads{}, context.capacity);
    passes.run(SumExitLoads{seconds}, params.exit_loads.size);
    passes.run(ChooseExit{seconds}, context.capacity);
  }
  passes.run(LookAhead{}, context.capacity);
  passes.run(TrackProgress{true}, context.capacity);
  take_census(context);
  passes.run(DetectStall{}, 1);
}

class WalkingRuntime final : public SystemRuntime, public HasMap {
 public:
  using SystemRuntime::SystemRuntime;

  static size_t bytes_needed(const CompiledScene& scene) {
    constexpr size_t kScratch = sizeof(float) + sizeof(uint32_t) + sizeof(uint8_t);
    const glm::ivec2 map = scene.params.map.size;
    return (scene.uses(feature::kWalk) ? scene.planned * kScratch : 0) + sizeof(MapCell) * map.x * map.y +
           field_bytes(*scene.tiling, scene.routes);
  }

  static bool fits(const CompiledScene& scene, const HostParticles& particles, const SnapshotParts& parts) {
    static_cast<void>(parts.get<ExitLoad>("queues"));  // these throw if the records are of another size
    static_cast<void>(parts.get<MapCell>("map"));
    return walkers_fit(particles, scene);
  }

  void carry_over(const SceneChange& change, uint32_t& /*next_id*/) override {
    const Map& map = change.scene.params.map;
    if (change.earlier == nullptr || change.earlier->params.map.size != map.size ||
        change.earlier->params.map.origin != map.origin) {
      map_.clear();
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
    params.exit_walls = exit_walls_view_;
    params.legs = legs_.update(scene.routes.legs);
    params.choices = choices_.update(scene.routes.choices);
    params.navigation = upload_navigation(scene);
    exit_loads_.resize(scene.routes.weighs_queues ? scene.routes.goals.size() : 0);
    params.exit_loads = exit_loads_.span();
    params.map.cells = map_.fit(static_cast<size_t>(params.map.size.x) * params.map.size.y);
  }

  void reserve(uint32_t capacity, SimParams& params) override {
    const size_t size = (params.features & feature::kWalk) != 0 ? capacity : 0;
    params.near_exit = {exit_flags_.fit(size), exit_indices_.fit(size),
                        exit_count_.fit(std::min<size_t>(size, 1))};
    params.loads = loads_.fit(size);
  }

  void schedule(const CompiledScene& scene, Schedule& schedule) override {
    if (scene.uses(feature::kWalk)) {
      schedule.every(update_steps(scene), Stage::replan, update_routes);
    }
  }

  void derive(const CompiledScene& scene, const StepContext& /*context*/) override {
    if (fields_are_stale_ && !scene.routes.goals.empty()) {
      build_fields(scene);
    }
    fields_are_stale_ = false;
  }

  void settle(const SceneChange& change, const StepContext& context) override {
    const CompiledScene* earlier = change.earlier;
    const CompiledScene& scene = change.scene;
    const bool has_new_ways = earlier == nullptr || earlier->scenario.floor() != scene.scenario.floor() ||
                              earlier->ways != scene.ways;
    if (has_new_ways) {
      exit_loads_.clear();
    }
    std::vector<uint32_t> rerouted;
    if (earlier != nullptr && scene.uses(feature::kWalk)) {
      rerouted = crowds_to_reroute(*earlier, scene, change.new_indices);
      for (const uint32_t crowd : rerouted) {
        WalkingLauncher(backend_).run(Reroute{crowd}, context.capacity);
      }
      restart_waits(change, context);
    }
    if (!scene.routes.goals.empty() && (has_new_ways || !rerouted.empty() || change.adds_particles ||
                                        earlier->sites.inputs != scene.sites.inputs)) {
      report_lost(change, context);
    }
  }

  void save(SnapshotParts& parts) const override {
    parts.put("queues", exit_loads_.read());
    parts.put("map", map_.read());
  }

  void restore(const CompiledScene& /*scene*/, const SnapshotParts& parts) override {
    exit_loads_.assign(parts.get<ExitLoad>("queues"));
    map_.assign(parts.get<MapCell>("map"));
  }

  void summarise(const RunState& run, Effort /*effort*/, Summary& summary) const override {
    if (run.clock.halt != Halt::stalled) {
      return;
    }
    summary.jams = find_jams(run.scene, run.particles.read(run.clock.count));
    std::vector<std::string> spots;
    spots.reserve(summary.jams.size());
    for (const Jam& jam : summary.jams) {
      spots.push_back(fmt::format("{} near ({:.1f}, {:.1f})", jam.people, jam.at.x, jam.at.y));
    }
    summary.warnings.push_back(fmt::format("stalled: nobody has got anywhere for {:g} s; {}",
                                           run.scene.scenario.settings().world.stall_time,
                                           fmt::join(spots, ", ")));
  }

  [[nodiscard]] std::vector<MapCell> map() const override { return map_.read(); }

 private:
  Navigation upload_navigation(const CompiledScene& scene) {
    const Tiling& tiling = *scene.tiling;
    if (tiled_ != scene.tiling.value) {
      tiles_.assign(tiling.tiles);
      tiled_ = scene.tiling.value;
      fields_are_stale_ = true;
    }
    const Span<const Goal> goals = goals_.update(scene.routes.goals);
    return {.origin = tiling.origin,
            .tile_size = tiling.tile_size,
            .size = tiling.size,
            .tiles = {tiles_.data(), tiles_.span().size},
            .goals = goals,
            .goal_zones = goal_zones_.update(scene.routes.goal_zones),
            .fields = fields_.reshape(goals.size, static_cast<uint32_t>(tiling.nodes))};
  }

  void build_fields(const CompiledScene& scene) {
    const WalkingLauncher passes(backend_);
    const auto tiles = static_cast<uint32_t>(tiles_.size());
    const auto jobs = static_cast<uint32_t>(tiles * scene.routes.goals.size());
    const Array<Ground> ground(backend_, scene.tiling->nodes);
    const Array<uint32_t> dirty(backend_, jobs);
    Array<uint32_t> any_changed(backend_, 1);
    const EikonalWork work{ground.data(), dirty.data(), any_changed.data()};
    passes.run(MeasureGround{work}, tiles);
    passes.run(SeedFields{work}, jobs);
    do {
      constexpr int kSweepsBetweenLooks = 16;
      Progress::report("Finding the ways", 0.8);
      any_changed.clear();
      for (int sweep = 0; sweep < kSweepsBetweenLooks; ++sweep) {
        passes.run(RelaxFields{work, sweep % 2}, jobs);
      }
    } while (any_changed.read().front() != 0);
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

  void report_lost(const SceneChange& change, const StepContext& context) {
    const WalkingLauncher passes(backend_);
    const SimParams& params = context.params;
    const Array<uint32_t> people(backend_, params.legs.size);
    const Array<uint32_t> spots(backend_, params.legs.size);
    passes.run(TrackProgress{false}, context.capacity);
    passes.run(FindLost{people.data(), false}, context.capacity);
    passes.run(FindLost{spots.data(), true}, params.sites.size);
    const double time = static_cast<double>(context.step) * params.time_step;
    std::ranges::for_each(describe_lost(change.scene, people.read(), spots.read(), time), change.warn);
  }

  std::shared_ptr<const Places> walled_;
  std::shared_ptr<const Tiling> tiled_;
  bool fields_are_stale_ = false;
  Walls exit_walls_view_;
  DeviceWalls exit_walls_{backend_};
  Table<Leg> legs_{backend_};
  Table<uint32_t> choices_{backend_};
  Table<Goal> goals_{backend_};
  Table<uint32_t> goal_zones_{backend_};
  Array<Tile> tiles_{backend_};
  PitchedArray<FieldNode> fields_{backend_};

  Array<ExitLoad> exit_loads_{backend_};
  Array<MapCell> map_{backend_};

  Array<uint8_t> exit_flags_{backend_};
  Array<uint32_t> exit_indices_{backend_};
  Array<uint32_t> exit_count_{backend_};
  Array<float> loads_{backend_};
};

}  // namespace

extern const RuntimeKind kWalkingRuntime = kind_of<WalkingRuntime>();

}  // namespace throng
