// The crowd table and the table of pairs, on the back end.
#include "kernels/step/stepper.hpp"
#include "runtime/runtimes.hpp"

namespace throng {

namespace {

class CrowdRuntime final : public SystemRuntime {
 public:
  using SystemRuntime::SystemRuntime;

  static size_t bytes_needed(const CompiledScene& scene) {
    return scene.pairs.row_crowds.size() * scene.rows.size() * sizeof(PairRow);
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
    params.pairs = pairs_.reshape(static_cast<uint32_t>(scene.pairs.row_crowds.size()), params.crowds.size);
    params.census = census_.fit(params.crowds.size);
  }

  void derive(const CompiledScene& scene, const StepContext& context) override {
    std::vector<std::pair<uint32_t, Material>> materials;
    materials.reserve(scene.rows.size());
    for (const CrowdRow& row : scene.rows) {
      materials.emplace_back(row.pair_row, material_of(row));
    }
    if (materials != mixed_ || scene.pairs.overrides != overridden_) {
      mix_pairs(context, row_crowds_.update(scene.pairs.row_crowds), overrides_.update(scene.pairs.overrides));
      mixed_ = std::move(materials);
      overridden_ = scene.pairs.overrides;
    }
  }

 private:
  Table<CrowdRow> crowds_{backend_};
  PitchedArray<PairRow> pairs_{backend_};
  Table<uint32_t> row_crowds_{backend_};
  Table<PairOverride> overrides_{backend_};
  Array<Census> census_{backend_};
  // What `pairs_` was last filled from.
  std::vector<std::pair<uint32_t, Material>> mixed_;
  std::vector<PairOverride> overridden_;
};

}  // namespace

const RuntimeKind kCrowdRuntime = kind_of<CrowdRuntime>();

}  // namespace throng
