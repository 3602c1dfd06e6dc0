// Several particles at once, one in each of a CPU's lanes.
#pragma once

#include "kernels/core/lanes.hpp"
#include "kernels/step/sim_params.hpp"

namespace throng {

/// The two records that every particle has, word by word.
struct ParticleLanes {
  std::array<Lanes, 4> position;
  std::array<Lanes, 4> velocity;

  template <class IndexOf>
  ParticleLanes(const State& state, IndexOf&& index_of)
      : position(transposed([&](uint32_t lane) { return state.position + index_of(lane); })),
        velocity(transposed([&](uint32_t lane) { return state.velocity + index_of(lane); })) {}

  /// Those that are stored from `first` on.
  static ParticleLanes from(const State& state, size_t first) {
    return {state, [&](uint32_t lane) { return first + lane; }};
  }

  [[nodiscard]] PlaneLanes point() const { return {position[0], position[1]}; }
  [[nodiscard]] PlaneLanes motion() const { return {velocity[0], velocity[1]}; }
  [[nodiscard]] Words tags() const { return Words(position[3].all); }
  [[nodiscard]] Words crowds() const { return tags() & (Tag::kMaxCrowds - 1); }
  [[nodiscard]] LaneMask has(uint32_t flags) const { return {(tags() & flags) != 0}; }

  /// In crowds whose radii lie between these.
  [[nodiscard]] Lanes radius(const Lanes& smallest, const Lanes& largest) const {
    return smallest + Lanes::of(Wholes(tags() >> Tag::kSizeShift)) / Tag::kSizeSteps * (largest - smallest);
  }
};

}  // namespace throng
