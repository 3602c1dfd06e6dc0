// The social force of Helbing, Farkas and Vicsek (2000), as a rival to the built-in model of walking.
//
// m dv/dt = m (v₀ e − v) / τ + Σ A exp((r − d) / B) n, over all other people and all walls. d is the distance,
// r the sum of the radii and n the unit vector away from the other. The defaults are the paper's.
//
// A crowd keeps its `walk` key, which gives the goal, the way e and the free speed v₀, and lets people leave.
// This law outranks its steering. The crowd's `contact` stands in for the paper's body force and
// friction. The paper's radii are 0.25 to 0.35 m, and with smaller ones a door passes far too many.
#pragma once

#include "kernels/core/system.hpp"

namespace throng {

struct SocialForceParams {
  bool enabled = false;
  float strength = 2000;
  float falloff = 0.08F;
  float relaxation = 0.5F;
  float range = 1.2F;

  template <class Visitor>
  void declare(Visitor& v) {
    v(enabled, {"enabled", "Social force", "", {}, "Whether it takes the place of the built-in steering."});
    v(strength, {"strength", "Strength", "N", {0, 1e5, 0, 5000}, "A: the repulsion where two bodies touch."});
    v(falloff,
      {"falloff", "Falloff", "m", {0.01, 10, 0.02, 0.5}, "B: the gap over which it falls by a factor e."});
    v(relaxation,
      {"relaxation", "Relaxation", "s", {0.01, 10, 0.1, 2}, "τ: the time to take on the free velocity."});
    v(range,
      {"range", "Range", "m", {0.1, 20, 0.5, 4}, "The distance beyond which the repulsion is left out."});
  }
};

struct SocialForceSystem : SystemParts<SocialForceSystem> {
  struct Behaviour {
    SocialForceParams social_force;

    template <class Visitor>
    void declare(Visitor& v) {
      v(social_force, {"social_force", "Social force", "", {}, "Helbing's model of walking."});
    }

    [[nodiscard]] Needs needs() const {
      // The repulsion is a spring of A / B where bodies touch. A packed crowd swings with six of them.
      constexpr float kLightest = 40;  // kg
      const float swing = std::sqrt(6 * social_force.strength / social_force.falloff / kLightest);
      return {.range = social_force.range, .rate = 1 / social_force.relaxation + 2 * swing};
    }
  };

  /// It is written for Neighbour<2> and Motion<2>, so a 3D world refuses it.
  template <class Self>
  class Law {
   public:
    THRONG_HD explicit Law(const Self& self) : self_(self), params_(self.crowd.social_force) {}

    [[nodiscard]] THRONG_HD float range() const { return params_.range; }

    THRONG_HD void meet(const Neighbour<2>& other) {
      if (other.distance < params_.range) {
        force_ -= repulsion(self_.radius + self_.radius_of(other) - other.distance) * other.normal;
      }
    }

    THRONG_HD void finish(Motion<2>& motion) const {
      motion.force += force_;
      self_.for_each_wall(params_.range, [&](float distance, Vec2 away) {
        motion.force += repulsion(self_.radius - distance) * away;
      });
      motion.offer(
          {.priority = Priority::own, .velocity = self_.free_velocity(), .rate = 1 / params_.relaxation});
    }

   private:
    /// N, at this overlap in m.
    [[nodiscard]] THRONG_HD float repulsion(float overlap) const {
      return params_.strength * std::exp(overlap / params_.falloff);
    }

    const Self& self_;
    const SocialForceParams& params_;
    Vec2 force_{0.0F};
  };
};

}  // namespace throng
