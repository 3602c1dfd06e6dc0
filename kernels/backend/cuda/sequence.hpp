// Several passes in one launch, with a barrier after each. A launch costs more than a pass of a small scene
// does, and within one the device itself can choose what comes next.
#pragma once

#include <vector>

#include "kernels/backend/cuda/kernel.hpp"

namespace throng::cuda {

/// What such a kernel reads: items that follow each other, each with its arguments behind it.
struct Program {
  static constexpr uint32_t kMostWords = 480;  // with SimParams, that is about the 4 KB that a kernel may take
  static constexpr uint16_t kScan = 0xFFFF;
  static constexpr uint16_t kBranch = 0xFFFE;

  struct Item {
    uint16_t kind;   ///< the pass's index among those of the kernel, or one of the above
    uint16_t next;   ///< the word at which to go on
    uint32_t count;  ///< of indices; for a branch, where to go on if its condition is not set
  };
  struct Scan {
    const uint32_t* values;
    uint32_t* sums;
  };

  uint32_t size;
  uint32_t words[kMostWords];  // NOLINT(modernize-avoid-c-arrays): std::array is not device code
};

/// A kernel that has some passes compiled into it.
struct SequenceKernel {
  static constexpr uint32_t kThreads = 512;  ///< in a block

  /// The index of the pass of this type, or kNone.
  uint32_t (*kind_of)(const std::type_info& type);
  /// How many of its blocks fit on one multiprocessor.
  cudaError_t (*blocks_each)(int* blocks);
  /// `block_sums` is scratch, with a word for each block.
  cudaError_t (*launch)(const CudaQueue& queue, const Program& program, uint32_t times, uint32_t blocks,
                        uint32_t* block_sums);
};

/// Whole substeps of a small crowd of people, for one block. A GPU starts only so many launches a second,
/// however many runs share it.
extern const SequenceKernel kWalkersKernel;
/// The end of a substep with NearLists.
extern const SequenceKernel kNearListsKernel;
/// The spring substeps of a substep.
extern const SequenceKernel kSmallBodiesKernel;

/// Passes and scans in their order, as they are noted for one kernel.
class PassSequence {
 public:
  explicit PassSequence(const SequenceKernel& kernel) : kernel_(&kernel) {}

  void add(const PassHandle& handle, const void* pass, uint32_t count);
  void add(Program::Scan scan, uint32_t count) { add(Program::kScan, count, &scan, sizeof scan); }
  /// For work that no such kernel can do.
  void spoil() { fits_ = false; }

  /// These two make a branch of a whole sequence. The first comes before all else.
  void begin_branch(const uint32_t* condition) {
    add(Program::kBranch, 0, static_cast<const void*>(&condition), sizeof condition);
  }
  void begin_otherwise() { otherwise_ = items_.size(); }

  [[nodiscard]] const SequenceKernel& kernel() const { return *kernel_; }
  /// Whether the kernel can do all that was added.
  [[nodiscard]] bool fits() const { return fits_; }
  [[nodiscard]] size_t size() const { return items_.size(); }
  /// The most indices that any of its passes has.
  [[nodiscard]] uint32_t width() const { return width_; }

  [[nodiscard]] cudaError_t run(const CudaQueue& queue, uint32_t times, uint32_t blocks,
                                uint32_t* block_sums) const;

 private:
  struct Noted {
    uint16_t kind;
    uint32_t count;
    std::vector<uint32_t> arguments;
  };

  void add(uint16_t kind, uint32_t count, const void* arguments, size_t bytes);
  /// As many items from `next` on as fit. It moves `next` past them.
  Program program_from(size_t& next) const;

  const SequenceKernel* kernel_;
  std::vector<Noted> items_;
  size_t otherwise_ = 0;  ///< the first item of a branch's second half
  uint32_t width_ = 1;
  bool fits_ = true;
};

}  // namespace throng::cuda
