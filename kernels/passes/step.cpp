#include "kernels/passes/step.hpp"

namespace throng {

void Stepper::advance(uint64_t from, uint64_t to, const Cadence& cadence,
                      const std::function<void(uint64_t)>& surveyed) const {
  for (uint64_t step = from; step < to;) {
    const auto due = [&](uint64_t every) { return every > 0 && step % every == 0; };
    const auto next = [&](uint64_t every) { return every > 0 ? (step / every + 1) * every : to; };
    if (due(cadence.round)) {
      fight_round();
    }
    const uint64_t until = std::min({to, next(cadence.round), next(cadence.survey)});
    backend_.repeat((until - step) * params_.substeps, [this] { substep(); });
    step = until;
    if (due(cadence.survey)) {
      survey(cadence);
      surveyed(step);
    }
    if (due(cadence.review)) {
      review(cadence);
    }
  }
}

void Stepper::substep() const {
  if (!params_.springs.homes.empty()) {
    flex_springs();
  }
  listen();
  if (uses(feature::kFields)) {
    sum_fields();
  }
  if (uses(feature::kFluid)) {
    backend_.run(compiled_for<Density>(params_.features), capacity_);
  }
  if (params_.grid.borne_jobs > 0) {
    backend_.run(compiled_for<Bear>(params_.features), params_.grid.borne_jobs);
  }
  backend_.run(compiled_for<Advance>(params_.features), capacity_);
  if (uses(feature::kPatterns)) {
    backend_.run(FollowRoutes{}, capacity_);
  }
  if (!params_.sources.empty()) {
    backend_.run(compiled_for<FindRoom>(params_.features), params_.sites.size);
    backend_.run(Release{}, 1);
  }
  sort(true);
}

void Stepper::flex_springs() const {
  const Springs& springs = params_.springs;
  if (springs.touching) {
    backend_.run(compiled_for<FindTouches>(params_.features), springs.elements.size);
    backend_.run(compiled_for<ListTouches>(params_.features), springs.elements.size + capacity_);
  }
  const bool full = springs.touching || !springs.rings.empty() || !params_.walls.all.empty();
  for (uint32_t turn = 0; turn < springs.turns; ++turn) {
    backend_.run(Press{turn}, springs.lanes);
    backend_.run(full ? AnyPass(Flex<true>{turn}) : Flex<false>{turn},
                 std::max(springs.homes.size, springs.lanes));
    backend_.run(Slide{turn}, springs.rings.empty() ? 0 : 1);
  }
  backend_.run(EndTouches{}, springs.lanes);
}

void Stepper::listen() const {
  if (!params_.beacons.all.empty()) {
    backend_.run(Listen{}, capacity_);
  }
}

void Stepper::sum_fields() const {
  const Fields& fields = params_.fields;
  if (fields.coulomb.sources != nullptr || fields.newton.sources != nullptr) {
    backend_.run(PackSources{params_.substep / 2}, capacity_);
  }
  for (const PairSum& sum : {fields.coulomb, fields.newton}) {
    if (sum.sources != nullptr) {
      backend_.sum_pairs(sum);
    }
  }
}

void Stepper::sort(bool ends_substep) const {
  backend_.scan(params_.grid.counts, params_.grid.starts, params_.grid.cell_count + 1);
  backend_.run(Enlist{ends_substep}, capacity_);
  backend_.run(Place{}, capacity_);
}

void Stepper::resort() const {
  backend_.run(Rebin{}, capacity_);
  sort(false);
}

void Stepper::take_census() const {
  if (!params_.crowds.empty()) {
    backend_.clear(params_.census, params_.crowds.size * sizeof(Census));
    backend_.run(SumPhases{}, params_.edges.is_periodic() ? chunks_for(capacity_) : 0);
    backend_.run(TakeCensus{}, chunks_for(capacity_));
  }
}

void Stepper::fight_round() const {
  take_census();
  backend_.run(PlanTactics{}, params_.crowds.size);
  backend_.run(compiled_for<Fight>(params_.features), capacity_);
  backend_.run(Suffer{}, capacity_);
}

void Stepper::survey(const Cadence& cadence) const {
  if (cadence.areas) {
    backend_.run(SampleAreas{}, chunks_for(capacity_));
  }
}

void Stepper::review(const Cadence& cadence) const {
  const auto seconds = static_cast<float>(static_cast<double>(cadence.review) * params_.time_step);
  backend_.run(WeighLoads{}, capacity_);
  backend_.run(UpdateMap{seconds}, params_.map.size.x * params_.map.size.y);
  if (cadence.queues) {
    backend_.run(CountQueues{}, capacity_);
    backend_.run(SumQueues{seconds}, params_.queues.size);
    backend_.run(ChooseQueue{seconds}, capacity_);
  }
  backend_.run(LookAhead{}, capacity_);
  backend_.run(TrackProgress{true}, capacity_);
  take_census();
  backend_.run(DetectStall{}, 1);
}

}  // namespace throng
