// Tells which edits of one step can be compiled together.
#pragma once

#include <set>

#include "compile/grid_needs.hpp"
#include "scenario/scenario.hpp"

namespace throng {

/// A run of edits that each retune another crowd: they add, remove and redirect nobody, and leave the grid
/// alone. Compiling only after the last of them then gives the same bits as compiling after each.
class Retuning {
 public:
  explicit Retuning(Scenario start) : last_(std::move(start)) {}

  /// Takes the scenario after one more edit, unless that is no such edit.
  bool admit(const Scenario& next);
  [[nodiscard]] const Scenario& result() const { return last_; }

 private:
  Scenario last_;
  std::set<size_t> crowds_;
};

}  // namespace throng
