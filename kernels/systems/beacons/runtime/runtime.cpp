// Beacons in a run: their gain tables, and whom they reach.
#include "kernels/backend/launcher.hpp"
#include "kernels/systems/beacons/passes.hpp"
#include "runtime/interfaces.hpp"
#include "runtime/system_runtime.hpp"

namespace throng {

namespace {

using BeaconsLauncher = Launcher<BeaconsPasses>;

class BeaconsRuntime final : public SystemRuntime, public HasCoverage {
 public:
  using SystemRuntime::SystemRuntime;

  static size_t bytes_needed(const CompiledScene& scene) {
    return scene.beacons.gains.size() * kGainRows * kGainColumns * sizeof(float);
  }

  void upload(const CompiledScene& scene, uint64_t /*step*/, SimParams& params) override {
    const BeaconTables& beacons = scene.beacons;
    if (uploaded_ != beacons.gains) {
      gains_.reshape(static_cast<uint32_t>(beacons.gains.size()) * kGainRows, kGainColumns);
      for (uint32_t table = 0; table < beacons.gains.size(); ++table) {
        gains_.write(*beacons.gains[table], table * kGainRows);
      }
      uploaded_ = beacons.gains;
    }
    params.beacons = {rows_.update(beacons.rows), gains_.view()};
  }

  void schedule(const CompiledScene& scene, Schedule& schedule) override {
    if (!scene.beacons.rows.empty()) {
      schedule.each_substep(Stage::sense, receive_signals);
    }
  }

  void settle(const SceneChange& change, const StepContext& context) override {
    if (change.earlier == nullptr && !change.scene.beacons.rows.empty()) {
      receive_signals(context);
    }
  }

  [[nodiscard]] std::vector<float> coverage(const Map& layout) const override {
    const Array<float> levels(backend_, static_cast<size_t>(layout.size.x) * layout.size.y);
    BeaconsLauncher(backend_).run(MapCoverage{layout, levels.data()}, levels.span().size);
    return levels.read();
  }

 private:
  static void receive_signals(const StepContext& context) {
    BeaconsLauncher(context.backend).run(ReceiveSignals{}, context.capacity);
  }

  Table<BeaconRow> rows_{backend_};
  PitchedArray<float> gains_{backend_};
  std::vector<std::shared_ptr<const GainTable>> uploaded_;
};

}  // namespace

extern const RuntimeKind kBeaconsRuntime = kind_of<BeaconsRuntime>();

}  // namespace throng
