// The logbook in a run: whether it is kept, its arrays, and its samples.
#include <fmt/format.h>

#include "kernels/backend/launcher.hpp"
#include "kernels/systems/logbook/passes.hpp"
#include "kernels/systems/logbook/runtime/readings.hpp"
#include "runtime/interfaces.hpp"
#include "runtime/relocation.hpp"
#include "runtime/system_runtime.hpp"

namespace throng {

namespace {

using LogbookLauncher = Launcher<LogbookPasses>;

/// As fine as the map of density, down to half a metre.
Map layout_of(const CompiledScene& scene) {
  constexpr float kFinest = 0.5F;  // m
  Map layout = scene.params.map;
  if (layout.cell > 0 && layout.cell < kFinest) {
    layout.cell = kFinest;
    layout.size = glm::ivec2(glm::ceil(Vec2(scene.params.edges.high - scene.params.edges.low) / kFinest));
  }
  return layout;
}

uint32_t blocks_of(const Map& layout) {
  const glm::ivec2 blocks = (layout.size + DensityCourse::kSide - 1) / DensityCourse::kSide;
  return blocks.x * blocks.y;
}

bool asks_for_log(const CompiledScene& scene) {
  return scene.uses(feature::kAgenda) || !scene.scenario.settings().criteria.empty();
}

class LogbookRuntime final : public SystemRuntime, public KeepsLog {
 public:
  using SystemRuntime::SystemRuntime;

  static size_t bytes_needed(const CompiledScene& scene) {
    const Map layout = layout_of(scene);
    const size_t floor = (sizeof(LogCell) + sizeof(FloorPatch)) * layout.size.x * layout.size.y +
                         sizeof(DensityCourse) * blocks_of(layout);
    return asks_for_log(scene) ? scene.planned * sizeof(LogEntry) + floor : 0;
  }

  static bool fits(const CompiledScene& /*scene*/, const HostParticles& /*particles*/,
                   const SnapshotParts& parts) {
    static_cast<void>(parts.get<LogCell>("log_cells"));  // these throw if the records are of another size
    static_cast<void>(parts.get<DensityCourse>("log_courses"));
    static_cast<void>(parts.get<int64_t>("log_people_time"));
    static_cast<void>(parts.get<uint32_t>("log_backlogs"));
    return std::ranges::all_of(parts.get<LogEntry>("log_entries"), [](const LogEntry& entry) {
      return std::ranges::all_of(entry.samples, [](float samples) { return std::isfinite(samples); });
    });
  }

  void open() override { is_wanted_ = true; }

  void carry_over(const SceneChange& change, uint32_t& /*next_id*/) override {
    if (change.earlier == nullptr) {
      entries_.resize(0);
    }
    if (change.earlier == nullptr || change.earlier->rows.size() > change.scene.rows.size()) {
      backlogs_.resize(0);
    }
    const Map layout = layout_of(change.scene);
    if (change.earlier == nullptr || layout.size != layout_.size || layout.origin != layout_.origin ||
        places_of_decks(change.earlier->scenario.building().get()) !=
            places_of_decks(change.scene.scenario.building().get())) {
      cells_.resize(0);
      courses_.resize(0);
      people_time_.resize(0);
    } else if (cells_.size() > 0) {
      follow_thresholds(thresholds_of(change.scene.scenario.settings()));
    }
  }

  void upload(const CompiledScene& scene, uint64_t /*step*/, SimParams& /*params*/) override {
    is_kept_ = scene.uses(feature::kWalk) && (is_wanted_ || asks_for_log(scene));
    layout_ = layout_of(scene);
    thresholds_ = thresholds_of(scene.scenario.settings());
    cells_.resize(is_kept_ ? static_cast<size_t>(layout_.size.x) * layout_.size.y : 0);
    courses_.resize(is_kept_ ? blocks_of(layout_) : 0);
    people_time_.resize(is_kept_ ? kScales * kLevels : 0);
    entries_.resize(is_kept_ ? entries_.size() : 0);
    backlogs_.resize(is_kept_ && asks_for_log(scene) ? scene.rows.size() : 0);
  }

  void derive(const CompiledScene& scene, const StepContext& context) override { survey_floor(scene, context); }

  void survey_floor(const CompiledScene& scene, const StepContext& /*context*/) override {
    if (is_kept_ && (surveyed_ != scene.places.value || patches_.size() != cells_.size())) {
      LogbookLauncher(backend_).run(SurveyFloor{layout_, patches_.fit(cells_.size())}, cells_.span().size);
      surveyed_ = scene.places.value;
    }
  }

