// The combat system. In each round every fighter picks a direction and may strike the nearest enemy. Between
// rounds it keeps to that direction. attack.hpp and law.hpp have the rules.
#pragma once

#include "kernels/core/random.hpp"
#include "kernels/core/system.hpp"
#include "kernels/systems/combat/stance.hpp"

namespace throng {

inline constexpr double kRoundSeconds = 0.1;
inline constexpr float kFighterDriveRate = 2;  ///< 1/s

/// Up to this distance, in m, a fighter looks through the neighbour grid. Beyond it, see far_sight.hpp.
inline constexpr float kNearSight = 3;

/// How a crowd fights.
struct CombatParams {
  static constexpr const char* kShorthand = "enabled";
  bool enabled = false;
  bool is_unit = false;  ///< it has a formation or orders, whether or not it fights
  float aggression = 0.5F;
  float fight_radius = 1;
  float sight = 3;
  float speed = 3;
  float strike_rate = 0.8F;
  float damage = 20;
  float flank = 2;
  float rear = 3;
  Distribution health = Distribution::constant(100);
  Distribution morale = Distribution::uniform(0.3F, 0.7F);

  /// m; how far a fighter looks for enemies
  [[nodiscard]] THRONG_HD float range() const { return greater(sight, fight_radius); }
  [[nodiscard]] THRONG_HD float near_range() const { return lesser(range(), kNearSight); }
  [[nodiscard]] THRONG_HD bool looks_far() const { return range() > kNearSight; }

  template <class Visitor>
  void declare(Visitor& v) {
    v(enabled, {"enabled", "Combat", "", {}, "Whether these particles fight other teams."});
    v(aggression, {"aggression",
                   "Aggression",
                   "",
                   {0, 1},
                   "The share of its speed at which a fighter advances. At 0 it holds its ground. In a "
                   "unit that holds, it is the share of 2 m by which a fighter leaves its place."});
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
    v(flank, {"flank",
              "From the flank",
              "×",
              {0, 1000, 1, 5},
              "For a unit: how much more the blows count that it takes from the side."});
    v(rear, {"rear",
             "From the rear",
             "×",
             {0, 1000, 1, 5},
             "The same for blows from behind, and for those on someone who is down."});
    v(health, {"health", "Health", "", {1e-3, 1e9, 1, 1000}, "Damage that kills."});
    v(morale, {"morale",
               "Morale",
               "",
               {0, 1000, 0, 2},
               "The strain at which a fighter breaks and flees. Strain is the team's share of losses "
               "times the root of the odds against it, plus a quarter of the fighter's share of wounds."});
  }
};

/// One fighter's state.
struct alignas(16) Fighter {
  Vec3 urge;     ///< where to go, as a share of the speed; zero leaves a walker to its goal
  float wounds;  ///< share of health lost

  /// In a 2D world.
  [[nodiscard]] THRONG_HD Stance stance() const { return {bits_of(urge.z)}; }
  THRONG_HD void take(Stance stance) { urge.z = float_of(stance.bits); }
};

/// What a crowd knows of the battle in this round.
struct Tactics {
  Vec3 enemy;  ///< centroid of the nearest enemy crowd's unbroken fighters
  bool has_enemy;
  bool has_fugitives;  ///< in its own team
  float strain;
};

/// The system's part of a crowd's row.
struct CombatBehaviour {
  CombatParams combat;

  /// Fighters look around only now and then, and then search more cells.
  [[nodiscard]] Needs needs() const {
    return combat.enabled || combat.is_unit
               ? Needs{feature::kCombat, combat.near_range() / 2, combat.speed, kFighterDriveRate}
               : Needs{};
  }
};

template <class Self>
class CombatLaw;

/// Wounds and urges are state. Blows and tactics last one round.
struct CombatSystem : SystemParts<CombatSystem> {
  using Behaviour = CombatBehaviour;
  template <class Self>
  using Law = CombatLaw<Self>;

  struct Columns {
    Fighter* fighter = nullptr;

    template <class Visit>
    THRONG_HD static void declare(Visit&& visit) {
      visit("fighter", feature::kCombat, &Columns::fighter);
    }
  };

  struct Arrays {
    float round_seconds = 0;
    int64_t* blows = nullptr;    ///< that each particle has taken in this round
    Tactics* tactics = nullptr;  ///< for each crowd
  };
};

}  // namespace throng
