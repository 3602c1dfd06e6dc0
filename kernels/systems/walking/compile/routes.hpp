// Turns goals and routes into legs.
#pragma once

#include "kernels/step/sim_params.hpp"
#include "scenario/profiles.hpp"
#include "scenario/scenario.hpp"

namespace throng {

/// The zones that one family of fields leads to, and whom it is for.
struct Goal {
  uint32_t first_zone;  ///< in Routes::goal_zones
  uint32_t zone_count;
  float least_gap;  ///< m that their bodies need
  bool weighs_queues;
  float lift_toll;  ///< m that it costs them to take a lift at all, or kFar
  uint32_t avoids;  ///< kinds of steps, as bits
};

/// The legs of all crowds, and the distinct goals that they lead to.
struct Routes {
  /// Sets each row's legs. Crowds with the same goal and width share its fields.
  Routes(const Scenario& scenario, const std::vector<uint64_t>& zone_hashes,
         const std::vector<std::vector<MixPart>>& mixes, std::vector<CrowdRow>& rows);
  Routes() = default;

  /// Of where the legs of that row lead.
  [[nodiscard]] uint64_t hash_for(const CrowdRow& row) const;
  [[nodiscard]] std::span<const uint32_t> zones_of(const Goal& goal) const {
    return std::span(goal_zones).subspan(goal.first_zone, goal.zone_count);
  }

  std::vector<Leg> legs;
  std::vector<uint32_t> choices;  ///< the legs' goals
  std::vector<Goal> goals;
  std::vector<uint64_t> goal_hashes;  ///< of all that each goal's fields depend on
  std::vector<uint32_t> goal_zones;
  bool weighs_queues = false;
};

}  // namespace throng
