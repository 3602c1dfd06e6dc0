// The fluid law: weakly compressible SPH on number density, so that crowds of different mass layer correctly.
//
// With ρ the particles per m² or m³ and p = k(ρ − ρ₀)₊, a particle stores the energy m∫p/ρ² dρ, and
// the force is that energy's gradient. The kernel is Wendland's C2, W ∝ (1 − q)⁴(1 + 4q), with q the
// distance over the support. Viscosity follows Morris, Fox and Zhu (1997), and surface tension is an attraction
// between pairs (Tartakovsky and Meakin 2005).
//
// k (m²/s²) is `stiffness`, ρ₀ is `rest_density` and m (kg) is the particle's mass. Forces are in N.
#pragma once

#include "kernels/neighbours/noted_neighbours.hpp"
#include "kernels/systems/fluid/surfaces.hpp"

namespace throng {

/// The share of a liquid particle's support that lies in solid particles.
template <class Self>
THRONG_HD float share_in_solids(const Self& self) {
  const FluidKernel& kernel = self.crowd.fluid_kernel;
  float share = 0;
  self.template for_each_near<true>(
      wall_reach(kernel) + self.sim.largest_radius, [&](uint32_t, auto tag, auto, float squared) {
        if (const auto& theirs = self.sim.crowds[tag.crowd()]; is_solid(theirs)) {
          const float radius = radius_of(theirs, tag);
          share += BallShare<Self::kDims>(kernel, radius, std::sqrt(squared) - radius).share;
        }
      });
  return share;
}

/// Where all particles are alike, this and the position are all that a neighbour needs. That is a third less to
/// load.
struct alignas(16) FluidBrief {
  Vec3 velocity;
  float density;
};

/// Rigid bodies change densities and velocities after the density pass, so a scene with bodies has none.
template <class Self>
THRONG_HD bool has_briefs(const Self& self) {
  return self.has_notes() && self.sim.crowds.size == 1 && self.crowd.mass.min == self.crowd.mass.max &&
         self.sim.springs.homes.empty();
}

/// Sums the density at a particle, and from it finds the particle's pressure.
template <class Self>
THRONG_HD FluidSample sample_fluid(const Self& self) {
  const FluidParams& fluid = self.crowd.fluid;
  if (!fluid.enabled || self.tag.has(Tag::kDead)) {
    return {};
  }
  const FluidKernel& kernel = self.crowd.fluid_kernel;
  const float inverse_support = 1 / kernel.support;
  const bool all_are_fluid = kernel.all_are_fluid;
  float sum = 1;
  if (self.has_notes()) {
    const NotedNeighbours noted(self.sim.noted, self.index);
    uint32_t size = 0;
    self.template for_each_near<false, 2>(kernel.support,
                                          [&](uint32_t other, Tag, typename Self::Vector, float squared) {
                                            sum += kernel_shape(std::sqrt(squared) * inverse_support);
                                            if (size < NotedNeighbours::kMost) {
                                              noted[size] = other;
                                            }
                                            ++size;
                                          });
    noted.size() = size;
  } else {
    self.for_each_near(kernel.support, [&](uint32_t, Tag tag, typename Self::Vector, float squared) {
      if (all_are_fluid || tag.crowd() == self.tag.crowd() || self.sim.crowds[tag.crowd()].fluid.enabled) {
        sum += kernel_shape(std::sqrt(squared) * inverse_support);
      }
    });
  }
  float density = kernel.peak * sum + fluid.rest_density * WallShare<Self>(self).share;
  if (self.uses(feature::kBuoyancy) && is_liquid(self.crowd)) {
    density += fluid.rest_density * share_in_solids(self);
  }
  const FluidSample sample = sample_of(self.crowd, self.mass(), density, inverse_support);
  if (has_briefs(self)) {
    NotedNeighbours::brief<FluidBrief>(self.sim.noted, self.index) = {widen(self.velocity), density};
  }
  return sample;
}

/// Pressure, viscosity and cohesion between neighbours, and the forces of walls and solids.
template <class Self>
class FluidLaw {
  using Vector = typename Self::Vector;
  static_assert(!(Self::may(feature::kFluid) && Self::kHasList), "a pass with lists does not call `fetch`");
  /// In a plain liquid most neighbours are alike, and their Blend is worth its registers.
  static constexpr bool kRemembers = Self::kSet == feature::kLiquid;
  static constexpr uint32_t kTogether = 2;  ///< briefs whose loads overlap

