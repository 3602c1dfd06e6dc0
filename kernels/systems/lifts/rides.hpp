// Carries the navigation fields through the lifts, and finds where a ride should end.
#pragma once

#include "kernels/systems/walking/eikonal.hpp"

namespace throng {

/// The best stop to get out at, and the way from a stop to the goal by riding there.
struct Ride {
  uint32_t to = kNone;  ///< counted in the lift's own stops
  float remaining = kFar;
};

/// To get out at once is a ride too, unless `must_move`.
THRONG_HD Ride best_ride(const SimParams& sim, uint32_t field, const LiftStop& from, bool must_move) {
  const LiftRow& lift = sim.lifts->rows[from.lift];
  Ride best;
  for (uint32_t to = 0; to < lift.stop_count; ++to) {
    const LiftStop& stop = sim.lifts->stops[lift.first_stop + to];
    const bool is_served = stop.deck == from.deck
                               ? !must_move
                               : lift.capacity > 0 && (lift.only_to == kNone || lift.only_to == to);
    if (is_served) {
      const float remaining =
          sim.navigation.way(field, stop.before()).remaining + lift.worth_of(stop.height - from.height);
      best = remaining < best.remaining ? Ride{to, remaining} : best;
    }
  }
  return best;
}

/// Runs over fields and stops, once the fields have settled. It gives the back of each car the way by a ride.
struct SeedLifts {
  static constexpr const char* kLabel = "navigation";
  static constexpr uint32_t kGrain = 16;
  EikonalWork work;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    const Navigation& navigation = sim.navigation;
    const FieldRecipe& recipe = work.recipes[index / sim.lifts->stops.size];
    const LiftStop& stop = sim.lifts->stops[index % sim.lifts->stops.size];
    const float ride = best_ride(sim, recipe.field, stop, true).remaining + recipe.lift_toll;
    if (ride >= kFar) {
      return;
    }
    const Slope& car = sim.atlas.decks[stop.deck].slope;
    const glm::ivec2 first =
        navigation.tile_at(glm::min(glm::min(car.from.a, car.from.b), glm::min(car.to.a, car.to.b)));
    const glm::ivec2 last =
        navigation.tile_at(glm::max(glm::max(car.from.a, car.from.b), glm::max(car.to.a, car.to.b)));
    for (int y = first.y; y <= last.y; ++y) {
      for (int x = first.x; x <= last.x; ++x) {
        if (seed(sim, recipe, Patch(navigation, glm::ivec2(x, y)), stop, ride)) {
          atomic_max(work.dirty[recipe.first_job + y * navigation.size.x + x], kUnsettled);
          shared_store(*work.any_changed, 1);
        }
      }
    }
  }

 private:
  [[nodiscard]] THRONG_HD bool seed(const SimParams& sim, const FieldRecipe& recipe, const Patch& patch,
                                    const LiftStop& stop, float ride) const {
    const Slope& car = sim.atlas.decks[stop.deck].slope;
    const float depth = sim.lifts->rows[stop.lift].depth;
    bool changed = false;
    for (int node = 0; node < patch.side * patch.side; ++node) {
      const Vec2 point = patch.point(node % patch.side, node / patch.side);
      const float share = car.share_at(point);
      const bool is_inside = share > 0.4F && share < 1 &&
                             cross(car.to.a - car.from.a, point - car.from.a) < 0 &&
                             cross(car.to.b - car.from.b, point - car.from.b) > 0;
      if (is_inside && work.ground[patch.tile.first_node + node].clearance >= kSolidClearance) {
        FieldNode& held =
            sim.navigation.node(sim.navigation.fields[recipe.field], patch.at, patch.tile.first_node + node);
        if (const float remaining = ride + (1 - share) * depth; improves(remaining, held.remaining)) {
          held = {remaining, PackedDirection<std::int16_t>::of(stop.inward())};
          changed = true;
        }
      }
    }
    return changed;
  }
};

}  // namespace throng
