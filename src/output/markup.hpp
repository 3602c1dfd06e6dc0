#pragma once

#include <string>

namespace throng {

/// As text or as a quoted attribute, in XML or HTML.
inline std::string escaped(std::string_view text) {
  std::string safe;
  for (const char letter : text) {
    safe += std::string_view("&<>\"'").find(letter) == std::string::npos ? std::string(1, letter)
                                                                         : "&#" + std::to_string(letter) + ";";
  }
  return safe;
}

}  // namespace throng
