// The passes of the units' round. They follow those in which fighters choose their foes and strike.
#pragma once

#include "kernels/core/sprite.hpp"
#include "kernels/systems/units/command.hpp"
#include "kernels/systems/units/dressing.hpp"
#include "kernels/systems/units/morale.hpp"

namespace throng {

/// Threads that share one unit's nodes or ribs.
inline constexpr uint32_t kUnitLanes = 64;

struct CallRoll {
  static constexpr const char* kLabel = "units";
  Army army;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index < sim.active()) {
      muster(sim, army, index);
    }
  }
};

/// Runs over crowds.
struct GiveOrders {
  static constexpr const char* kLabel = "orders";
  Army army;

  THRONG_HD void operator()(const SimParams& sim, uint32_t crowd) const {
    if (const UnitView unit{army, crowd}; unit.exists() && sim.active() > 0) {
      Commander(sim, unit).command();
    }
  }
};

/// Runs over each crowd's lanes, first to find which nodes see the ends of its way, and then to spread that.
struct RaiseSignposts {
  static constexpr const char* kLabel = "orders";
  static constexpr uint32_t kGrain = kUnitLanes;
  Army army;
  bool spreads;

  THRONG_HD void operator()(const SimParams& sim, uint32_t thread) const {
    const UnitView unit{army, thread / kUnitLanes};
    if (!unit.exists() || sim.active() == 0) {
      return;
    }
    const Errand& errand = unit.errand();
    const auto raise = [&](const Roadmap& map, Spot spot, Lead Signpost::* end) {
      if (spreads) {
        army.ways.spread(map, end, unit.signposts(), thread % kUnitLanes, kUnitLanes);
      } else {
        army.ways.sight(map, spot, end, unit.signposts(), thread % kUnitLanes, kUnitLanes);
      }
    };
    if (errand.searches) {
      army.ways.for_each_roadmap(unit.row.roads, [&](const Roadmap& map) {
        raise(map, errand.start, &Signpost::start);
        raise(map, errand.goal, &Signpost::goal);
      });
    } else if (errand.gathers) {
      raise(army.ways.roadmaps[unit.row.roads.narrow], errand.start, &Signpost::start);
    }
  }
};

/// Runs over crowds.
struct LayPaths {
  static constexpr const char* kLabel = "orders";
  Army army;

  THRONG_HD void operator()(const SimParams& sim, uint32_t crowd) const {
    if (const UnitView unit{army, crowd}; unit.exists() && sim.active() > 0 && unit.errand().plans) {
      const Vec2 extent = extent_on_path(unit);
      lay_path(unit, extent.x, extent.y);
    }
  }
};

/// Runs over each crowd's lanes. With `all`, it serves every unit that has a path.
struct SurveyCorridors {
  static constexpr const char* kLabel = "orders";
  static constexpr uint32_t kGrain = kUnitLanes;
  Army army;
  bool all;

  THRONG_HD void operator()(const SimParams& sim, uint32_t thread) const {
    const UnitView unit{army, thread / kUnitLanes};
    if (unit.exists() && (all ? unit.state.corner_count > 0 : sim.active() > 0 && unit.errand().surveys)) {
      Corridor(unit).survey(sim, thread % kUnitLanes, kUnitLanes);
    }
  }
};

/// Runs over crowds, after a survey of all.
struct ShapeCorridors {
  static constexpr const char* kLabel = "orders";
  Army army;

  THRONG_HD void operator()(const SimParams& sim, uint32_t crowd) const {
    if (const UnitView unit{army, crowd}; unit.exists() && unit.state.corner_count > 0) {
      Corridor(unit).shape(sim.crowds[crowd].radius.max);
    }
  }
};

/// Runs over crowds.
struct MoveFormations {
  static constexpr const char* kLabel = "orders";
  Army army;

  THRONG_HD void operator()(const SimParams& sim, uint32_t crowd) const {
    if (const UnitView unit{army, crowd}; unit.exists() && sim.active() > 0 && sim.census[crowd].alive > 0) {
      March(sim, unit).advance();
    }
  }
};

