// Builds the tree anew from the sources.
#pragma once

#include "kernels/systems/long_range/tree.hpp"

namespace throng {

/// Runs over sources. The curve then covers them alone, however much larger the world is.
struct MeasureExtent {
  static constexpr const char* kLabel = Tree::kLabel;
  Tree tree;

  THRONG_HD void operator()(const SimParams& /*sim*/, uint32_t index) const {
    if (index < *tree.sum.count) {
      const Vec3 far = glm::abs(vector_of<3>(tree.sum.sources[index]));
      atomic_max(tree.tally->extent, bits_of(greater(greater(far.x, far.y), greater(far.z, 1e-30F))));
    }
  }
};

inline constexpr int kCurveBits = 21;

/// A cell's place along Hilbert's curve, by Skilling's (2004) transform.
template <int Dims>
THRONG_HD uint64_t place_on_curve(glm::uvec3 cell) {
  for (uint32_t bit = 1U << (kCurveBits - 1); bit > 1; bit /= 2) {
    for (int axis = 0; axis < Dims; ++axis) {
      // The finer bits are mirrored, or exchanged with those of the first axis.
      const bool mirrors = (cell[axis] & bit) != 0;
      const uint32_t exchanged = mirrors ? 0 : (cell.x ^ cell[axis]) & (bit - 1);
      cell.x ^= mirrors ? bit - 1 : exchanged;
      cell[axis] ^= exchanged;
    }
  }
  uint64_t place = 0;
  for (int bit = kCurveBits - 1; bit >= 0; --bit) {
    for (int axis = 0; axis < Dims; ++axis) {
      place = 2 * place + (cell[axis] >> bit & 1U);
    }
  }
  for (uint32_t shift = 1; shift < 64; shift *= 2) {
    place ^= place >> shift;  // from Gray's code
  }
  return place;
}

/// Runs over the room for sources. What is unused sorts to the end.
struct MakeCurveKeys {
  static constexpr const char* kLabel = Tree::kLabel;
  static constexpr uint32_t kGrain = 512;
  Tree tree;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    tree.indices[index] = index;
    if (index >= *tree.sum.count) {
      tree.keys[index] = ~uint64_t{0};
      return;
    }
    constexpr int kHalf = 1 << (kCurveBits - 1);
    const Vec3 at = vector_of<3>(tree.sum.sources[index]) * (kHalf / float_of(tree.tally->extent));
    const glm::uvec3 cell(
        glm::clamp(glm::ivec3(floor_of(at.x), floor_of(at.y), floor_of(at.z)), -kHalf, kHalf - 1) + kHalf);
    tree.keys[index] = (sim.features & feature::k3D) != 0 ? place_on_curve<3>(cell) : place_on_curve<2>(cell);
  }
};

/// Runs over the leaves' places.
struct GatherSources {
  static constexpr const char* kLabel = Tree::kLabel;
  Tree tree;

  THRONG_HD void operator()(const SimParams& /*sim*/, uint32_t place) const {
    if (place == 0) {
      *tree.tally = {};
    }
    if (const uint32_t count = *tree.sum.count; place < tree.leaves() * Tree::kLeafSize) {
      PointSource source = tree.sum.sources[tree.order[glm::min(place, count - 1)]];
      source.strength = place < count ? source.strength : 0;
      tree.sorted[place] = source;
    }
  }
};

/// Runs over leaves, each of which climbs towards the root (Apetrei 2014). Of two halves, the one that is done
/// later joins them, always in the same order.
struct BuildCells {
  static constexpr const char* kLabel = Tree::kLabel;
  static constexpr uint32_t kGrain = 256;
  Tree tree;

  THRONG_HD void operator()(const SimParams& /*sim*/, uint32_t leaf) const {
    const uint32_t leaves = tree.leaves();
    if (leaf >= leaves) {
      return;
    }
    TreeCell cell = leaf_cell(leaf);
    while (true) {
      const uint32_t first = cell.first_leaf;
      const uint32_t last = cell.links.last_leaf;
      const bool is_first_half = first == 0 || (last + 1 < leaves && is_closer(last, first - 1));
      const uint32_t split = is_first_half ? last : first - 1;
      // The power was measured on a star cluster. Where charges cancel, the near ones matter as much as any.
      cell.links.caution = tree.is_signed ? 1 : std::pow(greater(cell.mixed.extra, 1e-30F), 0.07F);
      tree.cells[2 * split + (is_first_half ? 0 : 1)] = cell;
      if (split + 1 == leaves || arrive(tree.arrivals[split]) % 2 == 0) {
        return;
      }
      cell = joined(tree.cells[2 * split], tree.cells[2 * split + 1]);
    }
  }

