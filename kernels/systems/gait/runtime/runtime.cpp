// Gaits, traces and trails in a run.
#include "kernels/backend/launcher.hpp"
#include "kernels/step/stepper.hpp"
#include "kernels/systems/gait/passes.hpp"
#include "runtime/interfaces.hpp"
#include "runtime/system_runtime.hpp"

namespace throng {

namespace {

using GaitLauncher = Launcher<GaitPasses>;

std::vector<FigureRow> figure_rows(const Scenario& scenario) {
  std::vector<FigureRow> rows;
  for (const Crowd& crowd : scenario.settings().crowds) {
    const std::shared_ptr<const Rig> rig = scenario.decor().rig_of(crowd);
    FigureRow& row = rows.emplace_back();
    row.kind = figure_kind(scenario.settings(), rows.size() - 1);
    row.by_profile = !crowd.figure.kind;
    row.is_rigged = rig != nullptr;
    row.size = (rig ? rig->height() : crowd.figure.height.value_or(0)) / 1.75F;
    row.strides =
        rig ? Vec3(rig->stride(Rig::kWalk), rig->stride(Rig::kRun), rig->stride(Rig::kClimb)) / row.size
            : Vec3(0.0F);
  }
  return rows;
}

/// Which particles leave trails, and how often.
struct TrailPlan {
  uint64_t period = 0;  ///< steps; 0 for no trails
  uint32_t columns = 0;
  uint32_t stride = 0;
  double seconds = 0;

  bool operator==(const TrailPlan&) const = default;

  static TrailPlan of(const CompiledScene& scene, double seconds) {
    const double steps = std::ceil(seconds / scene.params.time_step / (TrailMark::kRows - 1));
    return seconds > 0 ? TrailPlan{static_cast<uint64_t>(std::clamp(steps, 1.0, 1e15)),
                                   static_cast<uint32_t>(std::min<uint64_t>(
                                       TrailMark::kColumns, std::bit_ceil(4 * scene.planned + 1))),
                                   static_cast<uint32_t>(scene.planned / TrailMark::kColumns + 1), seconds}
                       : TrailPlan();
  }
};

class GaitRuntime final : public SystemRuntime, public KeepsGaits {
 public:
  using SystemRuntime::SystemRuntime;

  static bool fits(const CompiledScene& /*scene*/, const HostParticles& /*particles*/,
                   const SnapshotParts& parts) {
    static_cast<void>(parts.get<Trace>("traces"));  // these throw if the records are of another size
    static_cast<void>(parts.get<TrailPlan>("trail_plan"));
    static_cast<void>(parts.get<TrailMark>("trail_marks"));
    return std::ranges::all_of(parts.get<Gait>("gaits"), [](const Gait& gait) {
      const auto is_sound = [](const Footstep& foot) {
        return glm::length(foot.from) + glm::length(foot.to) < kFar;
      };
      return std::max(gait.action, gait.earlier) <= Action::fall && std::ranges::all_of(gait.feet, is_sound);
    });
  }

  void watch(Watch watch) override { watch_ = watch; }
  [[nodiscard]] Watch watching() const override { return watch_; }

  void carry_over(const SceneChange& change, uint32_t& /*next_id*/) override {
    if (change.earlier == nullptr) {
      gaits_.resize(0);
      marks_.resize(0);
    }
    if (change.earlier == nullptr || change.earlier->rows.size() > change.scene.rows.size()) {
      traces_.resize(0);
    }
  }

  void upload(const CompiledScene& scene, uint64_t /*step*/, SimParams& /*params*/) override {
    const std::vector<FigureRow> rows = watch_.gaits ? figure_rows(scene.scenario) : std::vector<FigureRow>();
    has_figures_ =
        std::ranges::any_of(rows, [](const FigureRow& row) { return row.kind >= FigureKind::person; });
    if (has_figures_) {
      upload_figures(scene, rows);
    }
    gaits_.resize(has_figures_ ? gaits_.size() : 0);
    traces_.resize(has_figures_ ? rows.size() : 0);
    if (const TrailPlan plan = TrailPlan::of(scene, watch_.trails); std::exchange(trails_, plan) != plan) {
      marks_.resize(0);
    }
    marks_.resize(size_t{TrailMark::kRows} * trails_.columns);
  }

  void schedule(const CompiledScene& scene, Schedule& schedule) override {
    if (has_figures_) {
      // On the walkers' own beat, so that it cuts no cycle short.
      const uint64_t period = scene.uses(feature::kWalk) ? scene.params.decisions.steps : scene.steps_in(0.1);
      const auto seconds = static_cast<float>(static_cast<double>(period) * scene.params.time_step);
      schedule.every(period, Stage::decide, [this, seconds](const StepContext& context) {
        // A batch issues no more ids than there is room for particles.
        if (const size_t needed = size_t{next_id_} + (context.params.sources.empty() ? 0 : context.capacity);
            gaits_.size() < needed) {
          gaits_.resize(gaits_.size() > 0 ? needed + needed / 4 : needed);
        }
        GaitLauncher(backend_).run(TakeSteps{tables(), seconds}, context.capacity);
        take_census(context);
        GaitLauncher(backend_).run(TraceCentres{traces_.data(), seconds}, traces_.span().size);
      });
    }
    if (trails_.period > 0) {
      schedule.every(trails_.period, Stage::decide, [this](const StepContext& context) {
        mark(context, marks_.data() + context.step / trails_.period % TrailMark::kRows * trails_.columns, 0,
             true);
      });
    }
  }

