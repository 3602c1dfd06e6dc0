// The unit system: crowds that keep a formation and take orders. army.hpp has its tables and its state.
//
// It adds nothing to the substep or to SimParams. In each round of combat its passes leave each soldier an
// urge, which the combat law follows.
#pragma once

#include "kernels/core/system.hpp"

namespace throng {

/// The keys `formation` and `orders` become tables of their own, so a crowd's row holds nothing of them.
struct UnitsBehaviour {
  [[nodiscard]] static Needs needs() { return {}; }
};

struct UnitsSystem : SystemParts<UnitsSystem> {
  using Behaviour = UnitsBehaviour;
};

}  // namespace throng
