// Sources in a run: their sites, and the room that their particles will need.
#include "kernels/backend/launcher.hpp"
#include "kernels/systems/sources/passes.hpp"
#include "runtime/device_walls.hpp"
#include "runtime/system_runtime.hpp"

namespace throng {

namespace {

using SourcesLauncher = Launcher<SourcesPasses>;

class SourcesRuntime final : public SystemRuntime {
 public:
  using SystemRuntime::SystemRuntime;

  void upload(const CompiledScene& scene, uint64_t /*step*/, SimParams& params) override {
    if (uploaded_ != scene.sites.value) {
      sites_view_ = upload_table(sites_, scene.sites->all);
      uploaded_ = scene.sites.value;
    }
    std::vector<Source> sources = scene.sources;
    const glm::dvec2* rows = schedules_.update(scene.schedules).data;
    for (Source& source : sources) {
      source.schedule.data = std::exchange(rows, rows + source.schedule.size);
    }
    params.sources = sources_.update(sources);
    params.sites = sites_view_;
    params.site_is_free = site_is_free_.fit(sites_view_.size);
  }

  void schedule(const CompiledScene& scene, Schedule& schedule) override {
    if (!scene.sources.empty()) {
      schedule.each_substep(Stage::release, [](const StepContext& context) {
        const SourcesLauncher passes(context.backend);
        passes.run_for<FindFreeSites>(context.params.features, context.params.sites.size);
        passes.run(ReleaseParticles{context.near.state}, 1);
      });
    }
  }

  [[nodiscard]] double most_added(const RunState& run, uint64_t steps) const override {
    if (run.scene.sources.empty()) {
      return 0;
    }
    const SimParams& params = run.context.params;
    std::vector<Ledger> ledgers(params.crowds.size);
    backend_.download(ledgers.data(), params.ledgers, std::span(ledgers).size_bytes());
    const double seconds = static_cast<double>(steps) * params.time_step + release_seconds(params);
    double most = 0;
    for (const Source& source : run.scene.sources) {
      const Ledger& ledger = ledgers[source.crowd];
      const double due = std::min(
          source.is_even() ? ledger.owed + 1.001 * source.rate * (seconds + params.time_step) + 2 : HUGE_VAL,
          static_cast<double>(steps) * params.substeps * most_at_once(source, release_seconds(params)));
      most += std::min<double>(source.count - std::min(source.count, ledger.spawned),
                               source.rate > 0 ? due : source.count);
    }
    return most;
  }

 private:
  std::shared_ptr<const SourceSites> uploaded_;
  Span<const Site> sites_view_;
  Table<Source> sources_{backend_};
  Table<glm::dvec2> schedules_{backend_};
  Array<Site> sites_{backend_};
  Array<uint8_t> site_is_free_{backend_};
};

}  // namespace

extern const RuntimeKind kSourcesRuntime = kind_of<SourcesRuntime>();

}  // namespace throng
