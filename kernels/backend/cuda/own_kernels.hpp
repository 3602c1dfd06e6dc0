// Launches the kernels of users' behaviours.
#pragma once

#include <cuda_runtime_api.h>

#include "kernels/backend/own_launch.hpp"

namespace throng::cuda {

/// On the calling thread's GPU, which is `device`. The first launch loads the kernel. Throws DeviceError.
void launch_own(const OwnLaunch& launch, std::uint32_t count, int device, cudaStream_t stream);

}  // namespace throng::cuda
