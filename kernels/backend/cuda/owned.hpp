// Ownership of CUDA's handles.
#pragma once

#include <memory>
#include <type_traits>

namespace throng::cuda {

template <auto Destroy>
struct Destroyer {
  void operator()(auto* handle) const { Destroy(handle); }
};

/// Owns a handle, which is a pointer to an opaque struct.
template <class Handle, auto Destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<Destroy>>;

}  // namespace throng::cuda
