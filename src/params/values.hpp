// Kinds of parameter beyond numbers, text and Distribution.
#pragma once

#include <algorithm>
#include <glm/vec3.hpp>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "kernels/core/param.hpp"
#include "params/shared_list.hpp"

namespace throng {

/// Two or three coordinates, in the scenario's own frame.
struct Point {
  glm::dvec3 at{0.0};
  int dims = 0;  ///< 0 if it was not given

  explicit operator bool() const { return dims > 0; }
  bool operator==(const Point&) const = default;
};

/// sRGB, from 0 to 1.
struct Color {
  glm::vec3 rgb{0.0F};
};

/// A path relative to the scenario's file.
struct FileName {
  std::string path;
};

/// A JSON object whose keys are names that the user chooses, in the file's order.
template <class T>
struct Named : SharedList<std::pair<std::string, T>> {
  using SharedList<std::pair<std::string, T>>::SharedList;
  using Item = T;

  /// The index of `name`, or `size()`.
  [[nodiscard]] size_t index_of(const std::string& name) const {
    size_t index = 0;
    while (index < this->size() && (*this)[index].first != name) {
      ++index;
    }
    return index;
  }
  [[nodiscard]] bool has(const std::string& name) const { return index_of(name) < this->size(); }
  [[nodiscard]] const T& operator()(const std::string& name) const {
    const size_t index = index_of(name);
    if (index == this->size()) {
      throw std::out_of_range("nothing is named " + name);
    }
    return (*this)[index].second;
  }

  [[nodiscard]] std::vector<std::string> names() const {
    std::vector<std::string> all;
    for (const auto& entry : *this) {
      all.push_back(entry.first);
    }
    return all;
  }
};

}  // namespace throng
