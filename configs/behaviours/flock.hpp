// Flocking, after Reynolds (1987). It works in two dimensions and in three.
//
// A bird heeds the others within `range`. It accelerates by `alignment` times their mean velocity less its own,
// by `cohesion` times the way to their centre, and away from each one that is nearer than `berth`. It also
// returns to its cruising speed, and turns away from walls.
#pragma once

#include "kernels/core/system.hpp"

namespace throng {

struct FlockParams {
  bool enabled = false;
  Distribution speed = Distribution::constant(5);
  float range = 3;
  float alignment = 2;
  float cohesion = 0.6F;
  float berth = 1;
  float separation = 12;

  template <class Visitor>
  void declare(Visitor& v) {
    v(enabled, {"enabled", "Flock", "", {}, "Whether these particles fly together."});
    v(speed, {"speed", "Cruising speed", "m/s", {0, 100, 0, 20}, "The speed that a bird returns to."});
    v(range, {"range", "Range", "m", {0.01, 100, 0.5, 10}, "How far a bird heeds others and walls."});
    v(alignment, {"alignment", "Alignment", "1/s", {0, 1000, 0, 10}, "How fast it takes on their velocity."});
    v(cohesion, {"cohesion", "Cohesion", "1/s²", {0, 1000, 0, 5}, "How strongly it makes for their centre."});
    v(berth, {"berth", "Berth", "m", {0.01, 100, 0.1, 3}, "The distance that it tries to keep."});
    v(separation, {"separation", "Separation", "m/s²", {0, 1000, 0, 50}, "How hard it keeps that distance."});
  }
};

/// One bird's state. It starts as zeros.
struct Bird {
  uint32_t neighbours;

  template <class Visitor>
  void declare(Visitor& v) {
    v(neighbours, {"neighbours", "Neighbours", "", {0, 1e9, 0, 40}, "How many others it heeds."});
  }
};

struct FlockSystem : SystemParts<FlockSystem> {
  static constexpr float kCruiseRate = 1;  ///< 1/s

  struct Behaviour {
    FlockParams flock;

    template <class Visitor>
    void declare(Visitor& v) {
      v(flock, {"flock", "Flock", "", {}, "Flying together."});
    }

    [[nodiscard]] Needs needs() const {
      // Two birds close the gap between their velocities from both sides.
      return {.range = flock.range, .speed = flock.speed.max, .rate = 2 * flock.alignment + kCruiseRate};
    }
  };

  struct Columns {
    Bird* bird = nullptr;

    template <class Visit>
    THRONG_HD static void declare(Visit&& visit) {
      visit("bird", feature::kOwn, &Columns::bird);
    }
  };

  template <class Self>
  class Law {
    using Vector = typename Self::Vector;

   public:
    THRONG_HD explicit Law(const Self& self) : self_(self), flock_(self.crowd.flock) {}

    [[nodiscard]] THRONG_HD float range() const { return flock_.range; }

    THRONG_HD void meet(const Neighbour<Self::kDims>& other) {
      if (other.distance >= flock_.range) {
        return;
      }
      crowding_ += positive(1 - other.distance / flock_.berth) * other.normal;
      if (self_.crowd_of(other).flock.enabled) {
        velocities_ += other.velocity;
        offsets_ += other.distance * other.normal;
        ++count_;
      }
    }

    THRONG_HD void finish(Motion<Self::kDims>& motion) const {
      Vector acceleration = -flock_.separation * crowding_;
      if (count_ > 0) {
        acceleration +=
            (flock_.alignment * velocities_ + flock_.cohesion * offsets_) / static_cast<float>(count_);
      }
      const float speed = self_.trait(flock_.speed);
      acceleration += kCruiseRate * (speed * direction() - self_.velocity);
      // Enough to turn it back within its range.
      const auto turn = [&](float distance, auto away) {
        acceleration +=
            (2 * square(speed) / flock_.range * (1 - distance / flock_.range)) * Vector(widen(away));
      };
      self_.for_each_edge(flock_.range, turn);
      self_.walls.for_each_face(flock_.range, turn);
      motion.force += self_.mass() * acceleration;
      self_.sim.next.bird[self_.index].neighbours = count_;
    }

   private:
    /// A bird at rest sets off in a direction of its own.
    [[nodiscard]] THRONG_HD Vector direction() const {
      Vector way = self_.velocity;
      for (int axis = 0; axis < Self::kDims && length_squared(self_.velocity) == 0; ++axis) {
        way[axis] = self_.random(static_cast<uint8_t>(axis)) - 0.5F;
      }
      return direction_of(way);
    }

    const Self& self_;
    const FlockParams& flock_;
    Vector velocities_{0.0F};  ///< the others', less its own
    Vector offsets_{0.0F};
    Vector crowding_{0.0F};
    uint32_t count_ = 0;
  };
};

}  // namespace throng
