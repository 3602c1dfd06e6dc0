// Combat in a run: its rounds.
#include "kernels/backend/launcher.hpp"
#include "kernels/step/stepper.hpp"
#include "kernels/systems/combat/passes.hpp"
#include "runtime/system_runtime.hpp"

namespace throng {

namespace {

using CombatLauncher = Launcher<CombatPasses>;

class CombatRuntime final : public SystemRuntime {
 public:
  using SystemRuntime::SystemRuntime;

  static size_t bytes_needed(const CompiledScene& scene) {
    return scene.uses(feature::kCombat) ? scene.planned * sizeof(int64_t) : 0;
  }

  void upload(const CompiledScene& scene, uint64_t /*step*/, SimParams& params) override {
    params.round_seconds =
        static_cast<float>(static_cast<double>(scene.steps_in(kRoundSeconds)) * params.time_step);
    params.tactics = tactics_.fit(scene.uses(feature::kCombat) ? scene.rows.size() : 0);
  }

  void reserve(uint32_t capacity, SimParams& params) override {
    params.blows = blows_.fit((params.features & feature::kCombat) != 0 ? capacity : 0);
  }

  void schedule(const CompiledScene& scene, Schedule& schedule) override {
    if (scene.uses(feature::kCombat)) {
      schedule.every(scene.steps_in(kRoundSeconds), Stage::decide,
                     [this](const StepContext& context) { fight_round(context); });
    }
  }

 private:
  void fight_round(const StepContext& context) {
    const CombatLauncher passes(backend_);
    take_census(context);
    passes.run(PlanTactics{}, context.params.crowds.size);
    passes.run_for<ChooseAttacks>(context.params.features, context.capacity);
    passes.run(ApplyDamage{}, context.capacity);
  }

  Array<int64_t> blows_{backend_};
  Array<Tactics> tactics_{backend_};
};

}  // namespace

extern const RuntimeKind kCombatRuntime = kind_of<CombatRuntime>();

}  // namespace throng
