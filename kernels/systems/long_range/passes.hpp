// The passes around the sums over all pairs, which each back end does in its own way.
#pragma once

#include "kernels/systems/long_range/tree_build.hpp"
#include "kernels/systems/long_range/tree_error.hpp"

namespace throng {

/// Runs over the capacity, and writes 1 for each charged particle. A scan of that gives their ranks.
struct MarkCharged {
  static constexpr const char* kLabel = PairSum::kLabel;
  uint32_t* marks;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    marks[index] =
        index < sim.clock->count && sim.crowds[sim.now.position[index].tag.crowd()].charge != 0 ? 1 : 0;
  }
};

/// One thread keeps a damaged snapshot from having more sources than there is room for.
struct LimitCount {
  static constexpr const char* kLabel = PairSum::kLabel;
  uint32_t* count;
  uint32_t most;

  THRONG_HD void operator()(const SimParams& /*sim*/, uint32_t /*thread*/) const {
    *count = glm::min(*count, most);
  }
};

/// Runs over particles, and writes each as a scaled PointSource for the sums. The dead have no strength.
struct PackSources {
  static constexpr const char* kLabel = PairSum::kLabel;
  float lead;  ///< s by which positions are taken ahead
  PointSource* charges;
  PointSource* masses;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index >= sim.clock->count) {
      return;
    }
    const Fields& fields = sim.fields;
    const Position position = sim.now.position[index];
    const Velocity velocity = sim.now.velocity[index];
    const CrowdRow& crowd = sim.crowds[position.tag.crowd()];
    const int dims = (sim.features & feature::k3D) != 0 ? 3 : 2;
    Vec3 at(0.0F);
    for (int axis = 0; axis < dims; ++axis) {
      at[axis] = (vector_of<3>(position)[axis] + lead * vector_of<3>(velocity)[axis]) * fields.inverse_size;
    }
    if (fields.dither > 0) {
      at += fields.dither * (dims == 3 ? parting_direction<3>(sim.seed, velocity.id, kNone)
                                       : widen(parting_direction<2>(sim.seed, velocity.id, kNone)));
    }
    const float lives = position.tag.has(Tag::kDead) ? 0 : 1;
    if (const uint32_t rank = fields.rank_of_charge(index); crowd.charge != 0 && rank < fields.coulomb.stride) {
      charges[rank] = {at.x, at.y, at.z, lives * crowd.charge * fields.coulomb.inverse_strongest};
    }
    if (masses != nullptr) {
      const float mass = crowd.draw(crowd.mass, sim.seed, velocity.id, Purpose::mass);
      masses[index] = {at.x, at.y, at.z, lives * mass * fields.newton.inverse_strongest};
    }
  }
};

/// Writes each source's strength times the others' strengths over their distances.
struct SumPotential {
  static constexpr const char* kLabel = "energy";
  static constexpr uint32_t kGrain = 16;
  PairSum sum;
  float* energies;
  uint32_t first_index;

  THRONG_HD void operator()(const SimParams& /*sim*/, uint32_t thread) const {
    const uint32_t index = first_index + thread;
    const PointSource own = sum.sources[index];
    const uint32_t count = *sum.count;
    float total = 0;
    for (uint32_t first = 0; first < count; first += PairSum::kTile) {
      float part = 0;  // summing in two levels keeps the rounding small
      for (uint32_t other = first; other < glm::min(first + PairSum::kTile, count); ++other) {
        const PointSource source = sum.sources[other];
        const float inverse =
            inverse_sqrt(sum.softening_squared + length_squared(vector_of<3>(source) - vector_of<3>(own)));
        part += other == index ? 0 : source.strength * inverse;
      }
      total += part;
    }
    energies[index] = own.strength * total;
  }
};

using LongRangePasses = PassList<MarkCharged, LimitCount, PackSources, SumPotential, MeasureExtent,
                                 MakeCurveKeys, GatherSources, BuildCells, WalkTree<false>, WalkTree<true>,
                                 SumTreePotential, SumSamples, CompareSamples, JudgeError>;

}  // namespace throng
