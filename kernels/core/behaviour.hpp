// A behaviour is a struct with its parameters as a member, a `declare` that gives them their key, a `needs`,
// and a `Law`. Advance makes the law for each particle, asks its `range`, lets it `meet` each neighbour and
// then `finish` the Motion.
#pragma once

#include <algorithm>

#include "kernels/core/param.hpp"
#include "kernels/core/particle.hpp"

namespace throng {

/// What a behaviour asks of the passes, the grid and the substeps.
struct Needs {
  Features features = 0;
  float range = 0;  ///< m; how wide the grid's cells must be
  float speed = 0;  ///< m/s; the most that it drives a particle to
  float rate = 0;   ///< 1/s; how fast it changes a velocity

  /// The rates of two drives do not add up, since the later one takes the other's place.
  friend Needs operator|(const Needs& a, const Needs& b) {
    return {a.features | b.features, std::max(a.range, b.range), std::max(a.speed, b.speed),
            std::max(a.rate, b.rate)};
  }
};

template <class... Each>
struct BehaviourSet : Each... {
  template <template <class> class Wrapper>
  using Wrapped = BehaviourSet<Wrapper<Each>...>;

  template <class Visitor>
  void declare(Visitor& v) {
    (Each::declare(v), ...);
  }

  [[nodiscard]] Needs needs() const { return (Each::needs() | ...); }
};

}  // namespace throng
