// The long-range system: charges, mutual gravity, uniform fields and a trap. law.hpp has the equations.
#pragma once

#include "kernels/core/particle.hpp"
#include "kernels/core/system.hpp"

namespace throng {

/// A charge or a mass. Lengths are in world sizes and the strongest is 1, so floats serve at any scale.
struct alignas(16) PointSource {
  float x, y, z;
  float strength;
};

/// One sum over all pairs. It is made in parts, so that a few thousand sources still fill a GPU. The parts
/// follow from the count and never from the capacity, so that sums repeat.
struct PairSum {
  static constexpr const char* kLabel = "all pairs";
  static constexpr uint32_t kTile = 512;  ///< sources that the GPU takes together

  PointSource* sources;
  PointSource* sums;  ///< a row of `stride` pulls for each part
  const uint32_t* count;
  uint32_t stride;
  uint32_t rows;
  float softening_squared;  ///< never 0, so that a particle's pull on itself is
};

/// The field of all charges, or of all masses.
struct MutualField {
  const PointSource* sums = nullptr;  ///< as in a PairSum; null if this law is not in use
  uint32_t stride = 0;
  uint32_t rows = 2;
  float inverse_strongest = 0;
  float scale = 0;  ///< from the sum to V/m or m/s²; 0 if this law is not in use

  /// At the source with this rank.
  [[nodiscard]] THRONG_HD Vec3 field_at(uint32_t rank) const {
    Vec3 sum(0.0F);
    constexpr uint32_t kTogether = 8;  // rows whose loads overlap
    for (uint32_t first = 0; sums != nullptr && rank < stride && first < rows; first += kTogether) {
      THRONG_UNROLL
      for (uint32_t row = first; row < first + kTogether; ++row) {
        sum += vector_of<3>(row < rows ? sums[size_t{row} * stride + rank] : PointSource{});
      }
    }
    return scale * sum;
  }
};

/// All that acts at a distance: the two sums over pairs, the uniform fields and the trap.
struct Fields {
  MutualField coulomb;
  MutualField newton;
  const uint32_t* charge_ranks = nullptr;  ///< of each particle among the charged; null if all are charged
  float inverse_size = 0;                  ///< 1/m; a power of two, so that scaling rounds nothing
  float dither = 0;     ///< world sizes by which sources are shaken, which parts those at one point
  Vec3 electric{0.0F};  ///< V/m
  Vec3 magnetic{0.0F};  ///< T
  Vec3 trap_centre{0.0F};
  Vec3 trap_stiffness{0.0F};  ///< N/m

  [[nodiscard]] THRONG_HD uint32_t rank_of_charge(uint32_t index) const {
    return charge_ranks != nullptr ? charge_ranks[index] : index;
  }
};

/// What rounding has dropped from a particle's position and velocity. Orbits take many small steps.
struct alignas(16) Residue {
  Vec3 position;
  Vec3 velocity;
  glm::uvec2 unused;  ///< zero; it takes the place of padding, which could hold anything
};

/// It has no behaviour: a crowd's charge and mass are all that it needs.
struct LongRangeSystem : SystemParts<LongRangeSystem> {
  /// Exists only in scenes with fields, where rounding would otherwise spoil orbits.
  struct Columns {
    Residue* residue = nullptr;

    template <class Visit>
    THRONG_HD static void declare(Visit&& visit) {
      visit("residue", feature::kFields, &Columns::residue);
    }
  };

  /// What the law and the sums over pairs read.
  struct Arrays {
    Fields fields;
  };
};

}  // namespace throng
