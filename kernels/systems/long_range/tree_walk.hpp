// Sums the pulls, or the potential, through the tree.
//
// Sources that follow each other along the curve walk together: a warp's on a GPU, and a vector's on a CPU.
// They open a cell if any of them must.
#pragma once

#include "kernels/core/lanes.hpp"
#include "kernels/systems/long_range/tree.hpp"

namespace throng {

/// With one, a GPU would spend its time on loading the cells into registers.
inline constexpr uint32_t kSourcesInAThread = 2;

#ifdef __CUDACC__
/// A number for each of a job's sources.
using SourceLanes = Vec2;
inline constexpr uint32_t kSourcesInAJob = kSourcesInAThread;
THRONG_HD Vec2 inverse_sqrt(Vec2 x) { return {inverse_sqrt(x.x), inverse_sqrt(x.y)}; }
THRONG_HD Vec2 greater(Vec2 a, Vec2 b) { return {greater(a.x, b.x), greater(a.y, b.y)}; }
/// Among all that walk together.
THRONG_HD bool is_any_below(Vec2 values, float limit) {
#ifdef __CUDA_ARCH__
  return __any_sync(~0U, lesser(values.x, values.y) < limit);
#else
  return lesser(values.x, values.y) < limit;
#endif
}
THRONG_HD float lane_of(Vec2 lanes, uint32_t lane) { return lane == 0 ? lanes.x : lanes.y; }
THRONG_HD void set_lane(Vec2& lanes, uint32_t lane, float value) {
  lanes = lane == 0 ? Vec2(value, lanes.y) : Vec2(lanes.x, value);
}
#else
/// A number for each of a job's sources.
using SourceLanes = Lanes;
inline constexpr uint32_t kSourcesInAJob = kLanes;
/// Among all that walk together.
inline bool is_any_below(const Lanes& values, float limit) { return (values < Lanes(limit)).bits() != 0; }
inline float lane_of(const Lanes& lanes, uint32_t lane) { return lanes.all[lane]; }
inline void set_lane(Lanes& lanes, uint32_t lane, float value) { lanes.all[lane] = value; }
#endif

/// A vector in space in each lane.
struct SpaceLanes {
  SourceLanes x{0.0F};
  SourceLanes y{0.0F};
  SourceLanes z{0.0F};

  THRONG_HD static SpaceLanes of(Vec3 v) { return {SourceLanes(v.x), SourceLanes(v.y), SourceLanes(v.z)}; }
  /// The places of the sources that `choose(lane)` names.
  template <class Choose>
  THRONG_HD static SpaceLanes gather(const PointSource* sources, Choose&& choose) {
    SpaceLanes at;
    for (uint32_t lane = 0; lane < kSourcesInAJob; ++lane) {
      const PointSource source = sources[choose(lane)];
      set_lane(at.x, lane, source.x);
      set_lane(at.y, lane, source.y);
      set_lane(at.z, lane, source.z);
    }
    return at;
  }

  [[nodiscard]] THRONG_HD SpaceLanes way_to(Vec3 point) const {
    return {point.x - x, point.y - y, point.z - z};
  }
  [[nodiscard]] THRONG_HD SpaceLanes times(const SourceLanes& factor) const {
    return {factor * x, factor * y, factor * z};
  }
  [[nodiscard]] THRONG_HD SourceLanes dot(const SpaceLanes& other) const {
    return x * other.x + y * other.y + z * other.z;
  }
  [[nodiscard]] THRONG_HD Vec3 in(uint32_t lane) const {
    return {lane_of(x, lane), lane_of(y, lane), lane_of(z, lane)};
  }
  THRONG_HD void add(const SourceLanes& factor, const SpaceLanes& vector) {
    x += factor * vector.x;
    y += factor * vector.y;
    z += factor * vector.z;
  }
};

/// The inverse of the softened length.
THRONG_HD SourceLanes nearness_of(const SpaceLanes& way, float softening_squared) {
  return inverse_sqrt(softening_squared + way.x * way.x + way.y * way.y + way.z * way.z);
}

/// A cell's second moments times a vector.
THRONG_HD SpaceLanes stretched(TreeCell::Moment squares, TreeCell::Moment mixed, const SpaceLanes& v) {
  const Vec3 s = squares.value;
  const Vec3 m = mixed.value;
  return {s.x * v.x + m.x * v.y + m.y * v.z, m.x * v.x + s.y * v.y + m.z * v.z,
          m.y * v.x + m.z * v.y + s.z * v.z};
}

/// Calls `from_afar(cell, strength, way to it, nearness)` or `one_by_one(first place of a leaf)`, for all
/// sources.
template <class FromAfar, class OneByOne>
THRONG_HD void walk(const Tree& tree, const SpaceLanes& at, float opening, FromAfar&& from_afar,
                    OneByOne&& one_by_one) {
  const uint32_t end = 2 * tree.leaves() - 1;
  const float widening = 1 / (square(opening) * tree.cells[end - 1].links.caution);
  THRONG_NO_UNROLL
  for (uint32_t next = end - 1; next != end;) {
    const TreeCell& cell = tree.cells[next];
    const TreeCell::Bound bound = cell.bound;
    const TreeCell::Links links = cell.links;
    const SpaceLanes way = at.way_to(bound.centre);
    const SourceLanes squared = way.dot(way);
    next = 2 * links.last_leaf + 1;
    if (!is_any_below(squared, greater(widening * links.caution, 1 / (Tree::kWidest * Tree::kWidest)) *
                                   bound.radius_squared)) {
      from_afar(cell, links.strength, way, inverse_sqrt(squared + tree.sum.softening_squared));
    } else if (links.first_half == kNone) {
      one_by_one(links.last_leaf * Tree::kLeafSize);
    } else {
      next = links.first_half;
    }
  }
}

/// Runs over whole warps of sources from `first` on. Without `Signed`, all strengths have one sign, and no cell
/// has a dipole.
template <bool Signed>
struct WalkTree {
  static constexpr const char* kLabel = "tree walk";
  static constexpr uint32_t kGrain = 16;
  static constexpr bool kUsesLanes = true;
  static constexpr int kBlocks = 7;
  Tree tree;
  uint32_t first;

