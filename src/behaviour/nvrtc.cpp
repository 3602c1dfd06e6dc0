#include "behaviour/nvrtc.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <stdexcept>

namespace throng {
namespace {

void* open_nvrtc() {
  const char* named = std::getenv("THRONG_NVRTC");
  for (const char* name :
       {named, THRONG_TOOLKIT_LIBRARIES "/libnvrtc.so", "libnvrtc.so.13", "libnvrtc.so.12"}) {
    if (void* library = name != nullptr ? dlopen(name, RTLD_NOW | RTLD_LOCAL) : nullptr) {
      return library;
    }
  }
  throw std::runtime_error(
      "a behaviour needs NVRTC to run on a GPU: install the CUDA Toolkit or the Python package "
      "nvidia-cuda-nvrtc-cu12, or name libnvrtc.so in THRONG_NVRTC, or choose the CPU");
}

/// Each function of NVRTC returns 0 for success. Its header is not included, since a build may have no Toolkit.
template <class... Arguments>
bool call_nvrtc(const char* name, Arguments... arguments) {
  static void* const library = open_nvrtc();
  return reinterpret_cast<int (*)(Arguments...)>(dlsym(library, name))(arguments...) == 0;
}

}  // namespace

NvrtcResult run_nvrtc(const std::string& text, const std::string& file,
                      const std::vector<std::string>& options) {
  std::vector<const char*> pointers(options.size());
  std::ranges::transform(options, pointers.begin(), &std::string::c_str);
  void* program = nullptr;
  if (!call_nvrtc("nvrtcCreateProgram", &program, text.c_str(), file.c_str(), 0, nullptr, nullptr)) {
    throw std::bad_alloc();
  }
  const auto fetch = [&](const char* get_size, const char* get) {
    size_t size = 0;
    call_nvrtc(get_size, program, &size);
    std::string bytes(size, '\0');
    call_nvrtc(get, program, bytes.data());
    return bytes;
  };
  NvrtcResult result;
  if (call_nvrtc("nvrtcCompileProgram", program, static_cast<int>(pointers.size()), pointers.data())) {
    result.image = fetch("nvrtcGetCUBINSize", "nvrtcGetCUBIN");
  }
  result.log = fetch("nvrtcGetProgramLogSize", "nvrtcGetProgramLog");
  std::erase(result.log, '\0');
  call_nvrtc("nvrtcDestroyProgram", &program);
  return result;
}

}  // namespace throng