  void schedule(const CompiledScene& scene, Schedule& schedule) override {
    if (!is_kept_) {
      return;
    }
    schedule.every(scene.sample_steps(), Stage::measure,
                   [this, alarm = scene.agenda.first_alarm](const StepContext& context) {
                     // A batch issues no more ids than there is room for particles.
                     if (const size_t needed = size_t{next_id_} + context.capacity; entries_.size() < needed) {
                       entries_.resize(needed + needed / 4);
                     }
                     LogbookLauncher(backend_).run(LogPeople{entries_.span(), alarm}, context.capacity);
                   });
    const uint64_t period = kSamplesPerRouteUpdate * scene.sample_steps();
    schedule.every(period, Stage::measure, [this, period](const StepContext& context) {
      const LogbookLauncher passes(backend_);
      const uint64_t sample = context.step / period;
      if (backlogs_.size() > 0 && context.params.sources.size > 0) {
        passes.run(LogBacklogs{backlogs_.data()}, context.params.sources.size);
      }
      passes.run(LogDensities{layout_, thresholds_, patches_.data(), cells_.data(), people_time_.data()},
                 cells_.span().size);
      passes.run(LogCourses{layout_.size, cells_.data(), courses_.data(),
                            static_cast<uint32_t>(sample / stretch_at(sample)),
                            stretch_at(sample) != stretch_at(sample - 1)},
                 courses_.span().size);
    });
  }

  void begin_batch(const Clock& clock) override { next_id_ = clock.next_id; }

  void save(SnapshotParts& parts) const override {
    if (is_kept_) {
      std::vector<LogEntry> entries = entries_.read();
      while (!entries.empty() && entries.back().first == 0) {
        entries.pop_back();
      }
      parts.put("log_entries", entries);
      parts.put("log_backlogs", backlogs_.read());
      parts.put("log_cells", cells_.read());
      parts.put("log_courses", courses_.read());
      parts.put("log_people_time", people_time_.read());
    }
  }

  void restore(const CompiledScene& /*scene*/, const SnapshotParts& parts) override {
    is_wanted_ = is_wanted_ || parts.all.contains("log_entries");
    entries_.assign(parts.get<LogEntry>("log_entries"));
    backlogs_.assign(parts.get<uint32_t>("log_backlogs"));
    cells_.assign(parts.get<LogCell>("log_cells"));
    courses_.assign(parts.get<DensityCourse>("log_courses"));
    people_time_.assign(parts.get<int64_t>("log_people_time"));
  }

  void summarise(const RunState& run, Effort effort, Summary& summary) const override {
    constexpr size_t kQuickToRead = 100'000;
    if (is_kept_ && (effort == Effort::full || entries_.size() + cells_.size() < kQuickToRead)) {
      read_logbook(run.scene, entries_.read(), floor_log(run.scene, run.clock.step), summary);
      heed_backlogs(run.scene.scenario.settings(), summary);
    }
  }

  [[nodiscard]] CrowdingMaps maps(const CompiledScene& scene) const override {
    return is_kept_ ? floor_log(scene, 0).maps() : CrowdingMaps();
  }

 private:
  static constexpr size_t kScales = 3;
  static constexpr size_t kLevels = 6;

  [[nodiscard]] FloorLog floor_log(const CompiledScene& scene, uint64_t step) const {
    const uint64_t period = kSamplesPerRouteUpdate * scene.sample_steps();
    return {layout_,
            thresholds_,
            static_cast<double>(period) * scene.params.time_step,
            step / period,
            cells_.read(),
            patches_.read(),
            people_time_.read(),
            [this](uint32_t block) {
              DensityCourse course{};
              backend_.download(&course, courses_.data() + block, sizeof course);
              return course;
            }};
  }

  /// Whoever could not appear has waited unseen, so no limit on waiting can be said to hold.
  void heed_backlogs(const Settings& settings, Summary& summary) const {
    constexpr uint32_t kFewest = 20;
    const std::vector<uint32_t> backlogs = backlogs_.read();
    for (size_t crowd = 0; crowd < backlogs.size(); ++crowd) {
      if (backlogs[crowd] < kFewest || !settings.crowds[crowd].walk.enabled) {
        continue;
      }
      summary.warnings.push_back(fmt::format(
          "crowds.{}.spawn: arrivals fell behind for lack of room there, and that delay is in nobody's wait",
          settings.crowds[crowd].name));
      for (CriterionFigures& criterion : summary.criteria) {
        if (settings.criteria(criterion.name).waiting_time && criterion.passes == true) {
          criterion.passes.reset();
        }
      }
    }
  }

  /// After an edit of the criteria. The time above a density that is new starts at zero.
  void follow_thresholds(const Thresholds& now) {
    if (std::ranges::equal(now.densities, thresholds_.densities)) {
      return;
    }
    std::vector<LogCell> cells = cells_.read();
    for (LogCell& cell : cells) {
      const LogCell before = cell;
      for (uint32_t slot = Thresholds::kFruin; slot < Thresholds::kAll; ++slot) {
        const auto was = std::ranges::find(thresholds_.densities, now.densities[slot]) - thresholds_.densities;
        cell.above[slot] = was < Thresholds::kAll ? before.above[was] : 0;
      }
    }
    cells_.write(cells);
  }

  bool is_wanted_ = false;
  bool is_kept_ = false;
  uint32_t next_id_ = 0;
  Map layout_;
  Thresholds thresholds_{};
  std::shared_ptr<const Places> surveyed_;
  Array<LogEntry> entries_{backend_};
  Array<uint32_t> backlogs_{backend_};  ///< by crowd
  Array<LogCell> cells_{backend_};
  Array<FloorPatch> patches_{backend_};
  Array<DensityCourse> courses_{backend_};
  Array<int64_t> people_time_{backend_};
};

}  // namespace

extern const RuntimeKind kLogbookRuntime = kind_of<LogbookRuntime>();

}  // namespace throng
