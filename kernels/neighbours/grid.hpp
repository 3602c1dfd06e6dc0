// The uniform grid. Particles are stored in cell order, so a row of cells is one run of indices.
#pragma once

#include "kernels/core/math.hpp"

namespace throng {

/// Where a particle goes at the next sort. `cell` is kNone for one that has left.
struct alignas(8) CellSlot {
  uint32_t cell;
  uint32_t slot;
};

/// One level of cells. A world with more than the table has room for is folded onto it: cells that lie `size`
/// apart share an entry, and the distance test tells their particles apart.
struct Lattice {
  Vec3 origin{0.0F};
  Vec3 inverse_cell{0.0F};
  glm::ivec3 span{1};  ///< cells across the world; on a periodic axis a multiple of `size`
  glm::ivec3 size{1};  ///< cells across the table
  glm::vec<3, bool> periodic{false};
  uint32_t first_cell = 0;

  Vec3 key_scale{0.0F};      ///< 1/m
  float keys_per_metre = 0;  ///< the largest of those
  float key_slack = 0;       ///< what rounding can add to a distance between keys

  bool operator==(const Lattice&) const = default;

  [[nodiscard]] THRONG_HD int coordinate(float position, int axis) const {
    return glm::clamp(floor_of((position - origin[axis]) * inverse_cell[axis]), 0, span[axis] - 1);
  }

  template <bool Wraps, int Dims>
  [[nodiscard]] THRONG_HD uint32_t cell_at(Vec<Dims> position) const {
    int cell = 0;
    for (int axis = Dims - 1; axis >= 0; --axis) {
      const int at = coordinate(position[axis], axis);
      cell = cell * size[axis] + (Wraps && at >= size[axis] ? at % size[axis] : at);
    }
    return first_cell + cell;
  }

  template <int Dims>
  [[nodiscard]] THRONG_HD uint32_t key_at(Vec<Dims> position) const {
    uint32_t key = 0;
    for (int axis = 0; axis < Dims; ++axis) {
      key |= (static_cast<uint32_t>(floor_of(position[axis] * key_scale[axis])) & 0xFFU) << (8 * axis);
    }
    return key;
  }
};

/// The second level, if there is one, holds a few large bodies, so that the cells of the rest can stay small.
/// Where people stand in a 3D world, it is flat and holds them alone, and a search keeps to one level.
struct Grid {
  Lattice levels[2];         // NOLINT(modernize-avoid-c-arrays): std::array is not device code
  uint32_t level_count = 0;  ///< 0 if no law needs neighbours: then each particle is its own cell
  uint32_t cell_count = 0;
  float extra_radius =
      0;  ///< m by which bodies on the coarse level can be larger than SimParams::largest_radius
  uint32_t contact_rows =
      0;  ///< the most rows of fine cells that one of them can touch, if SumLargeContacts sums its contacts
  uint32_t contact_jobs = 0;

  uint32_t* counts = nullptr;  ///< zero between sorts
  uint32_t* starts = nullptr;  ///< cell_count + 1 entries
  CellSlot* cell_slots = nullptr;
  uint32_t* members = nullptr;  ///< of each cell in turn, by their index before the sort
  uint32_t* keys = nullptr;     ///< of the particles in `now`

  [[nodiscard]] THRONG_HD bool sorts() const { return level_count > 0; }
};

/// Of the rows of cells round a point, every `stride`-th from the `first`. So threads can share one search.
struct RowShare {
  int first = 0;
  int stride = 1;
};

/// Steps through the runs of particles whose cells overlap a box around a point, in a fixed order.
template <int Dims, bool Wraps>
class GridRuns {
 public:
  THRONG_HD GridRuns(const Lattice& grid, const uint32_t* starts, Vec<Dims> point, float range)
      : starts_(starts), size_(grid.size), first_cell_(grid.first_cell) {
    for (int axis = 0; axis < Dims; ++axis) {
      const bool wraps = Wraps && grid.periodic[axis];
      const auto cell = [&](float position) {
        return wraps ? floor_of((position - grid.origin[axis]) * grid.inverse_cell[axis])
                     : grid.coordinate(position, axis);
      };
      first_[axis] = cell(point[axis] - range);
      count_[axis] = cell(point[axis] + range) - first_[axis] + 1;
      if constexpr (Wraps) {
        count_[axis] = glm::min(count_[axis], size_[axis]);
        if (first_[axis] < 0 || first_[axis] >= size_[axis]) {
          first_[axis] = (first_[axis] % size_[axis] + size_[axis]) % size_[axis];
        }
      }
    }
    cell_ = first_cell_ + (first_.z * size_.y + first_.y) * size_.x + first_.x;
    to_next_layer_ = (size_.y - count_.y + 1) * size_.x;
    left_ = count_.y * count_.z * (Wraps && first_.x + count_.x > size_.x ? 2 : 1);
  }

  /// Leaves only some of the rows, or none if there are too few.
  THRONG_HD void keep_rows(RowShare share) {
    static_assert(Wraps);
    const int rows = count_.y * count_.z;
    left_ = share.first < rows ? left_ / rows * ((rows - 1 - share.first) / share.stride + 1) : 0;
    y_ = share.first % count_.y;
    z_ = share.first / count_.y;
    stride_ = share.stride;
  }

  /// The same for any grid, if the share is less than the whole. Returns whether there is a run to take.
  THRONG_HD bool take(RowShare share) {
    if constexpr (Wraps) {
      if (share.stride > 1) {
        keep_rows(share);
        return any_left();
      }
    }
    return true;
  }

  [[nodiscard]] THRONG_HD bool any_left() const { return left_ > 0; }

  /// Sets the next run, which may be empty.
  THRONG_HD void next(uint32_t& begin, uint32_t& end) {
    --left_;
    if constexpr (Wraps) {
      next_wrapped(begin, end);
    } else {
      begin = starts_[cell_];
      end = starts_[cell_ + count_.x];
      y_ = y_ + 1 == count_.y ? 0 : y_ + 1;
      cell_ += Dims == 3 && y_ == 0 ? to_next_layer_ : size_.x;
    }
  }

 private:
  THRONG_HD void next_wrapped(uint32_t& begin, uint32_t& end) {
    const auto wrapped = [&](int step, int axis) {
      return first_[axis] + step - (first_[axis] + step >= size_[axis] ? size_[axis] : 0);
    };
    const uint32_t row = first_cell_ + ((Dims == 3 ? wrapped(z_, 2) * size_.y : 0) + wrapped(y_, 1)) * size_.x;
    int from = first_.x;
    int to = from + count_.x;
    if (to > size_.x) {
      past_seam_ = !past_seam_;
      from = past_seam_ ? from : 0;
      to = past_seam_ ? size_.x : to - size_.x;
    }
    begin = starts_[row + from];
    end = starts_[row + to];
    y_ += past_seam_ ? 0 : stride_;
    if (y_ >= count_.y) {
      z_ += stride_ == 1 ? 1 : y_ / count_.y;
      y_ = stride_ == 1 ? 0 : y_ % count_.y;
    }
  }

  const uint32_t* starts_;
  glm::ivec3 size_;
  uint32_t first_cell_;
  glm::ivec3 first_{0};
  glm::ivec3 count_{1};
  uint32_t cell_ = 0;
  uint32_t to_next_layer_ = 0;
  int left_ = 0;
  int y_ = 0;
  int z_ = 0;
  int stride_ = 1;
  bool past_seam_ = false;  ///< the row goes on from the table's left side
};

}  // namespace throng
