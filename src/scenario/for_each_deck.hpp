#pragma once

#include <algorithm>
#include <cstdint>
#include <exception>
#include <vector>

#include "base/progress.hpp"

namespace throng {

/// Calls `work(deck)` for the first decks, side by side if there are many.
template <class Work>
void for_each_deck(size_t count, Work&& work) {
  constexpr size_t kBatch = 128;
  std::vector<std::exception_ptr> errors(count);
  for (size_t first = 0; first < count; first += kBatch) {
    Progress::report("Joining the levels",
                     0.05 + 0.05 * static_cast<double>(first) / static_cast<double>(count));
#pragma omp parallel for schedule(dynamic) if (count > 32)
    for (size_t deck = first; deck < std::min(first + kBatch, count); ++deck) {
      try {
        work(static_cast<uint32_t>(deck));
      } catch (...) {
        errors[deck] = std::current_exception();
      }
    }
  }
  if (const auto error = std::ranges::find_if(errors, [](const auto& one) { return one != nullptr; });
      error != errors.end()) {
    std::rethrow_exception(*error);
  }
}

}  // namespace throng
