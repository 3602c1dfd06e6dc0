// The uniform grid. Particles are stored in cell order, so a row of cells is one run of indices.
#pragma once

#include "kernels/core/math.hpp"

namespace throng {

/// Where a particle goes at the next sort. `cell` is kNone for one that has left.
struct alignas(8) Ticket {
  uint32_t cell;
  uint32_t slot;
};

/// A world with more cells than the table has room for is folded onto it: cells that lie `size` apart
/// share an entry, and the distance test tells their particles apart.
struct Grid {
  Vec3 origin{0.0F};
  Vec3 inverse_cell{0.0F};
  glm::ivec3 span{1};  ///< cells across the world; on a periodic axis a multiple of `size`
  glm::ivec3 size{1};  ///< cells across the table
  glm::vec<3, bool> periodic{false};
  bool sorts = false;  ///< false if no law needs neighbours: then each particle is its own cell
  uint32_t cell_count = 0;
  uint32_t* counts = nullptr;  ///< zero between sorts
  uint32_t* starts = nullptr;  ///< cell_count + 1 entries
  Ticket* tickets = nullptr;
  uint32_t* members = nullptr;  ///< of each cell in turn, by their index before the sort

  [[nodiscard]] THRONG_HD int coordinate(float position, int axis) const {
    const float cell = (position - origin[axis]) * inverse_cell[axis];
    return static_cast<int>(bounded(cell, 0, static_cast<float>(span[axis] - 1)));
  }

  template <bool Wraps, int Dims>
  [[nodiscard]] THRONG_HD uint32_t cell_at(Vec<Dims> position) const {
    int cell = 0;
    for (int axis = Dims - 1; axis >= 0; --axis) {
      const int at = coordinate(position[axis], axis);
      cell = cell * size[axis] + (Wraps && at >= size[axis] ? at % size[axis] : at);
    }
    return cell;
  }
};

/// Steps through the runs of particles whose cells overlap a box around a point, in a fixed order.
template <int Dims, bool Wraps>
class GridRuns {
 public:
  THRONG_HD GridRuns(const Grid& grid, Vec<Dims> point, float range) : grid_(grid) {
    for (int axis = 0; axis < Dims; ++axis) {
      const bool wraps = Wraps && grid.periodic[axis];
      const auto cell = [&](float position) {
        return wraps ? static_cast<int>(std::floor(
                           bounded((position - grid.origin[axis]) * grid.inverse_cell[axis], -1e9F, 1e9F)))
                     : grid.coordinate(position, axis);
      };
      first_[axis] = cell(point[axis] - range);
      count_[axis] = cell(point[axis] + range) - first_[axis] + 1;
      if constexpr (Wraps) {
        count_[axis] = glm::min(count_[axis], grid.size[axis]);
        if (first_[axis] < 0 || first_[axis] >= grid.size[axis]) {
          first_[axis] = (first_[axis] % grid.size[axis] + grid.size[axis]) % grid.size[axis];
        }
      }
    }
  }

  /// Sets the next run, which may be empty. Returns false after the last.
  THRONG_HD bool next(uint32_t& begin, uint32_t& end) {
    if (z_ == count_.z) {
      return false;
    }
    const int row = (Dims == 3 ? wrapped(z_, 2) * grid_.size.y : 0) + wrapped(y_, 1);
    int from = first_.x;
    int to = from + count_.x;
    if (Wraps && to > grid_.size.x) {
      past_seam_ = !past_seam_;
      from = past_seam_ ? from : 0;
      to = past_seam_ ? grid_.size.x : to - grid_.size.x;
    }
    begin = grid_.starts[row * grid_.size.x + from];
    end = grid_.starts[row * grid_.size.x + to];
    if (!past_seam_ && ++y_ == count_.y) {
      y_ = 0;
      ++z_;
    }
    return true;
  }

 private:
  [[nodiscard]] THRONG_HD int wrapped(int step, int axis) const {
    const int cell = first_[axis] + step;
    return Wraps && cell >= grid_.size[axis] ? cell - grid_.size[axis] : cell;
  }

  const Grid& grid_;
  glm::ivec3 first_{0};
  glm::ivec3 count_{1};
  int y_ = 0;
  int z_ = 0;
  bool past_seam_ = false;  ///< the row goes on from the table's left side
};

}  // namespace throng
