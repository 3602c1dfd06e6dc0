#include "sim/energy.hpp"

#include <numeric>

#include "scene/tables.hpp"

namespace throng {

bool is_energy_quick(const SimParams& params, uint32_t count, const Backend& backend) {
  const bool sums_pairs = params.fields.coulomb.sources != nullptr || params.fields.newton.sources != nullptr;
  return !sums_pairs || count <= (backend.on_gpu() ? 500'000U : 20'000U);
}

Energy measure_energy(const Tables& tables, const HostParticles& particles, const SimParams& params,
                      Backend& backend) {
  const Fields& fields = params.fields;
  const glm::dvec3 axes(1, 1, tables.uses(feature::k3D) ? 1 : 0);
  const auto widened = [&](const auto& record) {
    return glm::dvec3(record.x, record.y, axes.z > 0 ? record.z : 0);
  };
  Energy energy;
  for (uint32_t index = 0; index < particles.count; ++index) {
    const CrowdRow& crowd = tables.rows[particles.positions()[index].tag.crowd()];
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
                                 at + tables.heritage.origin);
  }
  for (const PairSum& sum : {fields.coulomb, fields.newton}) {
    if (sum.sources != nullptr && particles.count > 0) {
      // The sums are scratch between substeps, and have room for these.
      auto* device_energies = reinterpret_cast<float*>(sum.sums);
      std::vector<float> energies(particles.count);
      backend.run(PackSources{0}, particles.count);
      // In launches that a desktop's watchdog allows.
      const uint64_t each = (uint64_t{1} << 34U) / particles.count + 1;
      for (uint64_t first = 0; first < particles.count; first += each) {
        backend.run(SumPotential{sum, device_energies, static_cast<uint32_t>(first)},
                    static_cast<uint32_t>(std::min(each, particles.count - first)));
      }
      backend.download(energies.data(), device_energies, std::span(energies).size_bytes());
      energy.potential -= std::accumulate(energies.begin(), energies.end(), 0.0) / 2 * sum.scale /
                          sum.inverse_strongest / fields.inverse_size;
    }
  }
  return energy;
}

}  // namespace throng