 private:
  /// Whether the leaf `one` shares a smaller cell of the curve with its successor than the leaf `other` does.
  [[nodiscard]] THRONG_HD bool is_closer(uint32_t one, uint32_t other) const {
    const auto difference = [&](uint32_t leaf) {
      return tree.sorted_keys[size_t{leaf} * Tree::kLeafSize] ^
             tree.sorted_keys[size_t{leaf + 1} * Tree::kLeafSize];
    };
    return difference(one) != difference(other) ? difference(one) < difference(other)
                                                : (one ^ (one + 1)) < (other ^ (other + 1));
  }

  /// Adds the moments of what lies at `offset` from the cell's centre and has this dipole of its own.
  THRONG_HD static void add(TreeCell& cell, float strength, Vec3 dipole, Vec3 offset) {
    const auto products = [](Vec3 a, Vec3 b) { return Vec3(a.x * b.y, a.x * b.z, a.y * b.z); };
    const Vec3 moved = dipole + strength * offset;
    cell.links.strength += strength;
    cell.dipole.value += moved;
    cell.squares.value += (moved + dipole) * offset;
    cell.squares.extra += glm::dot(moved + dipole, offset);
    cell.mixed.value += products(moved, offset) + products(offset, dipole);
  }

  [[nodiscard]] THRONG_HD TreeCell leaf_cell(uint32_t leaf) const {
    const PointSource* sources = tree.sorted + size_t{leaf} * Tree::kLeafSize;
    const Vec3 first = vector_of<3>(sources[0]);
    TreeCell cell{};
    cell.links = {0, kNone, leaf, 0};
    cell.first_leaf = leaf;
    cell.low = cell.high = first;
    Vec3 weighted(0.0F);
    for (uint32_t k = 0; k < Tree::kLeafSize; ++k) {
      const Vec3 at = vector_of<3>(sources[k]);
      weighted += std::fabs(sources[k].strength) * (at - first);
      cell.mixed.extra += std::fabs(sources[k].strength);
      cell.low = glm::min(cell.low, at);
      cell.high = glm::max(cell.high, at);
    }
    cell.bound = {first + weighted / greater(cell.mixed.extra, 1e-36F), 1e-36F};
    for (uint32_t k = 0; k < Tree::kLeafSize; ++k) {
      const Vec3 offset = vector_of<3>(sources[k]) - cell.bound.centre;
      add(cell, sources[k].strength, Vec3(0.0F), offset);
      cell.bound.radius_squared = greater(cell.bound.radius_squared, length_squared(offset));
    }
    return cell;
  }

  THRONG_HD static TreeCell joined(const TreeCell& a, const TreeCell& b) {
    TreeCell cell{};
    cell.links = {0, 2 * a.links.last_leaf, b.links.last_leaf, 0};
    cell.first_leaf = a.first_leaf;
    cell.squares = {a.squares.value + b.squares.value, a.squares.extra + b.squares.extra};
    cell.mixed = {a.mixed.value + b.mixed.value, a.mixed.extra + b.mixed.extra};
    cell.low = glm::min(a.low, b.low);
    cell.high = glm::max(a.high, b.high);
    const Vec3 centre =
        a.bound.centre + b.mixed.extra / greater(cell.mixed.extra, 1e-36F) * (b.bound.centre - a.bound.centre);
    add(cell, a.links.strength, a.dipole.value, a.bound.centre - centre);
    add(cell, b.links.strength, b.dipole.value, b.bound.centre - centre);
    const auto reach = [&](const TreeCell& half) {
      return glm::distance(half.bound.centre, centre) + std::sqrt(half.bound.radius_squared);
    };
    const float to_corner = length_squared(glm::max(centre - cell.low, cell.high - centre));
    cell.bound = {centre, greater(lesser(square(greater(reach(a), reach(b))), to_corner), 1e-36F)};
    return cell;
  }
};

}  // namespace throng