  THRONG_HD void operator()(const SimParams& /*sim*/, uint32_t job) const {
    const uint32_t count = *tree.sum.count;
    const uint32_t place = first + job * kSourcesInAJob;
    if (!is_any_below(SourceLanes(place < count && tree.tally->is_good_enough == 0 ? 0.0F : 1.0F), 1)) {
      return;
    }
    const SpaceLanes at =
        SpaceLanes::gather(tree.sorted, [&](uint32_t lane) { return glm::min(place + lane, count - 1); });
    SpaceLanes pull;
    walk(
        tree, at, tree.opening(),
        [&](const TreeCell& cell, float strength, const SpaceLanes& way, const SourceLanes& nearness) {
          // In terms of the way over its square, since the seventh power of the nearness could overflow.
          const TreeCell::Moment squares = cell.squares;
          const SourceLanes falloff = nearness * nearness;
          const SpaceLanes inverted = way.times(falloff);
          const SpaceLanes turned = stretched(squares, cell.mixed, inverted);
          SourceLanes along = strength + 7.5F * turned.dot(inverted) + (-1.5F * squares.extra) * falloff;
          if constexpr (Signed) {
            const SpaceLanes dipole = SpaceLanes::of(TreeCell::Moment(cell.dipole).value);
            along += -3.0F * dipole.dot(inverted);
            pull.add(nearness * falloff, dipole);
          }
          pull.add(nearness * along, inverted);
          pull.add(-3.0F * nearness * falloff, turned);
        },
        [&](uint32_t leaf) {
          for (uint32_t k = 0; k < Tree::kLeafSize; ++k) {
            const PointSource source = (tree.sorted + leaf)[k];
            const SpaceLanes way = at.way_to(vector_of<3>(source));
            const SourceLanes nearness = nearness_of(way, tree.sum.softening_squared);
            pull.add((source.strength * nearness) * (nearness * nearness), way);
          }
        });
    for (uint32_t lane = 0; lane < kSourcesInAJob && place + lane < count; ++lane) {
      const Vec3 own = pull.in(lane);
      tree.sum.sums[tree.order[place + lane]] = {own.x, own.y, own.z, 0};
    }
  }
};

/// As SumPotential does, but through the tree and in the curve's order.
struct SumTreePotential {
  static constexpr const char* kLabel = "energy";
  static constexpr uint32_t kGrain = 16;
  static constexpr bool kUsesLanes = true;
  Tree tree;
  float* energies;
  uint32_t first;

  THRONG_HD void operator()(const SimParams& /*sim*/, uint32_t job) const {
    const uint32_t count = *tree.sum.count;
    const uint32_t place = first + job * kSourcesInAJob;
    const SpaceLanes at =
        SpaceLanes::gather(tree.sorted, [&](uint32_t lane) { return glm::min(place + lane, count - 1); });
    SourceLanes potential{0.0F};
    walk(
        tree, at, tree.opening(),
        [&](const TreeCell& cell, float strength, const SpaceLanes& way, const SourceLanes& nearness) {
          const TreeCell::Moment squares = cell.squares;
          const SpaceLanes direction = way.times(nearness);
          const SourceLanes spread =
              1.5F * stretched(squares, cell.mixed, direction).dot(direction) - 0.5F * squares.extra;
          potential +=
              nearness *
              (strength + nearness * (nearness * spread - SpaceLanes::of(cell.dipole.value).dot(direction)));
        },
        [&](uint32_t leaf) {
          for (uint32_t other = leaf; other < leaf + Tree::kLeafSize; ++other) {
            const PointSource source = tree.sorted[other];
            SourceLanes part =
                source.strength * nearness_of(at.way_to(vector_of<3>(source)), tree.sum.softening_squared);
            if (other - place < kSourcesInAJob) {
              set_lane(part, other - place, 0);
            }
            potential += part;
          }
        });
    for (uint32_t lane = 0; lane < kSourcesInAJob && place + lane < count; ++lane) {
      energies[place + lane] = tree.sorted[place + lane].strength * lane_of(potential, lane);
    }
  }
};

}  // namespace throng
