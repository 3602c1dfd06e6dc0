// The order of the passes.
#pragma once

#include "kernels/backend.hpp"

namespace throng {

/// How often the slower passes run, in steps; 0 is never.
struct Cadence {
  uint64_t round = 0;
  uint64_t survey = 0;
  uint64_t review = 0;  ///< maps, exit choice and the check for a stall
  bool areas = false;
  bool queues = false;
};

/// Queues passes on a back end that has been given `params`.
class Stepper {
 public:
  /// `capacity` is the most particles that there can be while this Stepper is used.
  Stepper(Backend& backend, const SimParams& params, uint32_t capacity)
      : backend_(backend), params_(params), capacity_(capacity) {}

  /// Takes the run from step `from` to step `to`, and calls `surveyed(step)` after each survey.
  void advance(uint64_t from, uint64_t to, const Cadence& cadence,
               const std::function<void(uint64_t)>& surveyed) const;

  /// Restores cell order after the host has changed the particles or the grid.
  void resort() const;

  void take_census() const;
  void listen() const;

 private:
  void substep() const;
  void flex_springs() const;
  void sum_fields() const;
  void sort(bool ends_substep) const;
  void fight_round() const;
  void survey(const Cadence& cadence) const;
  void review(const Cadence& cadence) const;
  [[nodiscard]] bool uses(Features feature) const { return (params_.features & feature) != 0; }

  Backend& backend_;
  const SimParams& params_;
  uint32_t capacity_;
};

}  // namespace throng
