// Which drivers and cards a build runs on, by NVIDIA's guide "CUDA Compatibility". It calls no CUDA function.
#pragma once

#include <string>

namespace throng::cuda {

/// Each is 1000 × major + 10 × minor, as CUDA counts them.
struct Versions {
  int toolkit = 0;  ///< that made this build
  int driver = 0;   ///< the newest CUDA that the driver knows; 0 without a driver

  /// Machine code runs under any driver of the Toolkit's major version, or a later one.
  [[nodiscard]] bool are_compatible() const { return driver / 1000 >= toolkit / 1000; }

  /// A driver compiles no PTX from a Toolkit newer than itself.
  [[nodiscard]] bool can_compile_ptx() const { return driver >= toolkit; }

  /// Of compatible versions, in words.
  [[nodiscard]] std::string describe() const;

  /// What to do when CUDA refuses the driver.
  [[nodiscard]] std::string driver_advice() const;

  /// What to do when the build has no code that a card can run. `capability` is 86 for 8.6, or 0 if unknown.
  [[nodiscard]] std::string code_advice(int capability) const;
};

}  // namespace throng::cuda
