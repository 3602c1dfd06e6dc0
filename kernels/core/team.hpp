// Jobs that are too long for one thread of a GPU, and too few to fill it. A warp does each together.
#pragma once

#include "kernels/core/math.hpp"

namespace throng {

/// The threads that do one job. On a CPU that is always one.
class Team {
 public:
  /// The indices of a pass that calls `do_jobs`. Its warps must be whole.
  static constexpr uint32_t threads_for(uint32_t jobs) { return (jobs + kWarp - 1) / kWarp * kWarp; }

  /// The job of one of those indices, which may lie past the last. Jobs in a row tend to be due together, so a
  /// warp takes some that are far apart.
  THRONG_HD static uint32_t job_of(uint32_t index, [[maybe_unused]] uint32_t jobs) {
#ifdef __CUDA_ARCH__
    return index % kWarp * ((jobs + kWarp - 1) / kWarp) + index / kWarp;
#else
    return index;
#endif
  }

  /// Each thread of the pass must call this once. It calls `work(job, team)` for the job of each that
  /// `has_job`: with the whole warp if that `is_long`, and otherwise with that thread alone.
  template <class Work>
  THRONG_HD static void do_jobs(uint32_t job, bool has_job, [[maybe_unused]] bool is_long, Work&& work) {
#ifdef __CUDA_ARCH__
    uint32_t shared = __ballot_sync(~0U, has_job && is_long);
    if (has_job && !is_long) {
      work(job, Team(0, 1));
    }
    for (; shared != 0; shared &= shared - 1) {
      work(__shfl_sync(~0U, job, static_cast<int>(lowest_bit(shared))), Team(threadIdx.x % kWarp, kWarp));
    }
#else
    if (has_job) {
      work(job, Team(0, 1));
    }
#endif
  }

  [[nodiscard]] THRONG_HD bool is_first() const { return rank_ == 0; }

  /// Shares out `begin` up to `end`, and returns whether any `task(index)` did. Each thread then sees what the
  /// others have written.
  template <class Task>
  THRONG_HD bool any_of(int begin, int end, Task&& task) const {
    bool any = false;
    THRONG_NO_UNROLL
    for (int index = begin + static_cast<int>(rank_); index < end; index += static_cast<int>(size_)) {
      any |= task(index);
    }
#ifdef __CUDA_ARCH__
    if (size_ > 1) {
      __syncwarp();
      any = __any_sync(~0U, any);
    }
#endif
    return any;
  }

 private:
  static constexpr uint32_t kWarp = 32;

  THRONG_HD Team(uint32_t rank, uint32_t size) : rank_(rank), size_(size) {}

  uint32_t rank_;
  uint32_t size_;
};

}  // namespace throng
