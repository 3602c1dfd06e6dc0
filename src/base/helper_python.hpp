// The Python that runs Throng's helpers, which read buildings and write USD.
#pragma once

#include <string>

namespace throng {

/// THRONG_PYTHON, or else Throng's own environment if there is one, or else python3.
std::string helper_python();

/// The command that gives it these packages.
std::string command_to_install(const std::string& packages);

}  // namespace throng
