// Steering: a script gives single particles the velocities that they are to want.
//
// A walker takes it for its heading and its free speed, and still heeds other people and walls. Anything else
// follows dv/dt = (velocity − v) / τ, where τ is its crowd's `walk.relaxation`.
#pragma once

#include "kernels/core/system.hpp"

namespace throng {

/// Three floats, each rounded to 13 significant bits, and a bit that says that they are set. Each sort copies
/// it.
struct Steering {
  static constexpr uint32_t kDropped = 11;  ///< bits of each float
  static constexpr uint32_t kKept = 32 - kDropped;
  uint64_t bits;

  THRONG_HD static Steering towards(Vec3 velocity) {
    uint64_t all = 1;
    for (int axis = 2; axis >= 0; --axis) {
      all = all << kKept | (bits_of(velocity[axis]) + (1U << (kDropped - 1))) >> kDropped;
    }
    return {all};
  }

  [[nodiscard]] THRONG_HD bool is_set() const { return bits != 0; }
  /// m/s
  [[nodiscard]] THRONG_HD Vec3 velocity() const { return {part(0), part(1), part(2)}; }

 private:
  [[nodiscard]] THRONG_HD float part(uint32_t axis) const {
    return float_of(static_cast<uint32_t>(bits >> (axis * kKept)) << kDropped);
  }
};

/// Those who have left are no longer a script's to steer.
template <class Self>
THRONG_HD Steering steering_of(const Self& self) {
  return self.uses(feature::kSteered) && !self.tag.has_left() ? self.sim.now.steering[self.index] : Steering{};
}

struct SteeringSystem : SystemParts<SteeringSystem> {
  struct Columns {
    Steering* steering = nullptr;

    template <class Visit>
    THRONG_HD static void declare(Visit&& visit) {
      visit("steering", feature::kSteered, &Columns::steering);
    }
  };

  template <class Self>
  class Law {
   public:
    THRONG_HD explicit Law(const Self& self) : self_(self) {}

    THRONG_HD void finish(Motion<Self::kDims>& motion) const {
      if (Self::may(feature::kListed) || !self_.uses(feature::kSteered)) {
        return;
      }
      if (!Self::may(feature::kListed)) {
        self_.sim.next.steering[self_.index] = self_.sim.now.steering[self_.index];
      }
      // A scene with contact lists has nothing that moves but walkers.
      if (const Steering steering = steering_of(self_);
          !Self::kHasList && steering.is_set() && !self_.crowd.walk.enabled) {
        const float rate = lesser(1 / self_.crowd.walk.relaxation, 1 / self_.sim.substep);
        motion.offer(
            {.priority = Priority::steer, .velocity = Vec<Self::kDims>(steering.velocity()), .rate = rate});
      }
    }

   private:
    const Self& self_;
  };
};

}  // namespace throng
