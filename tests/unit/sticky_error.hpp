// A CUDA error that does not go away, made on the host. A real one, such as a kernel's write through a null
// pointer, can leave the GPU unable to draw for other processes too.
#pragma once

namespace throng::test {

/// While one lives, each wait for the GPU reports an illegal address, so nothing can be read back from it.
struct StickyError {
  StickyError();
  StickyError(const StickyError&) = delete;
  StickyError& operator=(const StickyError&) = delete;
  ~StickyError();
};

}  // namespace throng::test
