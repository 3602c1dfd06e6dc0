#include "kernels/backend/cuda/lender.hpp"

#include "kernels/backend/cuda/errors.hpp"

namespace throng::cuda {

Lender::Lender() {
  check(cudaEventCreateWithFlags(&borrowers_done_, cudaEventDisableTiming), "create an event");
  check(cudaEventCreateWithFlags(&written_, cudaEventDisableTiming), "create an event");
}

Lender::~Lender() {
  for (const auto& [bytes, block] : spare_) {
    cudaFree(block);
  }
  cudaEventDestroy(borrowers_done_);
  cudaEventDestroy(written_);
}

std::shared_ptr<Loan> Lender::lend(size_t bytes, cudaStream_t stream) {
  bytes = std::max<size_t>(bytes, 1);
  void* block = nullptr;
  {
    const std::scoped_lock lock(mutex_);
    if (const auto found = spare_.lower_bound(bytes); found != spare_.end() && found->first / 2 <= bytes) {
      std::tie(bytes, block) = *found;
      spare_.erase(found);
    }
  }
  const bool is_used = block != nullptr;
  if (!is_used) {
    check(cudaMalloc(&block, bytes), "allocate memory");
  }
  std::shared_ptr<Loan> loan(new Loan{static_cast<std::byte*>(block)},
                             [lender = shared_from_this(), bytes](const Loan* returned) {
                               lender->take_back(*std::unique_ptr<const Loan>(returned), bytes);
                             });
  loan->hold_up = [this](std::uintptr_t theirs) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): DLPack names a stream by a number
    check(cudaStreamWaitEvent(reinterpret_cast<cudaStream_t>(theirs), written_), "wait for an event");
  };
  if (is_used) {
    wait_for_borrowers(stream);  // the last may have dropped it with work still queued
  }
  return loan;
}

void Lender::seal(cudaStream_t stream) { check(cudaEventRecord(written_, stream), "record an event"); }

void Lender::wait_for_borrowers(cudaStream_t stream) {
  check(cudaEventRecord(borrowers_done_, cudaStreamLegacy), "record an event");
  check(cudaStreamWaitEvent(stream, borrowers_done_), "wait for an event");
}

void Lender::take_back(const Loan& loan, size_t bytes) noexcept {
  constexpr size_t kMostSpare = 16;
  if (!loan.is_in_default_stream) {
    cudaFree(loan.data);  // it waits for all streams
    return;
  }
  const std::scoped_lock lock(mutex_);
  if (spare_.size() == kMostSpare) {
    // The size that is farthest from what is asked for now.
    const auto stale = spare_.begin()->first * 2 < bytes ? spare_.begin() : std::prev(spare_.end());
    cudaFree(stale->second);
    spare_.erase(stale);
  }
  spare_.emplace(bytes, loan.data);
}

}  // namespace throng::cuda
