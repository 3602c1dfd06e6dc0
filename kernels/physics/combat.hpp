// Combat is fought in rounds. In each, every fighter picks a direction and may strike the nearest
// enemy; then all blows land at once. Between rounds a fighter keeps to that direction.
#pragma once

#include "kernels/core/atomics.hpp"
#include "kernels/core/behaviour.hpp"
#include "kernels/core/random.hpp"
#include "kernels/physics/signal.hpp"

namespace throng {

inline constexpr double kRoundSeconds = 0.1;
inline constexpr float kFighterDriveRate = 2;  ///< 1/s

struct CombatParams {
  static constexpr const char* kShorthand = "enabled";
  bool enabled = false;
  float aggression = 0.5F;
  float fight_radius = 1;
  float sight = 3;
  float speed = 3;
  float strike_rate = 0.8F;
  float damage = 20;
  Distribution health = Distribution::constant(100);
  Distribution morale = Distribution::uniform(0.3F, 0.7F);

  template <class Visitor>
  void declare(Visitor& v) {
    v(enabled, {"enabled", "Combat", "", {}, "Whether these particles fight other teams."});
    v(aggression, {"aggression",
                   "Aggression",
                   "",
                   {0, 1},
                   "The share of its speed at which a fighter advances. At 0 it holds its ground."});
    v(fight_radius,
      {"fight_radius", "Fight radius", "m", {0, 1000, 0.2, 10}, "How far a blow reaches, centre to centre."});
    v(sight,
      {"sight",
       "Sight",
       "m",
       {0, 1000, 0.5, 20},
       "A fighter heads for the nearest enemy within this distance or its reach, else for the centroid of the "
       "nearest enemy crowd."});
    v(speed, {"speed", "Speed", "m/s", {0, 100, 0, 12}, "Top speed, in attack and in flight."});
    v(strike_rate, {"strike_rate",
                    "Strike rate",
                    "1/s",
                    {0, 1000, 0, 5},
                    "Mean blows a second while an enemy is in reach."});
    v(damage, {"damage", "Damage", "", {0, 1e9, 0, 200}, "Health that one blow takes."});
    v(health, {"health", "Health", "", {1e-3, 1e9, 1, 1000}, "Damage that kills."});
    v(morale, {"morale",
               "Morale",
               "",
               {0, 1000, 0, 2},
               "The strain at which a fighter breaks and flees. Strain is the team's share of losses "
               "times the root of the odds against it, plus a quarter of the fighter's share of wounds."});
  }
};

struct alignas(16) Fighter {
  Vec3 urge;     ///< where to go, as a share of the speed; zero leaves a walker to its goal
  float wounds;  ///< share of health lost
};

/// What a crowd knows of the battle in this round.
struct Tactics {
  Vec3 enemy;  ///< centroid of the nearest enemy crowd's unbroken fighters
  bool has_enemy;
  float strain;
};

/// Blows are summed as integers; this many kill an unhurt fighter.
inline constexpr float kBlowUnits = 0x1p30F;

/// Picks this round's direction and deals this round's blows.
template <class Body>
THRONG_HD void fight(const Body& self) {
  using Vector = typename Body::Vector;
  const auto& sim = self.sim;
  const CombatParams& combat = self.crowd.combat;
  const bool fleeing = self.tag.has(Tag::kFleeing);
  if (is_asleep(self)) {
    sim.now.fighter[self.index].urge = Vec3(0.0F);
    return;
  }

  struct Nearest {
    float squared = kFar;
    uint32_t index = kNone;
    Vector offset{0.0F};
  } any, unbroken;
  self.for_each_near(greater(combat.sight, combat.fight_radius),
                     [&](uint32_t index, Tag tag, Vector offset, float squared) {
                       const auto& theirs = sim.crowds[tag.crowd()];
                       if (theirs.team == self.crowd.team || !theirs.combat.enabled) {
                         return;
                       }
                       if (squared < any.squared) {
                         any = {squared, index, offset};
                       }
                       if (squared < unbroken.squared && !tag.has(Tag::kFleeing)) {
                         unbroken = {squared, index, offset};
                       }
                     });

  if (!fleeing && any.squared <= square(combat.fight_radius)) {
    const float chance = random_unit(sim.seed, self.id, Purpose::strike, sim.clock->step);
    const float blows = std::floor(combat.strike_rate * sim.round_seconds + chance);
    if (blows > 0) {
      const auto& victims = sim.crowds[sim.now.position[any.index].tag.crowd()];
      const float health =
          victims.draw(victims.combat.health, sim.seed, sim.now.velocity[any.index].id, Purpose::health);
      atomic_add(sim.blows[any.index],
                 static_cast<int64_t>(saturate(blows * combat.damage / health) * kBlowUnits));
    }
  }

  const Tactics& tactics = sim.tactics[self.tag.crowd()];
  Vector urge(0.0F);
  if (unbroken.index != kNone) {
    const bool in_reach = unbroken.squared < square(0.8F * combat.fight_radius);
    urge = direction_of(unbroken.offset) * (fleeing ? -1.0F : (in_reach ? 0.1F : 1.0F));
  } else if (tactics.has_enemy && (fleeing || self.crowd.leg_count == 0)) {
    constexpr float kSafeDistance = 60;  // m; flight slows to a halt on the way there
    const Vector offset = sim.edges.nearest_image(Vector(tactics.enemy) - self.position);
    urge = direction_of(offset) * (fleeing ? -saturate(3 * (1 - glm::length(offset) / kSafeDistance)) : 1.0F);
  }
  sim.now.fighter[self.index].urge = widen(urge);
}

/// Lands the round's blows on one fighter, who may die or break.
template <class Sim>
THRONG_HD void suffer(const Sim& sim, uint32_t index) {
  Tag& tag = sim.now.position[index].tag;
  const CombatParams& combat = sim.crowds[tag.crowd()].combat;
  if (!combat.enabled || tag.has(Tag::kDead)) {
    return;
  }
  float& wounds = sim.now.fighter[index].wounds;
  wounds += static_cast<float>(sim.blows[index]) / kBlowUnits;
  sim.blows[index] = 0;
  const uint32_t id = sim.now.velocity[index].id;
  // The margin lets n blows of 1/n kill in spite of rounding.
  if (wounds >= 0.9999F) {
    tag.bits = (tag.bits | Tag::kDead) & ~Tag::kFleeing;
    sim.now.velocity[index] = {0, 0, 0, id};
  } else if (sim.tactics[tag.crowd()].strain + 0.25F * wounds >=
             sim.crowds[tag.crowd()].draw(combat.morale, sim.seed, id, Purpose::morale)) {
    tag.bits |= Tag::kFleeing;
  }
}

template <class Body>
class CombatLaw {
 public:
  THRONG_HD explicit CombatLaw(const Body& self) : self_(self) {}