 public:
  THRONG_HD explicit FluidLaw(const Self& self) : self_(self) {
    if (self.uses(feature::kFluid)) {
      own_ = self.sim.fluid[self.index];
      pairs_ = self.sim.pairs[self.crowd.pair_row];
      with_alike_ = kRemembers ? blend_with(own_, self.tag) : Blend{};
    }
  }

  /// Meets the neighbours by their briefs, if it can.
  THRONG_HD void decide() {
    if constexpr (kRemembers) {
      if (has_briefs(self_) && NotedNeighbours(self_.sim.noted, self_.index).size() <= NotedNeighbours::kMost) {
        is_done_ = true;
        const Liquid liquid{self_.crowd.fluid, self_.crowd.fluid_kernel};
        NotedNeighbours(self_.sim.noted, self_.index)
            .template for_each_round<kTogether>(self_.index, [&](auto round) { meet_round(liquid, round); });
        force_ = is_done_ ? force_ : Vector(0.0F);
      }
    }
  }

  /// On the grid's fine and coarse level.
  [[nodiscard]] THRONG_HD Vec2 range() const {
    const auto& sim = self_.sim;
    if (floats()) {
      return Vec2(self_.radius + sim.largest_support);
    }
    if (active() && self_.uses(feature::kBuoyancy)) {
      const float range = wall_reach(self_.crowd.fluid_kernel) + sim.largest_radius;
      return glm::max(Vec2(range, range + sim.grid.extra_radius), sim.largest_support);
    }
    return Vec2(active() && !is_done_ ? sim.largest_support : 0.0F);
  }

  THRONG_HD void fetch(uint32_t other) {
    if (active() || floats()) {
      theirs_ = self_.sim.fluid[other];
    }
  }

  THRONG_HD void meet(const Neighbour<Self::kDims>& other) {
    if (self_.uses(feature::kBuoyancy) && (theirs_.mass > 0) != (own_.mass > 0)) {
      meet_across_surface(other);
      return;
    }
    if (!active() || theirs_.mass == 0) {
      return;
    }
    Blend blend = with_alike_;
    if (!kRemembers || other.tag.crowd() != self_.tag.crowd() || theirs_.mass != own_.mass) {
      blend = blend_with(theirs_, other.tag);
    }
    press(other, theirs_, blend);
  }

  THRONG_HD void finish(Motion<Self::kDims>& motion) const {
    if (floats()) {
      motion.force += force_;
      motion.torque += torque_;
    }
    if (active()) {
      motion.force += force_ - energy_per_share(self_.crowd, own_) * WallShare<Self>(self_).gradient;
    }
    if (active() && self_.uses(feature::kWetting) && self_.sim.wall_hold > 0) {
      const float hold = self_.sim.wall_hold * own_.mass * self_.crowd.fluid.viscosity;
      for_each_wetted_wall(self_, [&](float distance, Vector away) {
        motion.force -= hold * surface_drag(self_.crowd.fluid_kernel, distance) *
                        (self_.velocity - glm::dot(self_.velocity, away) * away);
      });
    }
  }

 private:
  /// What `sample_of` reads of a crowd's row. A copy stays in registers.
  struct Liquid {
    FluidParams fluid;
    FluidKernel fluid_kernel;
  };

  /// What holds for two particles at any distance.
  struct Blend {
    float inverse_support;
    float core;  ///< N; a weak push that parts particles which are too few to build up pressure
    float drag;  ///< viscosity's, less the factor (1 − q)³ over the sum of the densities
  };

  [[nodiscard]] THRONG_HD Blend blend_with(const FluidSample& theirs, Tag tag) const {
    constexpr float kPi = std::numbers::pi_v<float>;
    const auto& pair = pairs_[tag.crowd()];
    const float mass = harmonic_mean(own_.mass, theirs.mass);
    const float inverse_support = 0.5F * (own_.inverse_support + theirs.inverse_support);
    const float peak =
        Self::kDims == 3 ? 21 / (2 * kPi) * cube(inverse_support) : 7 / kPi * square(inverse_support);
    return {inverse_support, 0.2F * mass * pair.fluid_stiffness * inverse_support,
            80 * pair.viscosity * mass * peak * square(inverse_support)};
  }

