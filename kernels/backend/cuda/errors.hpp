#pragma once

#include <cuda_runtime_api.h>

#include <string>

#include "kernels/backend/cuda/compatibility.hpp"

namespace throng::cuda {

Versions installed_versions();

/// The error's name and number, and what a user can do about it.
std::string explain(cudaError_t error);

/// The same for the first calls to CUDA, which OpenGL has no part in.
std::string explain_at_start(cudaError_t error);

/// Throws DeviceError unless the call succeeded. `action` completes "could not ...".
void check(cudaError_t error, const char* action);

}  // namespace throng::cuda
