// Formations and orders as a scenario gives them. Only the host reads this.
#pragma once

#include "kernels/systems/units/units.hpp"
#include "scenario/given.hpp"
#include "scenario/orders.hpp"

namespace throng {

template <>
struct Given<UnitsBehaviour> {
  std::optional<UnitFormation> formation;
  std::vector<Order> orders;

  template <class Visitor>
  void declare(Visitor& v) {
    v(formation, {"formation",
                  "Formation",
                  "",
                  {},
                  "It makes the crowd a unit, which starts in this formation about its first spawn point."});
    v(orders, {"orders", "Orders", "", {}, "What the unit does, and when. Until its first order, it holds."});
  }
  [[nodiscard]] static UnitsBehaviour compiled() { return {}; }

  [[nodiscard]] bool is_unit() const { return formation || !orders.empty(); }
  /// A mob starts wherever its `spawn` says, as other crowds do.
  [[nodiscard]] bool starts_formed() const { return formation && formation->shape != Figure::mob; }
};

}  // namespace throng