/// Runs over posts.
struct DressRanks {
  static constexpr const char* kLabel = "units";
  Army army;
  Pairing pairing;

  THRONG_HD void operator()(const SimParams& sim, uint32_t post) const {
    if (const UnitView unit{army, army.post_crowds[post]}; unit.state.is_formed && sim.active() > 0) {
      Dressing(sim, unit).dress(post - unit.row.first_post, pairing);
    }
  }
};

template <Features Set>
struct DrillSoldiers {
  static constexpr const char* kLabel = "soldiers";
  static constexpr uint32_t kGrain = 128;
  Army army;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index >= sim.active()) {
      return;
    }
    const Tag tag = sim.now.position[index].tag;
    const UnitView unit{army, tag.crowd()};
    if (unit.exists() && !tag.has(Tag::kDead) && sim.now.velocity[index].id < army.soldiers.size) {
      const ParticleView<Set> self(sim, index);
      Drill<Set>(self, unit).act();
    }
  }
};

/// Runs over arrows.
template <Features Set>
struct FlyArrows {
  static constexpr const char* kLabel = "arrows";
  static constexpr uint32_t kGrain = 512;
  Army army;

  THRONG_HD void operator()(const SimParams& sim, uint32_t slot) const {
    Arrow arrow = army.arrows[slot];
    if (sim.active() == 0 || arrow.state == Arrow::State::none ||
        (arrow.state == Arrow::State::landed && arrow.flight == 0)) {
      return;
    }
    catch_up(arrow);
    army.arrows[slot] = arrow.state == Arrow::State::flying ? ArrowFlight<Set>(sim, army, arrow).fly() : arrow;
  }
};

struct EndRound {
  static constexpr const char* kLabel = "units";
  Army army;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index < sim.active()) {
      end_round(sim, army, index);
    }
  }
};

/// After an edit, turns new soldiers to their unit's front. Without units, nobody stays down.
struct TakeStances {
  static constexpr const char* kLabel = "units";
  Army army;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index >= sim.clock->count) {
      return;
    }
    const uint32_t crowd = sim.now.position[index].tag.crowd();
    Fighter& fighter = sim.now.fighter[index];
    if (army.rows.empty() || (army.rows[crowd].size == 0 && fighter.stance().has_angles())) {
      fighter.urge = Vec3(0.0F);
    } else if (army.rows[crowd].size > 0 && !fighter.stance().has_angles()) {
      fighter.urge = Vec3(0.0F);
      fighter.take(Stance::of(army.units[crowd].pose.heading, army.units[crowd].pose.heading));
    }
  }
};

/// Runs over arrows.
struct PublishArrows {
  static constexpr const char* kLabel = "publish";
  const Arrow* arrows;
  Bar* bars;
  float elapsed;  ///< s since the last round began

  THRONG_HD void operator()(const SimParams& /*sim*/, uint32_t slot) const {
    constexpr float kLength = 0.9F;      // m
    constexpr float kThickness = 0.03F;  // m
    const Arrow arrow = arrows[slot];
    const bool flies = arrow.state == Arrow::State::flying || elapsed < arrow.flight;
    if (!flies && arrow.state != Arrow::State::landed) {
      bars[slot] = {};
      return;
    }
    const float seconds = arrow.flight > 0 ? lesser(elapsed, arrow.flight) : 0;
    const Vec3 tip = arrow_after(arrow, seconds);
    const Vec3 shaft = kLength * direction_of(arrow.velocity - Vec3(0, 0, kGravity * seconds));
    bars[slot] = {tip - shaft, kThickness, tip, 0, flies ? Vec3(1.0F, 0.93F, 0.7F) : Vec3(0.42F, 0.37F, 0.27F)};
  }
};

using UnitsPasses =
    PassList<CallRoll, GiveOrders, RaiseSignposts, LayPaths, SurveyCorridors, ShapeCorridors, MoveFormations,
             DressRanks, DrillSoldiers<feature::kArmies>, DrillSoldiers<feature::kAll2D>,
             FlyArrows<feature::kArmies>, FlyArrows<feature::kAll2D>, EndRound, TakeStances, PublishArrows>;

}  // namespace throng
