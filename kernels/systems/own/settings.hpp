// A crowd's keys for the users' behaviours. Only the host reads this.
#pragma once

#include "behaviour/own_behaviour.hpp"
#include "kernels/systems/own/own.hpp"
#include "scenario/given.hpp"

namespace throng {

/// It declares no key: `scenario_spec` adds one for each behaviour that is loaded.
template <>
struct Given<OwnNeeds> {
  std::vector<OwnValues> own;

  template <class Visitor>
  void declare(Visitor& /*v*/) {}

  [[nodiscard]] OwnNeeds compiled() const {
    Needs all;
    for (const OwnValues& values : own) {
      all = all | values.needs();
    }
    return {all};
  }
};

}  // namespace throng
