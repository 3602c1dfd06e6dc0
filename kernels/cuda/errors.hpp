#pragma once

#include <cuda_runtime_api.h>

#include <string>

namespace throng::cuda {

/// The error's name and number, and what a user can do about it.
std::string explain(cudaError_t error);

/// Throws DeviceError unless the call succeeded. `action` completes "could not ...".
void check(cudaError_t error, const char* action);

}  // namespace throng::cuda
