// The crowd table and the table of pairs, on the back end.
#include "kernels/step/stepper.hpp"
#include "runtime/runtimes.hpp"

namespace throng {

namespace {

class CrowdRuntime final : public SystemRuntime {
 public:
  using SystemRuntime::SystemRuntime;

  static size_t bytes_needed(const CompiledScene& scene) {
    return scene.rows.size() * scene.rows.size() * sizeof(PairRow);
  }

  static bool fits(const CompiledScene& scene, const HostParticles& particles, const SnapshotParts& /*parts*/) {
    const auto is_sound = [&](const Position& at) {
      return at.tag.crowd() < scene.rows.size() && std::isfinite(at.x) && std::isfinite(at.y);
    };
    return particles.columns.contains("position") && particles.columns.contains("velocity") &&
           std::ranges::all_of(particles.positions(), is_sound) && particles.are_valid();
  }

  void upload(const CompiledScene& scene, uint64_t /*step*/, SimParams& params) override {
    params.crowds = crowds_.update(scene.rows);
    params.pairs = pairs_.reshape(params.crowds.size, params.crowds.size);
    params.census = census_.fit(params.crowds.size);
  }

  void derive(const CompiledScene& scene, const StepContext& context) override {
    mix_pairs(context, overrides_.update(scene.overrides));
  }

 private:
  Table<CrowdRow> crowds_{backend_};
  PitchedArray<PairRow> pairs_{backend_};
  Table<PairOverride> overrides_{backend_};
  Array<Census> census_{backend_};
};

}  // namespace

const RuntimeKind kCrowdRuntime = kind_of<CrowdRuntime>();

}  // namespace throng
