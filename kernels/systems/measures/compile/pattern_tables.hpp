// The route patterns and their failure functions.
#pragma once

#include "compile/places.hpp"
#include "kernels/systems/measures/measures.hpp"

namespace throng {

/// For each length of a prefix, that of its longest proper border; −1 for the empty one.
std::vector<int> failure_function(const std::vector<uint32_t>& pattern);

struct PatternTables {
  PatternTables() = default;
  /// A pattern keeps its place in `slots`, which holds all that the run has had. Throws InputError.
  PatternTables(const Scenario& scenario, const Places& places, std::vector<std::string>& slots);

  std::vector<PatternRow> rows;
  uint32_t width = 0;  ///< of the two tables' rows
  std::vector<uint32_t> zones;
  std::vector<int> failures;
};

}  // namespace throng
