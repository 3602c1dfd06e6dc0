// Forces at a distance in a run: the mutual fields, and the energy.
#include "kernels/backend/launcher.hpp"
#include "kernels/systems/long_range/compile/fields.hpp"
#include "kernels/systems/long_range/passes.hpp"
#include "kernels/systems/long_range/runtime/field_solver.hpp"
#include "runtime/system_runtime.hpp"

namespace throng {

namespace {

/// All but the mutual fields', summed in double precision. The springs of contacts, and pressure, are left out.
Energy measure_energy(const CompiledScene& scene, const HostParticles& particles, const SimParams& params) {
  const Fields& fields = params.fields;
  const glm::dvec3 axes(1, 1, scene.uses(feature::k3D) ? 1 : 0);
  const auto widened = [&](const auto& record) {
    return glm::dvec3(record.x, record.y, axes.z > 0 ? record.z : 0);
  };
  Energy energy;
  for (uint32_t index = 0; index < particles.count; ++index) {
    const CrowdRow& crowd = scene.rows[particles.positions()[index].tag.crowd()];
    if (particles.positions()[index].tag.has_left()) {
      continue;
    }
    const double mass = crowd.draw(crowd.mass, params.seed, particles.velocities()[index].id, Purpose::mass);
    const glm::dvec3 at = widened(particles.positions()[index]);
    const glm::dvec3 velocity = widened(particles.velocities()[index]);
    const glm::dvec3 from_trap = at - glm::dvec3(fields.trap_centre);
    energy.kinetic += mass * glm::dot(velocity, velocity) / 2;
    energy.momentum += mass * velocity;
    energy.potential += glm::dot(axes * glm::dvec3(fields.trap_stiffness), from_trap * from_trap) / 2 -
                        glm::dot(static_cast<double>(crowd.charge) * glm::dvec3(fields.electric) +
                                     mass * glm::dvec3(params.gravity),
                                 at + scene.invariants.origin);
  }
  return energy;
}

FieldPlan plan_of(const CompiledScene& scene, bool of_charges) {
  if (!scene.uses(feature::kFields)) {
    return {};
  }
  const Settings& settings = scene.scenario.settings();
  const double softening = softening_of(scene.scenario) * scene.params.fields.inverse_size;
  return {scene.planned, of_charges ? most_charges(settings, scene.invariants.room_for_added) : kNone,
          settings.world.field_error,
          static_cast<float>(std::max(softening * softening, 1e-24))};  // its inverse cube is finite
}

class LongRangeRuntime final : public SystemRuntime {
 public:
  using SystemRuntime::SystemRuntime;

  static size_t bytes_needed(const CompiledScene& scene) {
    return FieldSolver::bytes_needed(scene.params.fields.coulomb, plan_of(scene, true)) +
           FieldSolver::bytes_needed(scene.params.fields.newton, plan_of(scene, false));
  }

  static bool fits(const CompiledScene& /*scene*/, const HostParticles& /*particles*/,
                   const SnapshotParts& parts) {
    return std::ranges::all_of(parts.get<TreeAccuracy>(kAccuracies), [](TreeAccuracy accuracy) {
      return accuracy.opening == 0 ||
             (accuracy.opening >= Tree::kNarrowest && accuracy.opening <= Tree::kWidest);
    });
  }

  void carry_over(const SceneChange& change, uint32_t& /*next_id*/) override {
    if (change.earlier == nullptr ||
        change.scene.scenario.settings().world.field_error != mass_plan_.allowed_error) {
      restore(change.scene, {});
    }
  }

  void upload(const CompiledScene& scene, uint64_t /*step*/, SimParams& /*params*/) override {
    charge_plan_ = plan_of(scene, true);
    mass_plan_ = plan_of(scene, false);
    is_charged_.clear();
    if (charge_plan_.most != kNone) {
      std::ranges::transform(scene.rows, std::back_inserter(is_charged_),
                             [](const CrowdRow& row) { return row.charge != 0; });
    }
  }

