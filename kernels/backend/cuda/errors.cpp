#include "kernels/backend/cuda/errors.hpp"

#include "kernels/backend/memory.hpp"

namespace throng::cuda {
namespace {

/// Of the thread's GPU, as in 86 for 8.6; 0 if it cannot be had.
int compute_capability() {
  int device = 0;
  int major = 0;
  int minor = 0;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device);
  cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device);
  cudaGetLastError();
  return 10 * major + minor;
}

std::string advice(cudaError_t error) {
  switch (error) {
    case cudaErrorInsufficientDriver:
    case cudaErrorCallRequiresNewerDriver:
    case cudaErrorStubLibrary:
      return installed_versions().driver_advice();
    case cudaErrorSystemDriverMismatch:
    case cudaErrorCompatNotSupportedOnDevice:
      return "the NVIDIA driver's library and its kernel module differ in version; after an update, restart "
             "the computer";
    case cudaErrorNoDevice:
      return "no NVIDIA GPU is visible";
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
    case cudaErrorUnsupportedPtxVersion:
    case cudaErrorJitCompilationDisabled:
    case cudaErrorJitCompilerNotFound:
      return installed_versions().code_advice(compute_capability());
    case cudaErrorMemoryAllocation:
      return "the GPU's memory is full; use fewer particles or close other programs";
    case cudaErrorLaunchTimeout:
      return "the desktop's watchdog stopped a kernel; restart Throng to use the GPU again";
    case cudaErrorIllegalAddress:
    case cudaErrorLaunchFailure:
      return "a kernel failed; restart Throng to use the GPU again";
    case cudaErrorOperatingSystem:
    case cudaErrorInvalidGraphicsContext:
    case cudaErrorUnknown:
      return "OpenGL may be running on another GPU or in software";
    default:
      return cudaGetErrorString(error);
  }
}

std::string with_number(const std::string& text, cudaError_t error) {
  return text + " (CUDA error " + std::to_string(error) + ")";
}

}  // namespace

Versions installed_versions() {
  Versions versions{.toolkit = CUDART_VERSION, .driver = 0};
  cudaDriverGetVersion(&versions.driver);
  return versions;
}

std::string explain(cudaError_t error) { return with_number(advice(error), error); }

std::string explain_at_start(cudaError_t error) {
  if (error == cudaErrorUnknown || error == cudaErrorOperatingSystem) {
    return with_number(
        "the NVIDIA driver did not start; see that its module nvidia-uvm is loaded, or restart the computer",
        error);
  }
  return explain(error);
}

void check(cudaError_t error, const char* action) {
  if (error != cudaSuccess) {
    cudaGetLastError();  // or the next launch would report it again
    throw DeviceError(std::string("could not ") + action + ": " + explain(error));
  }
}

}  // namespace throng::cuda
