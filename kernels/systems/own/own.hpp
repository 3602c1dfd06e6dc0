// The system that stands for all of the users' behaviours. Each one's law runs in a pass of its own, before the
// move. kernels/behaviour has that pass.
#pragma once

#include "kernels/behaviour/own_column.hpp"
#include "kernels/core/system.hpp"
#include "kernels/core/views.hpp"

namespace throng {

/// What the users' laws have asked of one particle in this substep.
struct alignas(16) OwnMotion {
  Vec3 force;
  float rate;
  Vec3 velocity;
  Priority priority;
  bool leaves;

  template <int Dims>
  THRONG_HD static OwnMotion of(const Motion<Dims>& motion) {
    // An infinite force would only meet the speed cap. Not a number, it ends the run and names the particle.
    Vec3 force = widen(motion.force);
    const Vec3 sum = glm::abs(force) + glm::abs(widen(motion.intent.velocity)) + motion.intent.rate;
    force.x = is_finite(sum.x) && is_finite(sum.y) && is_finite(sum.z) ? force.x : not_a_number();
    return {force, motion.intent.rate, widen(motion.intent.velocity), motion.intent.priority, motion.leaves};
  }

  template <int Dims>
  THRONG_HD void add_to(Motion<Dims>& motion) const {
    motion.force += Vec<Dims>(force);
    motion.offer({.priority = priority, .velocity = Vec<Dims>(velocity), .rate = rate});
    motion.leaves = motion.leaves || leaves;
  }
};

/// What a crowd's own behaviours need, all together.
struct OwnNeeds {
  Needs own_needs;
  uint32_t own_bits = 0;  ///< one for each of the scenario's behaviours that the crowd has

  [[nodiscard]] Needs needs() const { return own_needs; }
};

struct OwnSystem : SystemParts<OwnSystem> {
  using Behaviour = OwnNeeds;

  template <class Self>
  class Law {
   public:
    THRONG_HD explicit Law(const Self& self) : self_(self) {}

    THRONG_HD void finish(Motion<Self::kDims>& motion) const {
      if (self_.uses(feature::kOwn)) {
        const OwnMotion own = self_.sim.own_motions[self_.index];
        own.add_to(motion);
        // Walking may have lowered the cap.
        const float fastest = 1.5F * greater(self_.crowd.own_needs.speed, glm::length(own.velocity));
        motion.speed_cap = greater(motion.speed_cap, lesser(fastest, self_.sim.speed_cap));
      }
    }

   private:
    const Self& self_;
  };

  struct Arrays {
    Span<const OwnColumn> own_columns;
    OwnMotion* own_motions = nullptr;  ///< scratch, for each particle
  };
};

}  // namespace throng
