// NVIDIA's run-time compiler, which is loaded only when a behaviour is to run on a GPU.
#pragma once

#include <string>
#include <vector>

namespace throng {

struct NvrtcResult {
  std::string image;  ///< empty if the text has errors
  std::string log;
};

/// It looks for headers in the folder of `file`, which need not exist. Throws std::runtime_error if NVRTC is
/// not installed.
NvrtcResult run_nvrtc(const std::string& text, const std::string& file,
                      const std::vector<std::string>& options);

}  // namespace throng
