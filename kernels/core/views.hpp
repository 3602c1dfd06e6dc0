// Typed views of back-end memory. They own nothing.
#pragma once

#include <cstddef>

#include "kernels/core/math.hpp"

namespace throng {

/// A run of elements. It stands in for std::span, which is not device code.
template <class T>
struct Span {
  T* data = nullptr;
  uint32_t size = 0;

  THRONG_HD T& operator[](uint32_t index) const { return data[index]; }
  [[nodiscard]] THRONG_HD T* begin() const { return data; }
  [[nodiscard]] THRONG_HD T* end() const { return data + size; }
  [[nodiscard]] THRONG_HD bool empty() const { return size == 0; }
  [[nodiscard]] THRONG_HD Span part(uint32_t first, uint32_t count) const { return {data + first, count}; }
};

/// A 2D table whose rows are `pitch` bytes apart.
template <class T>
struct Pitched {
  std::byte* base = nullptr;
  size_t pitch = 0;
  uint32_t rows = 0;
  uint32_t columns = 0;

  THRONG_HD T* operator[](uint32_t row) const { return reinterpret_cast<T*>(base + row * pitch); }
};

}  // namespace throng
