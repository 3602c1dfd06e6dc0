// A pass as a back end sees it, whatever its type.
#pragma once

#include <cstdint>
#include <typeinfo>

namespace throng {

struct SimParams;
struct CudaKernel;

/// How to run one type of pass. `pass` points to its arguments.
struct PassHandle {
  using RunRange = void (*)(const void* pass, const SimParams& sim, std::uint32_t begin, std::uint32_t end);
  /// The same code, for any CPU and for one with wide vectors.
  struct Runners {
    RunRange plain;
    RunRange wide;
  };

  const char* label;
  const std::type_info& type;
  std::uint32_t size;   ///< of the arguments, in bytes
  std::uint32_t grain;  ///< indices that are worth a CPU thread's while
  Runners run_range;
  std::uint32_t (*lead_jobs)(const void* pass, const SimParams& sim);  ///< null if it has none
  Runners run_lead;
  const CudaKernel* cuda;  ///< null in a build without CUDA
};

/// The kernels of one PassList. They are defined in cuda/module.hpp, which only the CUDA compiler reads.
template <class List>
struct CudaModule {
  static const CudaKernel* kernel(std::uint32_t index);
};

}  // namespace throng
