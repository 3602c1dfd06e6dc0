// The back ends on offer.
#pragma once

#include <memory>
#include <optional>
#include <string>

namespace throng {

class Backend;
struct Loan;

/// `plain` keeps the laws to the instructions that every CPU has. It is slower, and gives the same bits.
enum class CpuVectors : bool { plain, widest };

/// With 0 threads, it takes all usable cores.
std::shared_ptr<Backend> make_cpu_backend(int threads, CpuVectors vectors = CpuVectors::widest);

/// As Backend::lend, in the host's memory.
std::shared_ptr<Loan> lend_on_host(std::size_t bytes);

/// Makes this GPU the calling thread's, and returns the one to switch back to, or -1. With -1 it does nothing.
int switch_to_gpu(int gpu) noexcept;

/// `device` counts round the GPUs; one other than the first serves the calling thread alone. Throws DeviceError
/// if there is no usable GPU.
std::shared_ptr<Backend> make_cuda_backend(int device = 0);

/// The newest CUDA that the driver runs, in words. Throws DeviceError if there is no driver.
std::string cuda_driver();

/// Why CUDA cannot be used and what to do about it, or nothing if it can. It opens that GPU and no other.
std::optional<std::string> cuda_obstacle(int device = 0);

}  // namespace throng
