// Sums one mutual field on the back end: over all pairs, or through a tree.
#pragma once

#include "kernels/step/schedule.hpp"
#include "kernels/systems/long_range/tree.hpp"

namespace throng {

/// What a scene asks of one field.
struct FieldPlan {
  uint64_t particles = 0;
  uint64_t most = kNone;  ///< sources, if some particles are none
  float allowed_error = 0;
  float softening_squared = 0;

  [[nodiscard]] uint64_t sources() const { return std::min(particles, most); }
  /// For fewer sources, the sum over all pairs is as quick.
  [[nodiscard]] bool takes_tree(bool on_gpu) const {
    return allowed_error > 0 && sources() >= (on_gpu ? 50'000U : 8'000U);
  }
};

class FieldSolver {
 public:
  /// `is_signed` says whether strengths may have either sign.
  FieldSolver(Backend& backend, bool is_signed) : backend_(backend), is_signed_(is_signed) {}

  /// As on a GPU, which keeps to the sum over all pairs for longer.
  static size_t bytes_needed(const MutualField& field, const FieldPlan& plan);

  /// Makes the arrays, and points `field` at them. A script has added up to `added` sources.
  void reserve(MutualField& field, const FieldPlan& plan, uint32_t capacity, uint64_t added,
               const Clock* clock);

  /// Null if the law is not in use.
  [[nodiscard]] PointSource* sources() const { return tree_.sum.sources; }
  /// Null if all particles are sources.
  [[nodiscard]] const uint32_t* ranks() const { return ranks_.data(); }
  [[nodiscard]] bool has_tree() const { return tree_.allowed_error > 0; }
  /// The most that there can be.
  [[nodiscard]] uint32_t source_count() const { return tree_.sum.stride; }

  /// Ranks the sources among the particles. It comes before PackSources.
  void rank(uint32_t capacity) const;
  /// These two come after it.
  void sum_pulls() const;
  /// Each source's strength times the others' over their distances, summed, in the sources' units.
  [[nodiscard]] double sum_potential() const;

  [[nodiscard]] TreeAccuracy accuracy() const { return accuracy_.read().front(); }
  void set_accuracy(TreeAccuracy accuracy) { accuracy_.write({&accuracy, 1}); }

 private:
  void build_tree() const;
  /// Calls `launch(first, jobs)` for so many sources, in launches that a desktop's watchdog allows.
  void in_launches(uint32_t sources, const std::function<void(uint32_t, uint32_t)>& launch) const;

  Backend& backend_;
  bool is_signed_;
  Tree tree_{};  ///< its `sum` serves without a tree too
  Array<PointSource> sources_{backend_};
  Array<uint32_t> marks_{backend_};
  Array<uint32_t> ranks_{backend_};
  Array<uint64_t> keys_{backend_};
  Array<uint32_t> indices_{backend_};
  Array<PointSource> sorted_{backend_};
  Array<TreeCell> cells_{backend_};
  Array<uint32_t> arrivals_{backend_};
  Array<PointSource> samples_{backend_};
  Array<TreeAccuracy> accuracy_{backend_, 1};
  Array<TreeTally> tally_{backend_};
};

}  // namespace throng
