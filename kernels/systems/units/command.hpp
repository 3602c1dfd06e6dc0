// Gives a unit the orders that are due, and says what path it needs for them.
#pragma once

#include "kernels/systems/units/corridor.hpp"

namespace throng {

/// Rounds between two looks for a way, for a charge and for the lost.
inline constexpr uint64_t kRoundsBetweenSearches = 5;

class Commander {
 public:
  THRONG_HD Commander(const SimParams& sim, const UnitView& unit)
      : sim_(sim), unit_(unit), army_(unit.army), state_(unit.state), errand_(unit.errand()) {}

  THRONG_HD void command() {
    state_.pose = state_.next;
    errand_ = {};
    if (sim_.census[unit_.crowd].alive == 0) {
      return;
    }
    // A mob has no centre until it moves, and an edit may have laid a building out anew.
    if (!state_.is_formed || !spot_of(sim_, state_.pose.centre.laid()).shares_deck(state_.pose.centre)) {
      gather_round_standard();
    }
    give_orders();
    if (state_.duty == Duty::charge && sim_.census[unit_.order().crowd].alive == 0) {
      state_.duty = Duty::hold;
    }
    if (state_.corner_count == 0) {
      const bool needs_path = state_.needs_path;
      lay_standing_path(unit_);
      state_.needs_path = needs_path;
      state_.is_in_corridor = false;
      errand_.surveys = true;
    }
    errand_.surveys = errand_.surveys || state_.needs_path;
    state_.needs_path = state_.needs_path && (state_.duty == Duty::march || state_.duty == Duty::charge);
    const bool may_search = (round_of(sim_, army_) + unit_.row.slot) % kRoundsBetweenSearches == 0;
    errand_.start = state_.pose.centre;
    errand_.branch = state_.pose.along;
    errand_.gathers = may_search && unit_.call().lost > 0;
    if (state_.duty == Duty::charge && (state_.needs_path || (may_search && !is_locked(sim_, unit_)))) {
      plan_for(standard_of(sim_, army_, unit_.order().crowd));
    } else if (state_.duty == Duty::march && state_.needs_path) {
      plan_march();
    }
  }

 private:
  THRONG_HD void gather_round_standard() {
    state_.pose.centre = standard_of(sim_, army_, unit_.crowd);
    state_.corner_count = 0;
    state_.is_in_corridor = false;
    state_.needs_path = true;
  }

  [[nodiscard]] THRONG_HD bool holds(const Condition& condition) const {
    const Census& census = sim_.census[condition.crowd];
    const auto alive = static_cast<float>(census.alive);
    const auto dead = static_cast<float>(census.dead);
    const Tactics& tactics = sim_.tactics[condition.crowd];
    const bool is_near =
        condition.within >= kFar ||
        (census.alive > 0 && tactics.has_enemy &&
         glm::length(sim_.edges.nearest_image(Vec2(tactics.enemy - heart_of(sim_, condition.crowd)))) <=
             condition.within);
    // The margin lets 3 of 10 be a share of 0.3 in spite of rounding.
    constexpr float kMargin = 1.000001F;
    return is_near && kMargin * dead >= condition.losses * (alive + dead) &&
           kMargin * static_cast<float>(census.fleeing) >= condition.broken * alive &&
           (!condition.contact || army_.calls[condition.crowd].engaged > 0) &&
           (!condition.arrived || army_.units[condition.crowd].has_arrived);
  }

  THRONG_HD void give_orders() {
    const uint64_t step = sim_.clock->step;
    // One arrival sets off one order, so that several can follow each other.
    bool is_arrival_taken = false;
    for (uint32_t index = unit_.row.first_order; index < unit_.row.first_order + unit_.row.order_count;
         ++index) {
      const OrderRow& order = army_.orders[index];
      OrderState& state = army_.order_states[index];
      if (order.step > step) {
        break;
      }
      const bool follows_own = order.condition.arrived && order.condition.crowd == unit_.crowd;
      if (state.due == 0 &&
          (!order.condition.is_given || (!(follows_own && is_arrival_taken) && holds(order.condition)))) {
        state.due = 1 + (order.is_timed ? order.step : step) + order.delay;
      }
      is_arrival_taken = is_arrival_taken || (follows_own && state.due != 0 && state.given == 0);
      if (state.due != 0 && state.given == 0 && state.due - 1 <= step) {
        state.given = step + 1;
        // An edit may bring in an order whose time is past, and which a later one has already replaced.
        if (state.due - 1 + army_.round_steps > state_.latest) {
          state_.latest = glm::max(state_.latest, state.due - 1);
          obey(index);
        }
      }
    }
  }

