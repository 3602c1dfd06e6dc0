#include "kernels/systems/long_range/runtime/field_solver.hpp"

#include <numeric>

#include "kernels/backend/launcher.hpp"
#include "kernels/systems/long_range/passes.hpp"

namespace throng {

using FieldLauncher = Launcher<LongRangePasses>;

size_t FieldSolver::bytes_needed(const MutualField& field, const FieldPlan& plan) {
  // The sort takes as much again as its keys and indices.
  constexpr size_t kInTree =
      3 * (sizeof(PointSource) + sizeof(uint64_t) + sizeof(uint32_t)) + 2 * sizeof(TreeCell) / Tree::kLeafSize;
  const size_t each = plan.takes_tree(true) ? kInTree : (1 + field.rows) * sizeof(PointSource);
  return field.scale != 0
             ? plan.sources() * each + (plan.most != kNone ? 2 * sizeof(uint32_t) * plan.particles : 0)
             : 0;
}

void FieldSolver::reserve(MutualField& field, const FieldPlan& plan, uint32_t capacity, uint64_t added,
                          const Clock* clock) {
  const auto room =
      static_cast<uint32_t>(field.scale != 0 ? std::min<uint64_t>(capacity, plan.most + added) : 0);
  const bool is_tree = room > 0 && plan.takes_tree(backend_.on_gpu());
  field.rows = is_tree ? 1 : field.rows;
  field.stride = room;
  const size_t ranked = room > 0 && plan.most != kNone ? capacity + size_t{1} : 0;
  marks_.resize(ranked);
  ranks_.resize(ranked);
  PointSource* sources = sources_.fit(size_t{room} * (1 + field.rows));
  field.sums = sources + room;

  const size_t leaves = is_tree ? (room + Tree::kLeafSize - 1) / Tree::kLeafSize : 0;
  const size_t places = leaves * Tree::kLeafSize;
  keys_.resize(2 * places);
  indices_.resize(2 * places);
  tree_ = {.sum = {sources, sources + room, ranked > 0 ? ranks() + capacity : &clock->count, room, field.rows,
                   plan.softening_squared},
           .allowed_error = is_tree ? std::max(plan.allowed_error, 1e-9F) : 0,
           .is_signed = is_signed_,
           .keys = keys_.data(),
           .indices = indices_.data(),
           .sorted_keys = keys_.data() + places,
           .order = indices_.data() + places,
           .sorted = sorted_.fit(places),
           .cells = cells_.fit(2 * leaves),
           .arrivals = arrivals_.fit(leaves),
           .samples = samples_.fit(is_tree ? kTreeSamples * kSampleParts : 0),
           .accuracy = accuracy_.data(),
           .tally = tally_.fit(is_tree ? 1 : 0)};
}

void FieldSolver::rank(uint32_t capacity) const {
  if (ranks_.size() > 0) {
    FieldLauncher(backend_).run(MarkCharged{marks_.data()}, capacity + 1);
    backend_.scan(marks_.data(), ranks_.data(), capacity + 1);
    FieldLauncher(backend_).run(LimitCount{ranks_.data() + capacity, tree_.sum.stride}, 1);
  }
}

void FieldSolver::build_tree() const {
  const FieldLauncher passes(backend_);
  const uint32_t room = tree_.sum.stride;
  passes.run(MeasureExtent{tree_}, room);
  passes.run(MakeCurveKeys{tree_}, room);
  backend_.sort({tree_.keys, tree_.indices, tree_.sorted_keys, tree_.order, room}, Tree::kLabel);
  passes.run(GatherSources{tree_}, sorted_.span().size);
  passes.run(BuildCells{tree_}, arrivals_.span().size);
}

void FieldSolver::in_launches(uint32_t sources, const std::function<void(uint32_t, uint32_t)>& launch) const {
  constexpr uint32_t kEach = 1U << 21U;
  constexpr uint32_t kWarp = 32 * kSourcesInAThread;
  for (uint32_t first = 0; first < sources; first += kEach) {
    const uint32_t warps = (std::min(kEach, sources - first) + kWarp - 1) / kWarp;
    launch(first, warps * kWarp / (backend_.on_gpu() ? kSourcesInAThread : kSourcesInAJob));
  }
}

void FieldSolver::sum_pulls() const {
  if (!has_tree()) {
    if (sources() != nullptr) {
      backend_.sum_pairs(tree_.sum);
    }
    return;
  }
  constexpr int kMostWalks = 4;
  const FieldLauncher passes(backend_);
  build_tree();
  passes.run(SumSamples{tree_},
             kTreeSamples * kSampleParts / (backend_.on_gpu() ? kSourcesInAThread : kSourcesInAJob));
  for (int turn = 0; turn < kMostWalks; ++turn) {
    in_launches(tree_.sum.stride, [&](uint32_t first, uint32_t jobs) {
      if (is_signed_) {
        passes.run(WalkTree<true>{tree_, first}, jobs);
      } else {
        passes.run(WalkTree<false>{tree_, first}, jobs);
      }
    });
    passes.run(CompareSamples{tree_}, kTreeSamples);
    passes.run(JudgeError{tree_}, 1);
  }
}

double FieldSolver::sum_potential() const {
  uint32_t count = 0;
  if (sources() != nullptr) {
    backend_.download(&count, tree_.sum.count, sizeof count);
  }
  if (count == 0) {
    return 0;
  }
  // The sums are scratch between substeps, and have room for these.
  auto* device_energies = reinterpret_cast<float*>(tree_.sum.sums);
  const FieldLauncher passes(backend_);
  if (has_tree()) {
    build_tree();
    in_launches(count, [&](uint32_t first, uint32_t jobs) {
      passes.run(SumTreePotential{tree_, device_energies, first}, jobs);
    });
  } else {
    const uint64_t each = (uint64_t{1} << 34U) / count + 1;  // for a desktop's watchdog
    for (uint64_t first = 0; first < count; first += each) {
      passes.run(SumPotential{tree_.sum, device_energies, static_cast<uint32_t>(first)},
                 static_cast<uint32_t>(std::min(each, count - first)));
    }
  }
  std::vector<float> energies(count);
  backend_.download(energies.data(), device_energies, std::span(energies).size_bytes());
  return std::accumulate(energies.begin(), energies.end(), 0.0);
}

}  // namespace throng
