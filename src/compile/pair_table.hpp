// What the table of pairs is made from.
#pragma once

#include "kernels/step/crowd_row.hpp"
#include "scenario/settings.hpp"

namespace throng {

/// The table has a column for each crowd, but crowds of one material share a row, so that thousands of alike
/// crowds need little memory.
struct PairTable {
  PairTable() = default;
  /// Also sets each crowd's `pair_row`.
  PairTable(const Settings& settings, std::vector<CrowdRow>& crowds);

  std::vector<uint32_t> row_crowds;  ///< the first crowd of each row
  std::vector<PairOverride> overrides;
  Features features = 0;  ///< what the overrides need beyond the crowds' own
};

}  // namespace throng
