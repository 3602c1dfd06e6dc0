#pragma once

#include <string>

namespace throng {

/// Such as "0.1.0".
std::string version();
/// The version, the commit and the GPU architectures.
std::string build_name();

}  // namespace throng
