// An example of a new system: particles take on the mean velocity of those around them, until they tire.
//
// dv/dt = rate · (v̄ − v), where v̄ (m/s) is the mean velocity of the neighbours within `range`. This is the
// alignment rule of Reynolds's (1987) boids. A particle gives up once it has swum its `stamina`.
#pragma once

#include "kernels/core/system.hpp"

namespace throng {

struct AlignParams {
  static constexpr const char* kShorthand = "enabled";
  bool enabled = false;
  float range = 2;
  float rate = 1;
  float stamina = 1e9F;

  template <class Visitor>
  void declare(Visitor& v) {
    v(enabled, {"enabled", "Align", "", {}, "Whether these particles follow their neighbours."});
    v(range, {"range", "Range", "m", {0, 100, 0, 10}, "How far a particle heeds others."});
    v(rate, {"rate", "Rate", "1/s", {0, 1000, 0, 10}, "How fast it takes on their velocity."});
    v(stamina, {"stamina", "Stamina", "m", {0, 1e9, 0, 100}, "How far it swims before it stops heeding them."});
  }
};

/// One particle's state. It starts as zeros, and must have no padding, since all its bytes are hashed.
struct Swimmer {
  float distance;  ///< m
};

struct AlignSystem : SystemParts<AlignSystem> {
  struct Behaviour {
    AlignParams align;

    template <class Visitor>
    void declare(Visitor& v) {
      v(align, {"align", "Align", "", {}, "Following the neighbours."});
    }

    [[nodiscard]] Needs needs() const {
      // Two particles close the gap between their velocities from both sides.
      return align.enabled ? Needs{.features = feature::kOther, .range = align.range, .rate = 2 * align.rate}
                           : Needs{};
    }
  };

  struct Columns {
    Swimmer* swimmer = nullptr;

    template <class Visit>
    THRONG_HD static void declare(Visit&& visit) {
      visit("swimmer", feature::kOther, &Columns::swimmer);
    }
  };

  template <class Self>
  class Law {
   public:
    THRONG_HD explicit Law(const Self& self) : self_(self) {}

    THRONG_HD void decide() {
      const AlignParams& align = self_.crowd.align;
      if (Self::may(feature::kOther) && align.enabled &&
          self_.sim.now.swimmer[self_.index].distance < align.stamina) {
        range_ = align.range;
      }
    }

    [[nodiscard]] THRONG_HD float range() const { return range_; }

    THRONG_HD void meet(const Neighbour<Self::kDims>& other) {
      if (range_ > 0 && other.distance < range_) {
        sum_ += other.velocity;
        ++count_;
      }
    }

    THRONG_HD void finish(Motion<Self::kDims>& motion) const {
      if (count_ > 0) {
        motion.force += (self_.mass() * self_.crowd.align.rate / static_cast<float>(count_)) * sum_;
      }
    }

   private:
    const Self& self_;
    float range_ = 0;
    typename Self::Vector sum_{0.0F};
    uint32_t count_ = 0;
  };
};

/// Adds up how far each particle has swum, ten times a second.
struct CountDistance {
  static constexpr const char* kLabel = "align";
  static constexpr Stage kStage = Stage::measure;
  static constexpr double kSeconds = 0.1;

  /// SimParams is put together from the systems, so it is not known here by name.
  template <class Sim>
  THRONG_HD void operator()(const Sim& sim, uint32_t index) const {
    if (index < sim.active()) {
      const float speed = glm::length(vector_of<2>(sim.now.velocity[index]));
      sim.now.swimmer[index].distance += speed * static_cast<float>(kSeconds);
    }
  }
};

using AlignPasses = PassList<CountDistance>;

}  // namespace throng
