#pragma once

#include <chrono>

namespace throng {

/// Wall time since it was made, on a clock that never jumps. Assign a new one to start again.
class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace throng
