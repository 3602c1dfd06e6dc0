// A body among far smaller ones has hundreds of contacts, and one thread would hold up the whole step. So they
// are summed beforehand, a thread for each row of cells, as the reactions to what the small ones will feel.
#pragma once

#include "kernels/step/particle_view.hpp"
#include "kernels/systems/contact/law.hpp"

namespace throng {

/// Runs over the coarse level's particles, which come first, and their rows.
template <Features Set>
struct SumLargeContacts {
  static constexpr const char* kLabel = "large bodies";
  static constexpr uint32_t kGrain = 128;

  THRONG_HD void operator()(const SimParams& sim, uint32_t job) const {
    using Self = ParticleView<Set>;
    const Lattice& fine = sim.grid.levels[0];
    const uint32_t index = job / sim.grid.contact_rows;
    if (index >= glm::min(sim.active(), sim.grid.starts[fine.first_cell])) {
      return;
    }
    const Self self(sim, index);
    const float range = self.radius + sim.largest_radius;
    PartialForce sum{Vec3(0.0F), 0, Vec3(0.0F)};
    GridRuns<Self::kDims, true> runs(fine, sim.grid.starts, self.position, range);
    for (runs.keep_rows(
             {static_cast<int>(job % sim.grid.contact_rows), static_cast<int>(sim.grid.contact_rows)});
         runs.any_left() && !self.tag.has(Tag::kDead);) {
      uint32_t other = 0;
      uint32_t end = 0;
      for (runs.next(other, end); other < end; ++other) {
        const Position position = sim.now.position[other];
        const auto offset = sim.edges.nearest_image(self.position - vector_of<Self::kDims>(position));
        if (length_squared(offset) < square(range) && !position.tag.has(Tag::kDead)) {
          const Self small(sim, other);
          ContactLaw<Self, false> law(small);
          small.meet(index, self.tag, offset, [&](const Neighbour<Self::kDims>& large) { law.meet(large); });
          Motion<Self::kDims> felt;
          law.finish(felt);
          sum.force -= widen(felt.force);
          sum.load += felt.load;
          sum.torque += glm::cross(widen(offset), widen(felt.force)) - felt.torque;
        }
      }
    }
    sim.partial_forces[job] = sum;
  }
};

using ContactPasses = PassList<SumLargeContacts<feature::kAll2D>, SumLargeContacts<feature::kAll3D>>;

}  // namespace throng
