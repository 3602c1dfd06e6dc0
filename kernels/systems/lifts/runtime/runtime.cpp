// Lifts in a run: their tables and cars on the back end, and their rounds.
#include <fmt/format.h>

#include <algorithm>

#include "kernels/backend/launcher.hpp"
#include "kernels/systems/lifts/passes.hpp"
#include "runtime/device_walls.hpp"
#include "runtime/system_runtime.hpp"

namespace throng {

namespace {

/// The car as it was, if the lift still has the stops that it was at and going to.
Car carried_over(Car car, const LiftLists& before, uint32_t was, const LiftLists& now, uint32_t is) {
  const auto stop_now = [&](uint32_t stop) {
    const std::span own = std::span(now.stops).subspan(now.rows[is].first_stop, now.rows[is].stop_count);
    return static_cast<uint32_t>(
        std::ranges::find(own, before.stops[before.rows[was].first_stop + stop].height, &LiftStop::height) -
        own.begin());
  };
  car.stop = stop_now(car.stop);
  car.target = stop_now(car.target);
  return std::max(car.stop, car.target) < now.rows[is].stop_count ? car : now.cars[is];
}

class LiftsRuntime final : public SystemRuntime {
 public:
  using SystemRuntime::SystemRuntime;

  static bool fits(const CompiledScene& scene, const HostParticles& /*particles*/, const SnapshotParts& parts) {
    return std::ranges::equal(
        parts.get<Car>("cars"), scene.lifts.rows, [](const Car& car, const LiftRow& lift) {
          return car.phase <= CarPhase::moving && std::max(car.stop, car.target) < lift.stop_count &&
                 car.goes_down <= 1 && std::isfinite(car.time + car.height);
        });
  }

  void carry_over(const SceneChange& change, uint32_t& /*next_id*/) override {
    std::vector<Car> cars = change.scene.lifts.cars;
    const std::vector<Car> held =
        change.earlier != nullptr && !cars.empty() ? cars_.read() : std::vector<Car>();
    for (uint32_t was = 0; was < held.size(); ++was) {
      const size_t is =
          change.scene.scenario.settings().lifts.index_of(change.earlier->scenario.settings().lifts[was].first);
      if (is < cars.size()) {
        cars[is] =
            carried_over(held[was], change.earlier->lifts, was, change.scene.lifts, static_cast<uint32_t>(is));
      }
    }
    cars_.assign(cars);
  }

  void upload(const CompiledScene& scene, uint64_t /*step*/, SimParams& params) override {
    const LiftLists& lists = scene.lifts;
    if (lists.rows.empty()) {
      return;
    }
    const LiftTables tables{rows_.update(lists.rows),
                            stops_.update(lists.stops),
                            by_level_.update(lists.by_level).data,
                            starts_.update(lists.starts).data,
                            cars_.data(),
                            calls_.fit(lists.stops.size())};
    params.lifts = tables_.update(std::vector{tables}).data;
    params.marks.open_stops = open_stops_.fit(scene.places->turnstiles.size());
  }

  void schedule(const CompiledScene& scene, Schedule& schedule) override {
    if (scene.uses(feature::kLifts) && scene.uses(feature::kWalk)) {
      const uint32_t steps = scene.params.decisions.steps;
      schedule.every(steps, Stage::decide, [this, steps](const StepContext& context) {
        Launcher<LiftsPasses>(backend_).run(CallLifts{}, context.capacity);
        run_lifts(context, static_cast<float>(steps * context.params.time_step));
      });
    }
  }

  void derive(const CompiledScene& /*scene*/, const StepContext& context) override { run_lifts(context, 0); }

  void save(SnapshotParts& parts) const override {
    if (cars_.size() > 0) {
      parts.put("cars", cars_.read());
    }
  }
  void restore(const CompiledScene& /*scene*/, const SnapshotParts& parts) override {
    cars_.assign(parts.get<Car>("cars"));
  }

  void summarise(const RunState& run, Effort /*effort*/, Summary& summary) const override {
    const std::vector<Car> cars = cars_.read();
    for (size_t lift = 0; lift < cars.size(); ++lift) {
      summary.lifts.push_back({run.scene.scenario.settings().lifts[lift].first, cars[lift].trips,
                               cars[lift].aboard, cars[lift].height});
      if (constexpr uint32_t kMostFailures = 2; cars[lift].failures > kMostFailures) {
        summary.warnings.push_back(
            fmt::format("lifts.{}: people do not get through its door, which has closed on them {} times",
                        summary.lifts.back().name, cars[lift].failures));
      }
    }
  }

 private:
  void run_lifts(const StepContext& context, float seconds) const {
    // The decks are a table to all other passes.
    auto* decks = const_cast<Deck*>(context.params.atlas.decks);
    Launcher<LiftsPasses>(backend_).run(RunLifts{seconds, decks, open_stops_.data()}, cars_.span().size);
  }

  Table<LiftRow> rows_{backend_};
  Table<LiftStop> stops_{backend_};
  Table<uint32_t> by_level_{backend_};
  Table<uint32_t> starts_{backend_};
  Table<LiftTables> tables_{backend_};
  Array<Car> cars_{backend_};
  Array<Calls> calls_{backend_};
  Array<uint32_t> open_stops_{backend_};
};

}  // namespace

extern const RuntimeKind kLiftsRuntime = kind_of<LiftsRuntime>();

}  // namespace throng