  void begin_batch(const Clock& clock) override { next_id_ = clock.next_id; }

  void save(SnapshotParts& parts) const override {
    if (has_figures_) {
      std::vector<Gait> gaits = gaits_.read();
      while (!gaits.empty() && gaits.back().tick == 0) {
        gaits.pop_back();
      }
      parts.put("gaits", gaits);
      parts.put("traces", traces_.read());
    }
    if (trails_.period > 0) {
      parts.put("trail_plan", std::vector{trails_});
      parts.put("trail_marks", marks_.read());
    }
  }

  void restore(const CompiledScene& /*scene*/, const SnapshotParts& parts) override {
    gaits_.assign(parts.get<Gait>("gaits"));
    traces_.assign(parts.get<Trace>("traces"));
    marks_.assign(parts.get<TrailMark>("trail_marks"));
    const std::vector<TrailPlan> plans = parts.get<TrailPlan>("trail_plan");
    trails_ = plans.empty() ? TrailPlan() : plans.front();
    // It keeps up what the snapshot holds, until it is told otherwise.
    watch_.gaits = watch_.gaits || parts.all.contains("gaits");
    watch_.trails = watch_.trails == 0 && trails_.seconds > 0 ? trails_.seconds : watch_.trails;
  }

  void publish(const StepContext& context, Sprite* sprites, const uint32_t* places, Posture* postures,
               float lag) const override {
    if (has_figures_) {
      GaitLauncher(backend_).run(PublishPostures{tables(), sprites, places, postures, lag}, context.capacity);
    }
  }

  TrailLayout publish(const StepContext& context, Array<TrailMark>& marks, float lag) const override {
    if (trails_.period == 0 || context.step == 0) {
      return {};
    }
    backend_.copy(marks.fit(marks_.size() + trails_.columns), marks_.data(), marks_.bytes());
    mark(context, marks.data() + marks_.size(), lag, false);
    const uint64_t row = (context.step - 1) / trails_.period;
    const double steps =
        static_cast<double>(context.step - row * trails_.period) - lag / context.params.time_step;
    return {trails_.columns, static_cast<uint32_t>(row % TrailMark::kRows),
            static_cast<float>(steps / static_cast<double>(trails_.period))};
  }

  [[nodiscard]] std::optional<glm::vec4> eyes_of(const StepContext& context, uint32_t id,
                                                 float lag) const override {
    Array<glm::vec4> eyes(backend_);
    eyes.assign(std::vector{glm::vec4(kFar)});
    if (has_figures_) {
      GaitLauncher(backend_).run(FindEyes{tables(), id, lag, eyes.data()}, context.capacity);
    }
    const glm::vec4 found = eyes.read().front();
    return found.w < kFar ? std::optional(found) : std::nullopt;
  }

  [[nodiscard]] std::optional<Vec3> trace_of(const StepContext& context, size_t crowd,
                                             float lag) const override {
    const Trace trace = has_figures_ ? traces_.read()[crowd] : Trace{};
    const auto since =
        static_cast<float>((static_cast<uint32_t>(context.step) + 1 - trace.tick) * context.params.time_step);
    return trace.tick != 0 ? std::optional(trace.place + (since - lag) * trace.velocity) : std::nullopt;
  }

 private:
  [[nodiscard]] FigureTables tables() const {
    return {tables_.rows, tables_.profiles, tables_.treads, gaits_.span()};
  }

  void upload_figures(const CompiledScene& scene, const std::vector<FigureRow>& rows) {
    std::vector<FigureKind> profiles;
    std::ranges::transform(scene.profile_names, std::back_inserter(profiles), [&](const std::string& name) {
      return figure_kind(scene.scenario.settings(), name);
    });
    std::vector<uint32_t> treads(scene.places->decks.all.size());
    if (const Building* building = scene.scenario.building().get()) {
      std::ranges::transform(building->decks, treads.begin(),
                             [&](const DeckPlan& deck) { return building->treads_of(deck); });
    }
    tables_ = {rows_.update(rows).data, profiles_.update(profiles).data, treads_.update(treads).data, {}};
  }

  void mark(const StepContext& context, TrailMark* row, float lag, bool is_record) const {
    for (uint32_t turn = 0; turn < 3; ++turn) {
      GaitLauncher(backend_).run_for<MarkTrails>(
          context.params.features, turn == 0 ? trails_.columns : context.capacity,
          Span<TrailMark>{row, trails_.columns}, trails_.stride, turn, lag, is_record);
    }
  }

  Watch watch_;
  bool has_figures_ = false;
  uint32_t next_id_ = 0;
  TrailPlan trails_;
  FigureTables tables_{};
  Table<FigureRow> rows_{backend_};
  Table<FigureKind> profiles_{backend_};
  Table<uint32_t> treads_{backend_};
  Array<Gait> gaits_{backend_};
  Array<Trace> traces_{backend_};
  Array<TrailMark> marks_{backend_};
};

}  // namespace

extern const RuntimeKind kGaitRuntime = kind_of<GaitRuntime>();

}  // namespace throng
