#include "kernels/cuda/errors.hpp"

#include "kernels/memory.hpp"

namespace throng::cuda {
namespace {

const char* advice(cudaError_t error) {
  switch (error) {
    case cudaErrorInsufficientDriver:
      return "the NVIDIA driver is missing or too old; install version 580 or newer";
    case cudaErrorNoDevice:
      return "no NVIDIA GPU is visible";
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorUnsupportedPtxVersion:
    case cudaErrorJitCompilationDisabled:
      return "this build has no code for the GPU; add it to CMAKE_CUDA_ARCHITECTURES";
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

}  // namespace

std::string explain(cudaError_t error) {
  return std::string(advice(error)) + " (CUDA error " + std::to_string(error) + ")";
}

void check(cudaError_t error, const char* action) {
  if (error != cudaSuccess) {
    cudaGetLastError();  // or the next launch would report it again
    throw DeviceError(std::string("could not ") + action + ": " + explain(error));
  }
}

}  // namespace throng::cuda