  THRONG_HD void press(const Neighbour<Self::kDims>& other, const FluidSample& theirs, const Blend& blend) {
    float push = own_.push * kernel_slope(other.distance * own_.inverse_support) +
                 theirs.push * kernel_slope(other.distance * theirs.inverse_support);
    const float q = other.distance * blend.inverse_support;
    push += blend.core * positive(1 - 3 * q);
    if (self_.uses(feature::kWetting)) {
      push -= self_.crowd.fluid_kernel.cohesion * self_.sim.crowds[other.tag.crowd()].fluid_kernel.cohesion *
              kernel_pull(q);
    }
    force_ += (blend.drag / (own_.density + theirs.density) * cube(positive(1 - q))) * other.velocity -
              push * other.normal;
  }

  THRONG_HD void meet_round(const Liquid& liquid, glm::vec<kTogether, uint32_t> indices) {
    Position positions[kTogether];  // NOLINT(modernize-avoid-c-arrays): std::array is not device code
    FluidBrief briefs[kTogether];   // NOLINT(modernize-avoid-c-arrays)
    uint32_t words = ~0U;
    THRONG_UNROLL
    for (uint32_t k = 0; k < kTogether; ++k) {
      positions[k] = self_.sim.now.position[indices[k]];
      briefs[k] = NotedNeighbours::brief<FluidBrief>(self_.sim.noted, indices[k]);
      words &= positions[k].tag.bits & bits_of(briefs[k].density);
    }
    if (is_never_set(self_.id, words)) {
      return;
    }
    THRONG_UNROLL
    for (uint32_t k = 0; k < kTogether; ++k) {
      meet_brief(liquid, indices[k], vector_of<3>(positions[k]) - self_.position, briefs[k]);
    }
  }

  /// Its own brief adds nothing. Two at one point need their ids to part, so it leaves them to `meet`.
  THRONG_HD void meet_brief(const Liquid& liquid, uint32_t index, Vec3 offset, FluidBrief brief) {
    const float squared = length_squared(offset);
    const float inverse = inverse_sqrt(greater(squared, 1e-36F));
    is_done_ &= squared > 1e-36F || index == self_.index;
    press(
        {index, 0, self_.tag, squared * inverse, offset * inverse, brief.velocity - self_.velocity, Vec2(0.0F)},
        sample_of(liquid, own_.mass, brief.density, own_.inverse_support), with_alike_);
  }

  [[nodiscard]] THRONG_HD bool active() const { return Self::may(feature::kFluid) && own_.mass > 0; }
  [[nodiscard]] THRONG_HD bool floats() const {
    return self_.uses(feature::kBuoyancy) && is_solid(self_.crowd);
  }

  /// For a liquid's particle and a solid one, whichever this is. Both find the same force.
  THRONG_HD void meet_across_surface(const Neighbour<Self::kDims>& other) {
    const auto& their_crowd = self_.sim.crowds[other.tag.crowd()];
    if (!(active() ? is_liquid(self_.crowd) && is_solid(their_crowd) : floats() && is_liquid(their_crowd))) {
      return;
    }
    const auto& liquid = self_.sim.crowds[active() ? self_.tag.crowd() : other.tag.crowd()];
    const FluidSample sample = active() ? own_ : theirs_;
    const float radius = active() ? radius_of(their_crowd, other.tag) : self_.radius;
    const float gap = other.distance - radius;
    if (gap >= wall_reach(liquid.fluid_kernel)) {
      return;
    }
    Vector slide = other.velocity - glm::dot(other.velocity, other.normal) * other.normal;
    if (self_.uses(feature::kSpin)) {
      slide -= Vector(radius * glm::cross(self_.sim.now.spin[active() ? other.index : self_.index].rate,
                                          widen(other.normal)));
    }
    const Vector drag = sample.mass * liquid.fluid.viscosity * surface_drag(liquid.fluid_kernel, gap) * slide;
    force_ += drag - energy_per_share(liquid, sample) *
                         BallShare<Self::kDims>(liquid.fluid_kernel, radius, gap).slope * other.normal;
    torque_ += radius * glm::cross(widen(other.normal), widen(drag));
  }

  const Self& self_;
  const typename Self::Pair* pairs_ = nullptr;
  FluidSample own_{};
  FluidSample theirs_{};
  Blend with_alike_{};
  bool is_done_ = false;  ///< it has met its neighbours
  Vector force_{0.0F};
  Vec3 torque_{0.0F};
};

}  // namespace throng
