#include "base/helper_python.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "base/files.hpp"

namespace throng {
namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

std::string helper_python() {
  if (std::string given = variable("THRONG_PYTHON"); !given.empty()) {
    return given;
  }
  const fs::path own = fs::path(variable("HOME")) / ".local/share/throng/python/bin/python3";
  return !variable("HOME").empty() && fs::exists(own) ? own.string() : "python3";
}

std::string command_to_install(const std::string& packages) {
  return variable("THRONG_PYTHON").empty() ? fmt::format("python3 -m venv {0} && {0}/bin/pip install {1}",
                                                         "~/.local/share/throng/python", packages)
                                           : fmt::format("'{}' -m pip install {}", helper_python(), packages);
}

}  // namespace throng
