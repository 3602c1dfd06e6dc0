// The tree code (Barnes and Hut 1986), which stands in for the sum over all pairs.
//
// The sources are sorted along a Hilbert curve and taken eight to a leaf. A binary tree joins the leaves as the
// curve's cells nest. Each cell holds its moments up to the quadrupole. A source feels a whole cell at once if
// the cell's radius is under `opening` times its distance. Among masses, the opening is wider for light cells,
// whose errors matter less.
#pragma once

#include "kernels/step/sim_params.hpp"

namespace throng {

/// The two halves that meet after leaf i are the cells 2i and 2i + 1, and the root is the first half at the
/// last leaf. So a walk needs no stack: after a cell that ends with leaf i, it goes on with cell 2i + 1.
struct alignas(16) TreeCell {
  // Each 16 bytes are loaded as one.
  struct alignas(16) Bound {
    Vec3 centre;  ///< of the sources, weighted by the size of their strengths
    float radius_squared;
  } bound;
  struct alignas(16) Links {
    float strength;
    uint32_t first_half;  ///< kNone in a leaf
    uint32_t last_leaf;
    float caution;  ///< the square of its opening is that of the root's, times the root's caution over this
  } links;
  struct alignas(16) Moment {
    Vec3 value;
    float extra;
  };
  Moment squares;  ///< Σ q (xx, yy, zz), and their sum
  Moment mixed;    ///< Σ q (xy, xz, yz), and Σ |q|
  Moment dipole;   ///< Σ q (x, y, z)
  Vec3 low;        ///< the corners of its box
  Vec3 high;
  uint32_t first_leaf;
};

/// What the tree keeps from one substep to the next.
struct TreeAccuracy {
  float opening = 0;  ///< 0 before the first walk
  float error = 0;    ///< as it was last measured
};

/// Counters that the passes of one substep share.
struct TreeTally {
  int64_t squared_errors;
  uint32_t extent;  ///< the bits of a float: the largest coordinate
  uint32_t is_good_enough;
};

/// The arrays of one tree.
struct Tree {
  static constexpr const char* kLabel = "tree";
  static constexpr uint32_t kLeafSize = 8;

  PairSum sum;  ///< with one row
  float allowed_error;
  bool is_signed;
  uint64_t* keys;
  uint32_t* indices;
  uint64_t* sorted_keys;
  uint32_t* order;      ///< the sources' indices along the curve
  PointSource* sorted;  ///< the last leaf is filled up with sources of no strength
  TreeCell* cells;
  uint32_t* arrivals;  ///< for each pair of halves; even between builds
  PointSource* samples;
  TreeAccuracy* accuracy;
  TreeTally* tally;

  [[nodiscard]] THRONG_HD uint32_t leaves() const { return (*sum.count + kLeafSize - 1) / kLeafSize; }
  /// The first guess suits a star cluster.
  [[nodiscard]] THRONG_HD float opening() const {
    return accuracy->opening > 0 ? accuracy->opening
                                 : bounded(2.3F * std::sqrt(std::sqrt(allowed_error)), kNarrowest, kWidest);
  }

  static constexpr float kNarrowest = 0.05F;  ///< it gives about the rounding error of floats
  static constexpr float kWidest = 0.95F;
};

}  // namespace throng
