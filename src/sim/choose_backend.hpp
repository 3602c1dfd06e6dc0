// Picks the back end that the user asked for.
#pragma once

#include <memory>
#include <string>

namespace throng {

class Backend;

struct BackendChoice {
  std::string kind = "auto";  ///< "auto", "cuda" or "cpu"
  int threads = 0;            ///< 0 for all cores
  int device = 0;             ///< among the GPUs

  /// "cuda" with no usable GPU throws DeviceError.
  [[nodiscard]] std::shared_ptr<Backend> make() const;

  /// Why the CPU is taken, or an empty string if it is not.
  [[nodiscard]] std::string reason_for_cpu() const;
};

}  // namespace throng
