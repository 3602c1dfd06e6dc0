// Takes the place of kernels/cuda in a build without the CUDA Toolkit.
#include "kernels/backend/backends.hpp"
#include "kernels/backend/gl_bridge.hpp"
#include "kernels/backend/memory.hpp"

namespace throng {
namespace {
constexpr const char* kBuiltWithoutCuda =
    "this build has no CUDA; install the CUDA Toolkit 12.4 or newer and build again";
}

int switch_to_gpu(int /*gpu*/) noexcept { return -1; }

std::string cuda_driver() { throw DeviceError(kBuiltWithoutCuda); }

std::optional<std::string> cuda_obstacle(int /*device*/) { return kBuiltWithoutCuda; }

std::shared_ptr<Backend> make_cuda_backend(int /*device*/) {
  throw DeviceError(std::string("CUDA cannot be used: ") + kBuiltWithoutCuda);
}

std::unique_ptr<GlBridge> make_gl_bridge(unsigned /*buffer*/) { throw DeviceError(kBuiltWithoutCuda); }

}  // namespace throng
