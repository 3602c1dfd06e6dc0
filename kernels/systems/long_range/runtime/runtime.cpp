// Forces at a distance in a run: the sums over all pairs, and the energy.
#include <numeric>

#include "kernels/backend/launcher.hpp"
#include "kernels/systems/long_range/passes.hpp"
#include "runtime/system_runtime.hpp"

namespace throng {

namespace {

using LongRangeLauncher = Launcher<LongRangePasses>;

/// Whether measuring it takes about a second at most.
bool is_energy_quick(const SimParams& params, uint32_t count, const Backend& backend) {
  const bool sums_pairs = params.fields.coulomb.sources != nullptr || params.fields.newton.sources != nullptr;
  return !sums_pairs || count <= (backend.on_gpu() ? 500'000U : 20'000U);
}

/// Summed in double precision. The springs of contacts, and pressure, are left out.
Energy measure_energy(const CompiledScene& scene, const HostParticles& particles, const SimParams& params,
                      Backend& backend) {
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
  for (const PairSum& sum : {fields.coulomb, fields.newton}) {
    if (sum.sources != nullptr && particles.count > 0) {
      // The sums are scratch between substeps, and have room for these.
      auto* device_energies = reinterpret_cast<float*>(sum.sums);
      std::vector<float> energies(particles.count);
      LongRangeLauncher(backend).run(PackSources{0}, particles.count);
      // In launches that a desktop's watchdog allows.
      const uint64_t each = (uint64_t{1} << 34U) / particles.count + 1;
      for (uint64_t first = 0; first < particles.count; first += each) {
        LongRangeLauncher(backend).run(SumPotential{sum, device_energies, static_cast<uint32_t>(first)},
                                       static_cast<uint32_t>(std::min(each, particles.count - first)));
      }
      backend.download(energies.data(), device_energies, std::span(energies).size_bytes());
      energy.potential -= std::accumulate(energies.begin(), energies.end(), 0.0) / 2 * sum.scale /
                          sum.inverse_strongest / fields.inverse_size;
    }
  }
  return energy;
}

class LongRangeRuntime final : public SystemRuntime {
 public:
  using SystemRuntime::SystemRuntime;

  static size_t bytes_needed(const CompiledScene& scene) {
    return scene.planned * (rows_of(scene.params.fields.coulomb) + rows_of(scene.params.fields.newton)) *
           sizeof(PointSource);
  }

  void reserve(uint32_t capacity, SimParams& params) override {
    for (const auto& [sum, array] :
         {std::pair{&params.fields.coulomb, &charges_}, {&params.fields.newton, &masses_}}) {
      sum->sources = array->fit(capacity * rows_of(*sum));
      sum->sums = sum->scale != 0 ? sum->sources + capacity : nullptr;
      sum->count = &params.clock->count;
      sum->stride = capacity;
    }
  }

  void schedule(const CompiledScene& scene, Schedule& schedule) override {
    if (scene.params.fields.coulomb.scale != 0 || scene.params.fields.newton.scale != 0) {
      schedule.each_substep(Stage::sense, sum_fields);
    }
  }

  void summarise(const RunState& run, Effort effort, Summary& summary) const override {
    const SimParams& params = run.context.params;
    if (run.scene.uses(feature::kFields) &&
        (effort == Effort::full || is_energy_quick(params, run.clock.count, backend_))) {
      summary.energy = measure_energy(run.scene, run.particles.read(run.clock.count), params, backend_);
    }
  }

 private:
  /// One for the sources, and those of the partial sums.
  static size_t rows_of(const PairSum& sum) { return sum.scale != 0 ? 1 + sum.rows : 0; }

  static void sum_fields(const StepContext& context) {
    const Fields& fields = context.params.fields;
    LongRangeLauncher(context.backend).run(PackSources{context.params.substep / 2}, context.capacity);
    for (const PairSum& sum : {fields.coulomb, fields.newton}) {
      if (sum.sources != nullptr) {
        context.backend.sum_pairs(sum);
      }
    }
  }

  Array<PointSource> charges_{backend_};
  Array<PointSource> masses_{backend_};
};

}  // namespace

extern const RuntimeKind kLongRangeRuntime = kind_of<LongRangeRuntime>();

}  // namespace throng
