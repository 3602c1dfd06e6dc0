// Holds the tree to the error that is allowed. No opening suits all scenes, so each substep compares some
// sources' pulls with their sums over all pairs. If they are too far off, the walk is repeated with a narrower
// opening.
#pragma once

#include "kernels/systems/long_range/tree_walk.hpp"

namespace throng {

inline constexpr uint32_t kTreeSamples = 256;
/// Each sample's sum is made in so many parts, to fill a GPU.
inline constexpr uint32_t kSampleParts = 1024;
inline constexpr float kErrorUnits = 0x1p20F;

/// The samples are spread evenly along the curve, and others are taken in each substep.
THRONG_HD uint32_t place_of_sample(const SimParams& sim, uint32_t count, uint32_t sample) {
  const uint64_t shift = scramble(sim.clock->step * sim.substeps + sim.clock->substep + 1) % count;
  return static_cast<uint32_t>((uint64_t{sample} * count + shift) / kTreeSamples);
}

/// Runs over samples in each part. Beside the pull, it writes the square of its strongest term.
struct SumSamples {
  static constexpr const char* kLabel = "tree check";
  static constexpr uint32_t kGrain = 256;
  static constexpr bool kUsesLanes = true;
  Tree tree;

  THRONG_HD void operator()(const SimParams& sim, uint32_t job) const {
    const uint32_t count = *tree.sum.count;
    if (count == 0) {
      return;
    }
    const uint32_t slot = job * kSourcesInAJob;
    const SpaceLanes at = SpaceLanes::gather(
        tree.sorted, [&](uint32_t lane) { return place_of_sample(sim, count, slot % kTreeSamples + lane); });
    const uint32_t length = (count + kSampleParts - 1) / kSampleParts;
    const uint32_t begin = slot / kTreeSamples * length;
    SpaceLanes pull;
    SourceLanes strongest{0.0F};
    for (uint32_t other = begin, end = glm::min(begin + length, count); other < end; ++other) {
      const PointSource source = tree.sorted[other];
      const SpaceLanes way = at.way_to(vector_of<3>(source));
      const SourceLanes nearness = nearness_of(way, tree.sum.softening_squared);
      const SourceLanes factor = (source.strength * nearness) * (nearness * nearness);
      pull.add(factor, way);
      strongest = greater(strongest, factor * way.dot(way) * factor);
    }
    for (uint32_t lane = 0; lane < kSourcesInAJob; ++lane) {
      const Vec3 own = pull.in(lane);
      tree.samples[slot + lane] = {own.x, own.y, own.z, lane_of(strongest, lane)};
    }
  }
};

/// Runs over samples, and adds up their squared errors in shares of what is allowed.
struct CompareSamples {
  static constexpr const char* kLabel = SumSamples::kLabel;
  Tree tree;

  THRONG_HD void operator()(const SimParams& sim, uint32_t sample) const {
    // Where the pulls cancel, as in a crystal, the error is a share of this much of the strongest.
    constexpr double kLeastPull = 0.01;
    const uint32_t count = *tree.sum.count;
    if (count == 0 || tree.tally->is_good_enough != 0) {
      return;
    }
    glm::dvec3 exact(0.0);
    float strongest = 0;
    for (uint32_t part = 0; part < kSampleParts; ++part) {
      const PointSource sum = tree.samples[part * kTreeSamples + sample];
      exact += glm::dvec3(vector_of<3>(sum));
      strongest = greater(strongest, sum.strength);
    }
    const glm::dvec3 error =
        glm::dvec3(vector_of<3>(tree.sum.sums[tree.order[place_of_sample(sim, count, sample)]])) - exact;
    const double share = glm::dot(error, error) / tree.allowed_error / tree.allowed_error /
                         glm::max(glm::dot(exact, exact), kLeastPull * kLeastPull * strongest + 1e-200);
    atomic_add(tree.tally->squared_errors,
               static_cast<int64_t>(lesser(static_cast<float>(share), 0x1p30F) * kErrorUnits));
  }
};

/// One thread decides whether the walk stands, and sets the opening for the next.
struct JudgeError {
  static constexpr const char* kLabel = SumSamples::kLabel;
  Tree tree;

  THRONG_HD void operator()(const SimParams& sim, uint32_t /*thread*/) const {
    // In shares of the error that is allowed. They leave a margin, since the samples are few.
    constexpr float kAim = 0.55F;
    constexpr float kMost = 0.8F;
    TreeTally& tally = *tree.tally;
    if (tally.is_good_enough != 0 || sim.active() == 0) {
      tally.is_good_enough = 1;
      return;
    }
    const float share = std::sqrt(static_cast<float>(tally.squared_errors) / (kErrorUnits * kTreeSamples));
    const float opening = tree.opening();
    const bool stands = share <= kMost || opening <= Tree::kNarrowest;
    // The error grows about as the opening's third or fourth power.
    const float change = std::pow(kAim / greater(share, 0.1F), stands ? 0.1F : 0.33F);
    *tree.accuracy = {bounded(change * opening, Tree::kNarrowest, Tree::kWidest), share * tree.allowed_error};
    tally = {0, 0, stands ? 1U : 0U};
  }
};

}  // namespace throng
