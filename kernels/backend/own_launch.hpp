// A job of a user's behaviour, as a back end sees it.
#pragma once

#include <cstdint>

namespace throng {

/// A kernel that was built in has a `symbol`. One that was compiled at run time lies in an `image`, which must
/// stay where it is for as long as the program runs.
struct OwnKernel {
  const void* symbol = nullptr;
  const void* image = nullptr;
  const char* name = nullptr;
};

struct OwnLaunch {
  const char* label;
  const void* sim;  ///< the behaviour's OwnSim, on the host
  std::uint32_t job;
  void (*run)(const void* sim, std::uint32_t job, std::uint32_t begin, std::uint32_t end);
  OwnKernel kernel;
  std::uint32_t pass;  ///< the kernel's second argument
};

}  // namespace throng
