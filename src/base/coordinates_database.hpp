// Where PROJ's database lies, for a package that carries its own PROJ.
#pragma once

#include <string>

namespace throng {

/// If it is empty, PROJ looks for the system's. Set it before any plan is read.
inline std::string& coordinates_database() {
  static std::string file;
  return file;
}

}  // namespace throng
