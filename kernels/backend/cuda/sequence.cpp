#include "kernels/backend/cuda/sequence.hpp"

#include <algorithm>
#include <cstring>

namespace throng::cuda {

void PassSequence::add(const PassHandle& handle, const void* pass, uint32_t count) {
  if (count == 0) {
    return;
  }
  if (const uint32_t kind = kernel_->kind_of(handle.type); kind == kNone) {
    spoil();
  } else {
    add(static_cast<uint16_t>(kind), count, pass, handle.size);
    width_ = std::max(width_, count);
  }
}

void PassSequence::add(uint16_t kind, uint32_t count, const void* arguments, size_t bytes) {
  Noted& item = items_.emplace_back(Noted{kind, count, std::vector<uint32_t>((bytes + 3) / 4)});
  std::memcpy(item.arguments.data(), arguments, bytes);
}

Program PassSequence::program_from(size_t& next) const {
  constexpr size_t kItemWords = sizeof(Program::Item) / sizeof(uint32_t);
  std::vector<uint32_t> starts = {0};
  const size_t first = next;
  for (; next < items_.size() &&
         starts.back() + kItemWords + items_[next].arguments.size() <= Program::kMostWords;
       ++next) {
    starts.push_back(starts.back() + kItemWords + items_[next].arguments.size());
  }
  Program program{starts.back(), {}};
  for (size_t index = first; index < next; ++index) {
    const Noted& noted = items_[index];
    const Program::Item item{
        noted.kind, static_cast<uint16_t>(index + 1 == otherwise_ ? program.size : starts[index - first + 1]),
        noted.kind == Program::kBranch ? starts.at(otherwise_) : noted.count};
    uint32_t* const words = program.words + starts[index - first];
    std::memcpy(words, &item, sizeof item);
    std::ranges::copy(noted.arguments, words + kItemWords);
  }
  return program;
}

cudaError_t PassSequence::run(const CudaQueue& queue, uint32_t times, uint32_t blocks,
                              uint32_t* block_sums) const {
  std::vector<Program> programs;
  for (size_t next = 0; next < items_.size();) {
    programs.push_back(program_from(next));
  }
  const bool is_whole = programs.size() == 1;
  cudaError_t error = cudaSuccess;
  for (uint32_t turn = 0; turn < (is_whole ? 1 : times); ++turn) {
    for (const Program& program : programs) {
      error = error == cudaSuccess ? kernel_->launch(queue, program, is_whole ? times : 1, blocks, block_sums)
                                   : error;
    }
  }
  return error;
}

}  // namespace throng::cuda
