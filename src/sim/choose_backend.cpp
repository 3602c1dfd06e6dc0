#include "sim/choose_backend.hpp"

#include <omp.h>

#include "kernels/backends.hpp"

namespace throng {

std::shared_ptr<Backend> BackendChoice::make() const {
  if (threads > 0) {
    omp_set_num_threads(threads);  // for spawning, which runs on the host with either back end
  }
  return reason_for_cpu().empty() ? make_cuda_backend(device) : make_cpu_backend(threads);
}

std::string BackendChoice::reason_for_cpu() const {
  if (kind == "cpu") {
    return "chosen with --backend";
  }
  return kind == "cuda" ? "" : cuda_obstacle(device).value_or("");
}

}  // namespace throng
