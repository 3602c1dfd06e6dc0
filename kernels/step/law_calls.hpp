// Calls the parts of some laws in their order, for one particle.
#pragma once

#include "kernels/step/particle_view.hpp"

namespace throng {

// Each part of a law is optional.
template <class Law>
concept Decides = requires(Law& law) { law.decide(); };
template <class Law>
concept MeetsNeighbours = requires(Law& law) { law.range(); };
template <class Law>
concept Fetches = requires(Law& law) { law.fetch(0U); };
template <class Law, int Dims>
concept Finishes = requires(Law& law, Motion<Dims>& motion) { law.finish(motion); };

template <class Law>
THRONG_HD void let_decide(Law& law) {
  if constexpr (Decides<Law>) {
    law.decide();
  }
}

/// A law's range is one for both levels of the grid, or one for each.
template <class Law>
THRONG_HD void extend_ranges(const Law& law, Vec2& ranges) {
  if constexpr (MeetsNeighbours<Law>) {
    const Vec2 own(law.range());
    ranges = {greater(ranges.x, own.x), greater(ranges.y, own.y)};
  }
}

template <class Law>
THRONG_HD void let_fetch(Law& law, uint32_t other) {
  if constexpr (Fetches<Law>) {
    law.fetch(other);
  }
}

template <class Law, int Dims>
THRONG_HD void let_meet(Law& law, const Neighbour<Dims>& other) {
  if constexpr (MeetsNeighbours<Law>) {
    law.meet(other);
  }
}

template <class Law, int Dims>
THRONG_HD void let_finish(Law& law, Motion<Dims>& motion) {
  if constexpr (Finishes<Law, Dims>) {
    law.finish(motion);
  }
}

/// One neighbour visit serves all laws.
template <class Self, class... Laws>
THRONG_HD void apply_laws(const Self& self, Motion<Self::kDims>& motion, Laws&&... laws) {
  (let_decide(laws), ...);
  Vec2 ranges(0.0F);
  (extend_ranges(laws, ranges), ...);
  self.for_each_neighbour(
      ranges, [&](const Neighbour<Self::kDims>& other) { (let_meet(laws, other), ...); },
      [&](uint32_t other) { (let_fetch(laws, other), ...); });
  motion.speed_cap = self.sim.speed_cap;
  (let_finish(laws, motion), ...);
  if (Self::may(feature::kWalk) && Self::may(feature::kCombat)) {  // only a walker's cap is ever lower
    motion.speed_cap = greater(motion.speed_cap, lesser(motion.intent.top_speed, self.sim.speed_cap));
  }
}

}  // namespace throng
