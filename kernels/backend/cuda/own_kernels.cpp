// CUDA 12.4's runtime cannot load a compiled image, so this goes to the driver.
#include "kernels/backend/cuda/own_kernels.hpp"

#include <cuda.h>
#include <dlfcn.h>

#include <array>
#include <map>
#include <mutex>

#include "kernels/backend/cuda/errors.hpp"
#include "kernels/backend/memory.hpp"
#include "kernels/neighbours/visit.hpp"

namespace throng::cuda {
namespace {

/// The runtime has loaded the driver by now.
template <class Function>
Function* from_driver(const char* name) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  return reinterpret_cast<Function*>(dlsym(driver, name));
}

void check_driver(CUresult result, const char* action) {
  if (result != CUDA_SUCCESS) {
    const char* cause = "the cause is unknown";
    from_driver<decltype(cuGetErrorString)>("cuGetErrorString")(result, &cause);
    throw DeviceError(std::string("the GPU could not ") + action + ": " + cause);
  }
}

CUfunction function_of(const OwnKernel& kernel, int device) {
  CUfunction function = nullptr;
  if (kernel.symbol != nullptr) {
    check(cudaGetFuncBySymbol(&function, kernel.symbol), "find a behaviour's kernel");
    return function;
  }
  static std::mutex mutex;
  static std::map<std::pair<int, const void*>, CUmodule> modules;
  const std::scoped_lock lock(mutex);
  CUmodule& module = modules[{device, kernel.image}];
  if (module == nullptr) {
    check(cudaSetDevice(device), "choose the GPU");  // it gives a new thread the context that the driver needs
    check_driver(from_driver<decltype(cuModuleLoadData)>("cuModuleLoadData")(&module, kernel.image),
                 "load a behaviour");
  }
  static auto* const get = from_driver<decltype(cuModuleGetFunction)>("cuModuleGetFunction");
  check_driver(get(&function, module, kernel.name), "find a behaviour's kernel");
  return function;
}

}  // namespace

void launch_own(const OwnLaunch& launch, uint32_t count, int device, cudaStream_t stream) {
  static auto* const start = from_driver<decltype(cuLaunchKernel)>("cuLaunchKernel");
  uint32_t pass = launch.pass;
  std::array<void*, 2> arguments = {const_cast<void*>(launch.sim), &pass};
  check_driver(start(function_of(launch.kernel, device), (count + kBlockSize - 1) / kBlockSize, 1, 1,
                     kBlockSize, 1, 1, 0, stream, arguments.data(), nullptr),
               "launch a behaviour's kernel");
}

}  // namespace throng::cuda
