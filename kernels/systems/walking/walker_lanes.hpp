// The records of walker.hpp, with a walker in each of a CPU's lanes.
#pragma once

#include "kernels/core/lanes.hpp"
#include "kernels/systems/walking/walker.hpp"

namespace throng {

/// The Walker of each lane.
class WalkerLanes {
  static_assert(offsetof(Walker, swerve_units) == 2 && offsetof(Walker, stage) == 4 &&
                offsetof(Walker, idle) == 6 && offsetof(Walker, waited) == 8);

 public:
  explicit WalkerLanes(const Walker* first) : words_(transposed([&](uint32_t lane) { return first + lane; })) {}

  [[nodiscard]] Lanes speed() const { return Lanes::of(word(0) & 0xFFFF) / Walker::kUnits; }
  [[nodiscard]] Lanes swerve() const { return Lanes::of(word(0) >> 16) / Walker::kUnits; }
  [[nodiscard]] LaneMask waiting() const { return {(word(1) & 1) == 0}; }
  [[nodiscard]] LaneMask has_idled(uint32_t updates) const { return {Words(word(1)) >> 16U >= updates}; }

  /// Of the lanes in `bits`, which are on their way, those with the first one's leg and choice.
  [[nodiscard]] uint32_t on_same_way(uint32_t bits) const {
    return alike(Words(word(1) & 0xFFFF), bits) & alike(Words(word(2)), bits);
  }

 private:
  [[nodiscard]] Wholes word(size_t place) const { return Wholes(words_[place].all); }

  std::array<Lanes, 4> words_;
};

/// The Drive of each lane.
struct DriveLanes {
  Words all;

  static DriveLanes towards(const PlaneLanes& velocity) {
    return {(Words(Drive::units_of(velocity.x)) & 0xFFFFU) | Words(Drive::units_of(velocity.y)) << 16U};
  }

  [[nodiscard]] Drive in_lane(uint32_t lane) const { return std::bit_cast<Drive>(uint32_t{all[lane]}); }
  [[nodiscard]] LaneMask has_velocity() const { return {(all & 0xFFFFU) != 0}; }
  [[nodiscard]] PlaneLanes velocity() const {
    const auto speed = [](const Words& units) {
      return Drive::speed_of(Lanes::of(Wholes(units) - Drive::kRest));
    };
    return {speed(all & 0xFFFFU), speed(all >> 16U)};
  }
};

/// The Convergence of each lane.
struct ConvergenceLanes {
  static constexpr int kValue = Convergence::kValue;
  Wholes units;

  static ConvergenceLanes from(const Convergence* first) {
    return {Wholes(gathered([&](uint32_t lane) { return uint32_t{first[lane].units}; }))};
  }

  [[nodiscard]] Convergence in_lane(uint32_t lane) const { return {static_cast<uint16_t>(units[lane])}; }
  [[nodiscard]] Lanes get() const { return Lanes::of(units & kValue) * (1 / Convergence::kUnits); }
  [[nodiscard]] Lanes narrowness() const {
    return Lanes::of(units & ~kValue) * (1.0F / (3 * Convergence::kNarrowness));
  }
  [[nodiscard]] ConvergenceLanes drawn_to(const Lanes& seen, float seconds) const {
    return {(units & ~kValue) | Convergence::units_after(get(), seen, seconds)};
  }
};

}  // namespace throng
