#include "sticky_error.hpp"

#include <atomic>

namespace throng::test {
namespace {

constexpr int kIllegalAddress = 700;
std::atomic<bool> gpu_has_failed = false;

}  // namespace

StickyError::StickyError() { gpu_has_failed = true; }

StickyError::~StickyError() { gpu_has_failed = false; }

// The names are those of the linker's --wrap. A build without CUDA has no real one, and calls none.
// NOLINTBEGIN(misc-use-internal-linkage): the linker must see them
[[gnu::weak]] int real_wait(void* stream) asm("__real_cudaStreamSynchronize");
int wrapped_wait(void* stream) asm("__wrap_cudaStreamSynchronize");
[[gnu::weak]] int real_last_error() asm("__real_cudaGetLastError");
int wrapped_last_error() asm("__wrap_cudaGetLastError");
// NOLINTEND(misc-use-internal-linkage)

int wrapped_wait(void* stream) {
  const int error = real_wait(stream);
  return gpu_has_failed ? kIllegalAddress : error;
}

int wrapped_last_error() {
  const int error = real_last_error();
  return gpu_has_failed ? kIllegalAddress : error;
}

}  // namespace throng::test
