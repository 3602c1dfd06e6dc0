// Compiles a behaviour's file, with the system's compiler for the CPU and with NVRTC for a GPU. Both keep what
// they make in a cache.
#pragma once

#include <map>
#include <string>

#include "base/files.hpp"
#include "kernels/behaviour/code.hpp"

namespace throng {

/// A behaviour's file, as it was when it was read.
struct BehaviourSource {
  /// A file, or the name of a shipped behaviour. Throws InputError.
  static BehaviourSource read(const std::string& file_or_name);

  std::string file;
  std::string text;
  std::string system;  ///< the names that it defines
  std::string passes;
};

/// The code stays loaded for as long as the program runs. Throws InputError, with the file and the line.
BehaviourCode compile_for_cpu(const BehaviourSource& source);

/// Machine code for a compute capability such as 90, with the kernels of THRONG_OWN_KERNELS(own, …).
std::string compile_for_gpu(const BehaviourSource& source, const BehaviourCode& code, int architecture);

/// The headers that both are given, by the names under which they are included.
const std::map<std::string_view, std::string_view>& behaviour_headers();

}  // namespace throng