  [[nodiscard]] THRONG_HD float range() const { return 0; }
  THRONG_HD void meet(const Neighbour<Body::kDims>& /*other*/) {}

  THRONG_HD void finish(Motion<Body::kDims>& motion) const {
    if (!self_.uses(feature::kCombat)) {
      return;
    }
    const Fighter fighter = self_.sim.now.fighter[self_.index];
    self_.sim.next.fighter[self_.index] = fighter;
    const CombatParams& combat = self_.crowd.combat;
    const typename Body::Vector urge(fighter.urge);
    if (combat.enabled && !self_.has_left() && (motion.drive_rate == 0 || length_squared(urge) > 0)) {
      motion.drive = urge * (combat.speed * (self_.tag.has(Tag::kFleeing) ? 1.0F : combat.aggression));
      motion.drive_rate = kFighterDriveRate;
      motion.speed_cap =
          greater(motion.speed_cap, lesser(combat.speed, self_.sim.speed_cap));  // over a walker's
    }
  }

 private:
  const Body& self_;
};

struct CombatBehaviour {
  template <class Body>
  using Law = CombatLaw<Body>;
  CombatParams combat;

  /// Fighters look around only now and then, and then search more cells.
  [[nodiscard]] Needs needs() const {
    return combat.enabled ? Needs{feature::kCombat, std::max(combat.sight, combat.fight_radius) / 2,
                                  combat.speed, kFighterDriveRate}
                          : Needs{};
  }
};

}  // namespace throng
