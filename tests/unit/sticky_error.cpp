#include "sticky_error.hpp"

#include <atomic>

namespace throng::test {
namespace {

std::atomic<bool> gpu_has_failed = false;

}  // namespace

StickyError::StickyError() { gpu_has_failed = true; }

StickyError::~StickyError() { gpu_has_failed = false; }

// The names are those of the linker's --wrap. A build without CUDA has no real one, and calls neither.
// NOLINTBEGIN(misc-use-internal-linkage): the linker must see them
[[gnu::weak]] int real_wait(void* stream) asm("__real_cudaStreamSynchronize");
int wrapped_wait(void* stream) asm("__wrap_cudaStreamSynchronize");
// NOLINTEND(misc-use-internal-linkage)

int wrapped_wait(void* stream) {
  constexpr int kIllegalAddress = 700;
  const int error = real_wait(stream);
  return gpu_has_failed ? kIllegalAddress : error;
}

}  // namespace throng::test