  THRONG_HD void obey(uint32_t index) {
    const OrderRow& order = army_.orders[index];
    if (order.formation != kNone) {
      state_.formation = order.formation;
      state_.formation_key = order.key;
      state_.is_formed = true;
      state_.reform();
    }
    if (order.duty == Duty::carry_on) {
      state_.facing = order.facing != Vec2(0.0F) ? order.facing : state_.facing;
      return;
    }
    state_.duty = order.duty;
    state_.order = index;
    state_.order_key = order.key;
    state_.since = time_of(sim_);
    state_.facing = order.facing;
    state_.heads_for = 0;
    state_.needs_path = true;
    state_.corner_count = state_.is_in_corridor ? state_.corner_count : 0;
    state_.is_formed = state_.is_formed || order.duty == Duty::march || order.duty == Duty::charge;
    if (order.duty == Duty::rally) {
      rally(order);
    }
  }

  /// If most have fled, it forms where they are, and faces the enemy.
  THRONG_HD void rally(const OrderRow& order) {
    const Census& census = sim_.census[unit_.crowd];
    state_.rallied = time_of(sim_);
    state_.rally_spread = order.spread;
    state_.forgotten = census.dead;
    if (2 * census.fleeing <= census.alive) {
      return;
    }
    gather_round_standard();
    state_.is_formed = true;
    state_.speed = 0;
    const Tactics& tactics = sim_.tactics[unit_.crowd];
    const Vec2 to_enemy = direction_of(Vec2(tactics.enemy) - state_.pose.centre.at);
    const Vec2 facing = order.facing != Vec2(0.0F) || !tactics.has_enemy ? order.facing : to_enemy;
    state_.pose.heading = facing != Vec2(0.0F) ? facing : state_.pose.heading;
  }

  THRONG_HD void plan_for(Spot goal) {
    errand_.goal = goal;
    errand_.plans = errand_.surveys = true;
    errand_.searches = !army_.ways.is_straight(unit_.row.roads, errand_.start, goal);
  }

  THRONG_HD void plan_march() {
    const OrderRow& order = unit_.order();
    const Corner* corner = army_.marches + order.first_corner;
    const Corner* const last = corner + order.corner_count - 1;
    // A path is often drawn from the unit itself, and it need not turn to a point that it stands on.
    const float own_ground = greater(1, 0.25F * lesser(unit_.formation().width, unit_.formation().radius));
    for (; corner != last; ++corner) {
      if (corner->heads_for > state_.heads_for) {
        if (glm::distance(corner->spot.at, errand_.start.at) > own_ground ||
            !corner->spot.shares_deck(errand_.start)) {
          break;
        }
        state_.heads_for = corner->heads_for;
      }
    }
    state_.heads_for = corner->heads_for - 1;
    if (state_.is_in_corridor) {
      branch_towards(corner->spot);
    } else if (unit_.formation().follows_bends) {
      return;  // it takes its place in its corridor first
    }
    plan_for(corner->spot);
  }

  /// The head of a column leads the way, or whatever part of its front half is nearest to the goal.
  THRONG_HD void branch_towards(Spot goal) {
    constexpr int kTries = 32;
    const Path path(unit_);
    const float front = lesser(extent_on_path(unit_).y, path.length());
    float nearest = state_.pose.along;
    for (int tried = 1; tried <= kTries; ++tried) {
      const float along = glm::mix(state_.pose.along, front, static_cast<float>(tried) / kTries);
      nearest = glm::distance(path.point_at(along), goal.at) < glm::distance(path.point_at(nearest), goal.at)
                    ? along
                    : nearest;
    }
    if (army_.ways.is_straight(unit_.row.roads, path.spot_at(nearest), goal)) {
      errand_.branch = nearest;
      errand_.start = path.spot_at(nearest);
    }
  }

  const SimParams& sim_;
  const UnitView& unit_;
  const Army& army_;
  Unit& state_;
  Errand& errand_;
};

}  // namespace throng
