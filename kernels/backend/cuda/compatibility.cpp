#include "kernels/backend/cuda/compatibility.hpp"

namespace throng::cuda {
namespace {

constexpr int kOldestToolkit = 12'040;
constexpr int kTuring = 75;

std::string cuda_name(int version) {
  return "CUDA " + std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

std::string oldest_driver(int toolkit) {
  switch (toolkit / 1000) {
    case 12:
      return "driver 525 or newer";
    case 13:
      return "driver 580 or newer";
    default:
      return "a driver for " + cuda_name(toolkit / 1000 * 1000) + " or newer";
  }
}

}  // namespace

std::string Versions::describe() const {
  return "NVIDIA, for " + cuda_name(driver) +
         (can_compile_ptx()
              ? ""
              : ": it runs this build's machine code, but not its PTX, which is of " + cuda_name(toolkit));
}

std::string Versions::driver_advice() const {
  if (driver == 0) {
    return "the NVIDIA driver is missing; install " + oldest_driver(toolkit) +
           ", with its library libcuda.so.1";
  }
  const std::string mismatch = "the NVIDIA driver is too old: it is for " + cuda_name(driver) +
                               ", and this build for " + cuda_name(toolkit);
  if (are_compatible()) {
    return mismatch + "; install a driver for " + cuda_name(toolkit) + " or newer";
  }
  const bool older_toolkit_will_do = Versions{.toolkit = kOldestToolkit, .driver = driver}.are_compatible();
  return mismatch + "; install " + oldest_driver(toolkit) +
         (older_toolkit_will_do ? ", or build again with a Toolkit of CUDA " + std::to_string(driver / 1000)
                                : "");
}

std::string Versions::code_advice(int capability) const {
  const std::string card = capability > 0 ? "the GPU (sm_" + std::to_string(capability) + ")" : "the GPU";
  if (capability > 0 && capability < kTuring) {
    return card + " is too old; Throng needs Turing (sm_75) or newer";
  }
  const std::string rebuild =
      "build again on this computer with scripts/run, or add the GPU to CMAKE_CUDA_ARCHITECTURES";
  if (can_compile_ptx()) {
    return "this build has no code for " + card + "; " + rebuild;
  }
  return "this build has no machine code for " + card + ", and a driver for " + cuda_name(driver) +
         " cannot compile PTX of " + cuda_name(toolkit) + "; " + rebuild;
}

}  // namespace throng::cuda