  void reserve(uint32_t capacity, SimParams& params) override {
    charges_.reserve(params.fields.coulomb, charge_plan_, capacity, added_charges(params), params.clock);
    params.fields.charge_ranks = charges_.ranks();
    masses_.reserve(params.fields.newton, mass_plan_, capacity, 0, params.clock);
  }

  void schedule(const CompiledScene& scene, Schedule& schedule) override {
    if (scene.params.fields.coulomb.scale != 0 || scene.params.fields.newton.scale != 0) {
      schedule.each_substep(Stage::sense, [this](const StepContext& context) {
        pack_sources(context, context.params.substep / 2);
        charges_.sum_pulls();
        masses_.sum_pulls();
      });
    }
  }

  void save(SnapshotParts& parts) const override {
    if (has_tree()) {
      parts.put(kAccuracies, std::vector{charges_.accuracy(), masses_.accuracy()});
    }
  }

  void restore(const CompiledScene& /*scene*/, const SnapshotParts& parts) override {
    std::vector<TreeAccuracy> saved = parts.get<TreeAccuracy>(kAccuracies);
    saved.resize(2);
    charges_.set_accuracy(saved[0]);
    masses_.set_accuracy(saved[1]);
  }

  void summarise(const RunState& run, Effort effort, Summary& summary) const override {
    const SimParams& params = run.context.params;
    if (const float error = has_tree() ? std::max(charges_.accuracy().error, masses_.accuracy().error) : 0;
        error > 0) {
      summary.field_error = error;
    }
    if (!run.scene.uses(feature::kFields) ||
        (effort == Effort::quick &&
         !(is_energy_quick(charges_, run.clock.count) && is_energy_quick(masses_, run.clock.count)))) {
      return;
    }
    summary.energy = measure_energy(run.scene, run.particles.read(run.clock.count), params);
    pack_sources(run.context, 0);
    for (const auto& [solver, field] :
         {std::pair{&charges_, params.fields.coulomb}, {&masses_, params.fields.newton}}) {
      if (field.scale != 0) {
        summary.energy->potential -=
            solver->sum_potential() / 2 * field.scale / field.inverse_strongest / params.fields.inverse_size;
      }
    }
  }

 private:
  static constexpr const char* kAccuracies = "tree_accuracies";

  [[nodiscard]] bool has_tree() const { return charges_.has_tree() || masses_.has_tree(); }

  /// Whether measuring it takes about a second at most.
  [[nodiscard]] bool is_energy_quick(const FieldSolver& solver, uint32_t count) const {
    return std::min(count, solver.source_count()) <=
           (backend_.on_gpu() ? 500'000U : 20'000U) * (solver.has_tree() ? 4 : 1);
  }

  /// Those beyond their crowds' counts.
  [[nodiscard]] uint64_t added_charges(const SimParams& params) const {
    std::vector<Ledger> ledgers(is_charged_.size());
    if (!ledgers.empty()) {
      backend_.download(ledgers.data(), params.ledgers, std::span(ledgers).size_bytes());
    }
    uint64_t added = 0;
    for (size_t crowd = 0; crowd < ledgers.size(); ++crowd) {
      const Ledger& ledger = ledgers[crowd];
      added += is_charged_[crowd] ? ledger.added - std::min(ledger.removed, ledger.added) : 0;
    }
    return added;
  }

  void pack_sources(const StepContext& context, float lead) const {
    charges_.rank(context.capacity);
    Launcher<LongRangePasses>(backend_).run(PackSources{lead, charges_.sources(), masses_.sources()},
                                            context.capacity);
  }

  FieldPlan charge_plan_;
  FieldPlan mass_plan_;
  std::vector<bool> is_charged_;  ///< by crowd; empty if all are
  FieldSolver charges_{backend_, true};
  FieldSolver masses_{backend_, false};
};

}  // namespace

extern const RuntimeKind kLongRangeRuntime = kind_of<LongRangeRuntime>();

}  // namespace throng
