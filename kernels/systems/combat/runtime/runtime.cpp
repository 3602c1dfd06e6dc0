// Combat in a run: its rounds.
#include "compile/grid_layout.hpp"
#include "kernels/backend/launcher.hpp"
#include "kernels/step/stepper.hpp"
#include "kernels/systems/combat/passes.hpp"
#include "runtime/system_runtime.hpp"

namespace throng {

namespace {

using CombatLauncher = Launcher<CombatPasses>;

/// The cells of the FighterMap; none if nobody looks far.
Grid lay_out_fighter_map(const CompiledScene& scene) {
  double shortest = HUGE_VAL;  // m
  for (const CrowdRow& row : scene.rows) {
    if (row.combat.enabled && row.combat.looks_far()) {
      shortest = std::min<double>(shortest, row.combat.range());
    }
  }
  if (std::isinf(shortest)) {
    return {};
  }
  // A search is quickest with a few fighters in a cell, and a few rings within its range.
  const int dims = scene.scenario.settings().dims();
  const glm::dvec3 extent(scene.params.edges.high - scene.params.edges.low);
  const double room = extent.x * extent.y * (dims == 3 ? extent.z : 1) / static_cast<double>(scene.planned + 1);
  const double cell = std::clamp(std::pow(4 * room, 1.0 / dims), shortest / 16, shortest / 3);
  return lay_out_grid(scene.params.edges, dims, cell, scene.planned / 4, 0, 0);
}

class CombatRuntime final : public SystemRuntime {
 public:
  using SystemRuntime::SystemRuntime;

  static size_t bytes_needed(const CompiledScene& scene) {
    const size_t cells = lay_out_fighter_map(scene).cell_count;
    return (scene.uses(feature::kCombat) ? scene.planned * sizeof(int64_t) : 0) +
           (cells > 0 ? cells * sizeof(FighterCell) + scene.planned * sizeof(uint32_t) : 0);
  }

  void upload(const CompiledScene& scene, uint64_t /*step*/, SimParams& params) override {
    params.round_seconds =
        static_cast<float>(static_cast<double>(scene.steps_in(kRoundSeconds)) * params.time_step);
    params.tactics = tactics_.fit(scene.uses(feature::kCombat) ? scene.rows.size() : 0);
    const Grid grid = lay_out_fighter_map(scene);
    map_.lattice = grid.levels[0];
    map_.cells = cells_.fit(grid.cell_count);
  }

  void reserve(uint32_t capacity, SimParams& params) override {
    params.blows = blows_.fit((params.features & feature::kCombat) != 0 ? capacity : 0);
    map_.links = links_.fit(cells_.size() > 0 ? capacity : 0);
  }

  void schedule(const CompiledScene& scene, Schedule& schedule) override {
    if (scene.uses(feature::kCombat)) {
      schedule.every(scene.steps_in(kRoundSeconds), Stage::decide,
                     [this, has_units = scene.army != nullptr](const StepContext& context) {
                       fight_round(context, has_units);
                     });
    }
  }

 private:
  /// Where there are units, their round follows, and lands these blows together with its own.
  void fight_round(const StepContext& context, bool has_units) {
    const CombatLauncher passes(backend_);
    take_census(context);
    passes.run(PlanTactics{}, context.params.crowds.size);
    passes.run_for<ChooseAttacks>(context.params.features, context.capacity);
    if (cells_.size() > 0) {
      cells_.clear();
      passes.run_for<MapFighters>(context.params.features, context.capacity, map_);
      passes.run_for<ChooseFarAttacks>(context.params.features, context.capacity, map_);
    }
    if (!has_units) {
      passes.run(ApplyDamage{}, context.capacity);
    }
  }

  Array<int64_t> blows_{backend_};
  Array<Tactics> tactics_{backend_};
  Array<FighterCell> cells_{backend_};
  Array<uint32_t> links_{backend_};
  FighterMap map_;
};

}  // namespace

extern const RuntimeKind kCombatRuntime = kind_of<CombatRuntime>();

}  // namespace throng
