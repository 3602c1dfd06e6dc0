// Lends GPU memory to scripts. To allocate and free it for each array would take longer than a step.
#pragma once

#include <cuda_runtime_api.h>

#include <map>
#include <mutex>

#include "kernels/backend/backend.hpp"

namespace throng::cuda {

/// It lives until its last loan has come back.
class Lender : public std::enable_shared_from_this<Lender> {
 public:
  Lender();
  Lender(const Lender&) = delete;
  Lender& operator=(const Lender&) = delete;
  ~Lender();

  /// `stream` may write to it at once. Throws DeviceError.
  std::shared_ptr<Loan> lend(size_t bytes, cudaStream_t stream);
  /// Borrowers will wait for all that is queued in `stream` so far.
  void seal(cudaStream_t stream);
  /// Makes `stream` wait for all that is queued in the default stream.
  void wait_for_borrowers(cudaStream_t stream);

 private:
  void take_back(const Loan& loan, size_t bytes) noexcept;

  std::mutex mutex_;
  std::multimap<size_t, std::byte*> spare_;  ///< by size
  cudaEvent_t borrowers_done_ = nullptr;
  cudaEvent_t written_ = nullptr;
};

}  // namespace throng::cuda
