// Picks the back end that the user asked for.
#pragma once

#include <memory>
#include <string>

namespace throng {

class Backend;

struct BackendChoice {
  std::string kind = "auto";  ///< "auto", "cuda" or "cpu"
  int threads = 0;            ///< 0 for all usable cores
  int device = 0;             ///< among the GPUs

  [[nodiscard]] int thread_count() const;

  /// Holds the calling thread's parallel loops to that count. Spawning runs on the host with either back end.
  void limit_host_threads() const;

  /// "cuda" with no usable GPU throws DeviceError.
  [[nodiscard]] std::shared_ptr<Backend> make() const;

  /// Why the CPU is taken, or an empty string if it is not.
  [[nodiscard]] std::string reason_for_cpu() const;
};

}  // namespace throng
