#include "sim/choose_backend.hpp"

#include <omp.h>

#include "kernels/backend/backends.hpp"
#include "kernels/backend/cpu/host_limits.hpp"

namespace throng {

int BackendChoice::thread_count() const { return threads > 0 ? threads : usable_cores(); }

void BackendChoice::limit_host_threads() const { omp_set_num_threads(thread_count()); }

std::shared_ptr<Backend> BackendChoice::make() const {
  limit_host_threads();
  return reason_for_cpu().empty() ? make_cuda_backend(device) : make_cpu_backend(threads);
}

std::string BackendChoice::reason_for_cpu() const {
  if (kind == "cpu") {
    return "chosen with --backend";
  }
  return kind == "cuda" ? "" : cuda_obstacle(device).value_or("");
}

}  // namespace throng
