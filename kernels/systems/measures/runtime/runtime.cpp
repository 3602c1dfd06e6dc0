// Measures in a run: the tallies and their log, the route patterns, and the same measures of recordings.
#include "kernels/backend/launcher.hpp"
#include "kernels/systems/measures/passes.hpp"
#include "kernels/systems/measures/runtime/evaluation.hpp"
#include "kernels/systems/measures/runtime/recorded_measures.hpp"
#include "kernels/systems/measures/runtime/tally_log.hpp"
#include "runtime/system_runtime.hpp"

namespace throng {

namespace {

using MeasuresLauncher = Launcher<MeasuresPasses>;

class MeasuresRuntime final : public SystemRuntime {
 public:
  using SystemRuntime::SystemRuntime;

  static bool fits(const CompiledScene& /*scene*/, const HostParticles& /*particles*/,
                   const SnapshotParts& parts) {
    return TallyHistory::from(parts).is_plausible();
  }

  void carry_over(const SceneChange& change, uint32_t& /*next_id*/) override {
    if (change.earlier == nullptr) {
      log_.reset({});
      tracked_.reset();
    }
  }

  void upload(const CompiledScene& scene, uint64_t step, SimParams& params) override {
    if (tracked_ != scene.places.value) {
      tallies_ = log_.track(scene.places->tallies, step);
      tracked_ = scene.places.value;
    }
    params.marks.tallies = tallies_;

    const PatternTables& patterns = scene.patterns;
    params.patterns.all = patterns_.update(patterns.rows);
    params.patterns.zones = zones_.reshape(params.patterns.all.size, patterns.width);
    params.patterns.failures = failures_.reshape(params.patterns.all.size, patterns.width);
    zones_.write(patterns.zones);
    failures_.write(patterns.failures);

    const Document& parts = scene.scenario.parts();
    const auto earlier = recordings_;
    recordings_.renew(&earlier,
                      {{parts["recordings"], parts["measures"], parts["time_step"]}, scene.scenario.floor()},
                      [&] { return measure_recordings(scene); });
  }

  void schedule(const CompiledScene& scene, Schedule& schedule) override {
    if (scene.uses(feature::kPatterns)) {
      schedule.each_substep(Stage::follow, [](const StepContext& context) {
        MeasuresLauncher(context.backend).run(FollowRoutes{}, context.capacity);
      });
    }
    if (const uint64_t steps = scene.sample_steps(); steps > 0) {
      schedule.every(steps, Stage::measure,
                     [this, steps, has_areas = scene.places->has_areas](const StepContext& context) {
                       const MeasuresLauncher passes(backend_);
                       if (has_areas) {
                         passes.run(SampleAreas{}, chunks_for(context.capacity));
                       }
                       if (int64_t* row = log_.row_for(context.step, context.step / steps)) {
                         passes.run(LogTallies{row}, tallies_.size);
                       }
                     });
    }
  }

  [[nodiscard]] uint64_t longest_batch(const CompiledScene& scene) const override {
    return scene.sample_steps() > 0 ? (TallyLog::kRows - 1) * scene.sample_steps() : UINT64_MAX;
  }

  void end_batch(uint64_t step) override { log_.collect(step); }

  void save(SnapshotParts& parts) const override { log_.history().save(parts); }

  void restore(const CompiledScene& /*scene*/, const SnapshotParts& parts) override {
    log_.reset(TallyHistory::from(parts));
    tracked_.reset();
  }

  void summarise(const RunState& run, Effort /*effort*/, Summary& summary) const override {
    summary.measures = evaluate_measures(run.scene, log_.history(), run.clock.step, run.scene.sample_steps());
    summary.recordings = *recordings_;
    for (const RecordingFigures& recording : summary.recordings) {
      if (!recording.warning.empty()) {
        summary.warnings.push_back(recording.warning);
      }
    }
  }

 private:
  TallyLog log_{backend_};
  std::shared_ptr<const Places> tracked_;
  Span<int64_t> tallies_;
  Table<PatternRow> patterns_{backend_};
  PitchedArray<uint32_t> zones_{backend_};
  PitchedArray<int> failures_{backend_};
  Cached<std::vector<RecordingFigures>, std::pair<std::vector<Document>, std::shared_ptr<const Floor>>>
      recordings_;
};

}  // namespace

extern const RuntimeKind kMeasuresRuntime = kind_of<MeasuresRuntime>();

}  // namespace throng
