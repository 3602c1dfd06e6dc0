// What an edit need not work out again.
#pragma once

#include <memory>

namespace throng {

/// A costly result, and the inputs that it was made from. Parts of a Document make cheap inputs, since what two
/// documents share is equal at a glance.
template <class T, class Inputs>
struct Cached {
  Inputs inputs;
  std::shared_ptr<const T> value;

  /// Takes over the earlier value if its inputs are the same, and otherwise calls `make`.
  template <class Make>
  void renew(const Cached* earlier, Inputs from, Make&& make) {
    const bool holds = earlier != nullptr && earlier->value && earlier->inputs == from;
    value = holds ? earlier->value : std::make_shared<const T>(make());
    inputs = std::move(from);
  }

  const T& operator*() const { return *value; }
  const T* operator->() const { return value.get(); }
};

}  // namespace throng
