// What one soldier does in a round: it keeps to its place, fights, shoots or flees.
//
// It picks the velocity that it wants to have by the next round, and leaves the combat law the urge that gives
// it that.
#pragma once

#include "kernels/systems/units/archery.hpp"
#include "kernels/systems/units/march.hpp"

namespace throng {

/// s after which an order reaches this soldier.
THRONG_HD float hearing_time(const SimParams& sim, uint32_t key, float spread) {
  return spread * random_unit(sim.seed, key, Purpose::hearing);
}

template <Features Set>
class Drill {
 public:
  THRONG_HD Drill(const ParticleView<Set>& self, const UnitView& unit)
      : self_(self),
        sim_(self.sim),
        unit_(unit),
        combat_(self.crowd.combat),
        soldier_(unit.army.soldiers[self.id]),
        spot_(spot_of(self.sim, self.position)),
        stance_(self.sim.now.fighter[self.index].stance()),
        foe_(combat_.enabled ? Vec2(self.sim.now.fighter[self.index].urge) : Vec2(0.0F)),
        facing_(stance_.has_angles() ? stance_.facing() : unit.state.pose.heading),
        guard_(facing_),
        look_(facing_) {}

  THRONG_HD void act() {
    soldier_.flags = 0;
    soldier_.lag = 0;
    if (self_.tag.has(Tag::kFleeing)) {
      flee();
    } else if (!is_asleep(self_)) {
      serve();
    }
    wanted_ = stance_.down() > 0
                  ? Vec2(0.0F)
                  : limit_length(wanted_, top_speed(wanted_) * (foe_ == Vec2(0.0F) ? kSpurt : 1));
    keep_clear();
    if (is_rider()) {
      ride();
    } else {
      constexpr float kTurnRate = 6;  // rad/s
      facing_ = turned_towards(facing_, look_, kTurnRate * sim_.round_seconds);
    }
    const float most = (is_rider() ? 6.0F : 4.0F) * sim_.round_seconds;  // m/s
    const Vec2 change = limit_length(wanted_ - self_.velocity, most);
    const Vec2 drive = self_.velocity + change / -std::expm1(-kFighterDriveRate * sim_.round_seconds);
    Fighter& fighter = sim_.now.fighter[self_.index];
    fighter.urge = widen(combat_.speed > 0 ? drive / combat_.speed : Vec2(0.0F));
    fighter.take(Stance::of(guard_, facing_, draws_).down_for(stance_.down()));
    unit_.army.soldiers[self_.id] = soldier_;
  }

 private:
  static constexpr float kSpurt = 1.15F;         // of its speed, to regain its place in a charge
  static constexpr float kThrowingSpeed = 2.5F;  // m/s that a knock must give someone to throw them down

  [[nodiscard]] THRONG_HD bool is_rider() const { return unit_.row.turning_radius > 0; }
  [[nodiscard]] THRONG_HD uint32_t key() const { return self_.id + self_.crowd.key_shift; }
  [[nodiscard]] THRONG_HD const Barriers& barriers() const { return unit_.army.ways.barriers; }
  [[nodiscard]] THRONG_HD float top_speed(Vec2 towards) const {
    if (!self_.uses(feature::kLevels) && sim_.marks.all.empty()) {
      return combat_.speed;
    }
    return combat_.speed * sim_.template footing_at<ParticleView<Set>::may(feature::kLevels)>(
                                   self_.position, direction_of(towards), Corridor::kWalkingSpeed)
                               .factor;
  }

  /// The broken run a little slower than their pursuers, and the wounded more so.
  THRONG_HD void flee() {
    constexpr float kSafeDistance = 60;  // m; flight slows to a halt on the way there
    const Tactics& tactics = sim_.tactics[unit_.crowd];
    const Vec2 threat = combat_.enabled && tactics.has_enemy
                            ? Vec2(tactics.enemy)
                            : unit_.state.pose.centre.at + unit_.formation().radius * unit_.state.pose.heading;
    const Vec2 away = sim_.edges.nearest_image(spot_.at - threat);
    const Vec2 urge = foe_ != Vec2(0.0F)
                          ? direction_of(direction_of(away) - direction_of(foe_))
                          : direction_of(away) * saturate(3 * (1 - glm::length(away) / kSafeDistance));
    wanted_ = urge * (top_speed(urge) * (0.9F - 0.3F * sim_.now.fighter[self_.index].wounds));
    guard_ = look_ = urge != Vec2(0.0F) ? direction_of(urge) : facing_;
  }

  THRONG_HD void serve() {
    const Unit& state = unit_.state;
    const bool has_order = state.order != kNone;
    const double obeying =
        time_of(sim_) - state.since - (has_order ? hearing_time(sim_, key(), unit_.order().spread) : 0);
    if (state.is_formed) {
      keep_place();
    }
    if (has_order && obeying < 0) {
      wanted_ = self_.velocity;
      look_ = facing_;
    }
    if (foe_ != Vec2(0.0F)) {
      fight();
      soldier_.flags &= is_pursuing(sim_, unit_) ? ~Soldier::kKeepsPace : ~0;
    } else if (is_pursuing(sim_, unit_)) {
      pursue();
    } else if (state.duty == Duty::charge && state.has_arrived && unit_.call().engaged == 0) {
      // The formation has come to the last few, and they stand in one of its gaps.
      wanted_ = combat_.speed * direction_of(Path(unit_).point_at(state.end) - spot_.at);
    } else if (state.duty == Duty::shoot && obeying >= 0) {
      shoot(obeying);
    }
  }

  THRONG_HD void keep_place() {
    const Unit& state = unit_.state;
    const FormationRow& formation = unit_.formation();
    const bool has_place = soldier_.post - 1 < unit_.row.size;
    // Those beyond the unit's count follow behind it.
    const Vec2 place = has_place ? unit_.place(unit_.faced(soldier_.post - 1)).at
                                 : Vec2(-formation.rear - 2 * formation.spacing, 0);
    const Vec2 offset =
        place + own_offset(sim_.seed, key()) * (has_place ? formation.looseness : formation.spacing);
    Station station = station_of(sim_, unit_, state.pose, offset);
    Vec2 pace = (station_of(sim_, unit_, state.next, offset).at - station.at) / sim_.round_seconds;
    const Vec2 outwards = place.x * station.onward + place.y * left_of(station.onward);
    guard_ = formation.faces_outwards && outwards != Vec2(0.0F) ? direction_of(outwards) : station.onward;

    if (barriers().has_walls && !sees(station)) {
      // A place behind a wall moves to the unit's own side of it.
      const Spot near_side = barriers().reach_towards(station.anchor, station.at, 2 * self_.radius);
      if (!barriers().connect(spot_, near_side, Barrier::kAny, 0.8F * self_.radius)) {
        find_way_back();
        return;
      }
      station.at = near_side.at;
    }
    soldier_.node = 0;
    for (int axis = 0; axis < 2 && !unit_.army.is_building; ++axis) {
      if (sim_.edges.is_wall[axis]) {
        station.at[axis] = bounded(station.at[axis], sim_.edges.low[axis] + self_.radius,
                                   sim_.edges.high[axis] - self_.radius);
      }
    }
    way_ = sim_.edges.nearest_image(station.at - spot_.at);
    // Someone who is ahead of their place in a corridor lets it come to them.
    if (const float ahead = -glm::dot(way_, station.onward);
        state.is_in_corridor && unit_.state.is_moving() && ahead > 1) {
      way_ = pace = Vec2(0.0F);
    }
    constexpr float kLongestLag = 6;   // m; a few who are stuck do not stop the rest
    constexpr float kKeenness = 1.5F;  // 1/s
    const float distance = glm::length(way_);
    soldier_.lag = lesser(distance, kLongestLag * greater(1, formation.spacing));
    soldier_.flags |= has_place ? Soldier::kKeepsPace : 0;
    wanted_ = pace + direction_of(way_) * lesser(kKeenness * distance, 2 * std::sqrt(distance));
    look_ = length_squared(wanted_) > 0.25F ? direction_of(wanted_) : guard_;
  }

  [[nodiscard]] THRONG_HD bool sees(const Station& station) const {
    const Sweep way = barriers().sweep(spot_, station.at, Barrier::kAny, 0.8F * self_.radius);
    return way.is_clear() &&
           std::fabs(storey_height(sim_, unit_.army, way.end) - station.height) < 0.9F * kHeadroom;
  }

  /// It follows the roadmap towards the unit's centre, until it sees its place again.
  THRONG_HD void find_way_back() {
    const Wayfinding& ways = unit_.army.ways;
    const Roadmap& map = ways.roadmaps[unit_.row.roads.narrow];
    const auto can_reach = [&](Spot spot) {
      return barriers().connect(spot_, spot, map.kinds, 0.8F * self_.radius);
    };
    soldier_.flags |= Soldier::kLost;
    if (unit_.errand().gathers) {
      const Transit way = ways.way_back(map, spot_, unit_.signposts());
      soldier_.node = static_cast<uint16_t>(way.length < kFar ? way.first + 1 : 0);
      soldier_.last_node = static_cast<uint16_t>(way.last);
    }
    Spot aim = unit_.state.pose.centre;
    if (!can_reach(aim)) {
      if (soldier_.node - 1U >= map.count || soldier_.last_node >= map.count) {
        wanted_ = 0.8F * self_.velocity;
        return;
      }
      if (const uint32_t next = ways.hop(map, soldier_.node - 1U, soldier_.last_node);
          can_reach(ways.node(map, next))) {
        soldier_.node = static_cast<uint16_t>(next + 1);
      }
      aim = ways.node(map, soldier_.node - 1U);
    }
    way_ = aim.at - spot_.at;
    wanted_ = direction_of(way_) * (0.8F * combat_.speed);
    look_ = direction_of(way_);
  }

  /// It goes for a foe who is near its place. Riders in a charge, and all in a pursuit, go for any that they
  /// see.
  THRONG_HD void fight() {
    constexpr float kLongestLunge = 2;  // m
    const float distance = glm::length(foe_);
    const Duty duty = unit_.state.duty;
    const bool is_in_reach = distance <= combat_.fight_radius;
    soldier_.flags |= is_in_reach ? Soldier::kEngaged : 0;
    look_ = direction_of(foe_);
    guard_ = unit_.state.is_formed ? guard_ : facing_;
    const bool is_at_full_tilt =
        is_rider() && unit_.state.is_moving() && glm::length(self_.velocity) > kThrowingSpeed;
    if (is_at_full_tilt && (is_in_reach || glm::dot(look_, facing_) < 0.8F)) {
      return;
    }
    const bool is_near = glm::distance(foe_, way_) < combat_.fight_radius + kLongestLunge * combat_.aggression;
    const bool is_free =
        duty == Duty::charge && (is_rider() || is_pursuing(sim_, unit_) || !is_locked(sim_, unit_));
    if (is_free || (is_near && (duty == Duty::charge || !unit_.state.is_moving()))) {
      wanted_ =
          look_ * (is_at_full_tilt ? combat_.speed : 12 * positive(distance - 0.75F * combat_.fight_radius));
    }
  }

  /// It leaves the ranks for the nearest of the fugitives who have a lot, if the way there is open.
  THRONG_HD void pursue() {
    const uint64_t* lots = unit_.army.lots + unit_.army.rows[unit_.order().crowd].first_mark + kLots;
    Spot nearest{Vec2(kFar, 0), spot_.shift};
    THRONG_NO_UNROLL
    for (uint32_t lot = 0; lot < kQuarries; ++lot) {
      if (lots[lot] != 0) {
        const Spot there = spot_of(sim_, vector_of<2>(sim_.now.position[static_cast<uint32_t>(lots[lot])]));
        nearest = length_squared(there.at - spot_.at) < length_squared(nearest.at - spot_.at) ? there : nearest;
      }
    }
    if (nearest.at.x < kFar &&
        (!barriers().has_walls || barriers().connect(spot_, nearest, Barrier::kAny, self_.radius))) {
      way_ = nearest.at - spot_.at;
      look_ = direction_of(way_);
      wanted_ = look_ * top_speed(look_);
      soldier_.flags = 0;
    }
  }

  THRONG_HD void shoot(double obeying) {
    const double reload = unit_.row.reload;
    const Vec2 target = middle_of_target(sim_, unit_.order());
    look_ = target.x < kFar && length_squared(wanted_) < 0.25F ? direction_of(target - spot_.at) : look_;
    // The margin keeps rounding from doubling or dropping a volley that falls right on a round.
    const auto volleys_by = [&](double time) { return std::floor((time + 1e-6) / reload); };
    const double round = static_cast<double>(unit_.army.round_steps) * sim_.time_step;
    const double next = volleys_by(obeying + glm::min(0.7 * reload, 1.8));
    draws_ = next > volleys_by(obeying) && next < unit_.order().volleys && target.x < kFar;
    if (volleys_by(obeying) > volleys_by(obeying - round) && volleys_by(obeying) < unit_.order().volleys &&
        stance_.down() == 0 && soldier_.number - 1 < unit_.row.size) {
      BowShot(self_, unit_).loose(soldier_);
    }
  }

  /// One visit of the neighbours serves to give way, to catch fear and to throw enemies down.
  THRONG_HD void keep_clear() {
    constexpr float kFearRange = 2.5F;   // m
    constexpr float kElbowRoom = 0.45F;  // m
    const float speed = glm::length(self_.velocity);
    const bool tramples = is_rider() && combat_.enabled && speed > kThrowingSpeed;
    const float reach =
        self_.radius + unit_.army.largest + (tramples ? 2 * speed * sim_.round_seconds : kElbowRoom);
    const bool may_fear = combat_.enabled && sim_.tactics[unit_.crowd].has_fugitives;
    const float drive = glm::length(wanted_);
    float friends = 0;
    float fugitives = 0;
    self_.for_each_near(may_fear ? greater(reach, kFearRange) : reach, [&](uint32_t index, Tag tag, Vec2 offset,
                                                                           float squared) {
      const CrowdRow& theirs = sim_.crowds[tag.crowd()];
      const bool is_friend = theirs.team == self_.crowd.team;
      if (is_friend && squared < square(kFearRange)) {
        friends += 1;
        fugitives += tag.has(Tag::kFleeing) ? 1 : 0;
      }
      const float gap = std::sqrt(squared) - self_.radius - radius_of(theirs, tag);
      if (squared >= square(reach) || !theirs.contact.enabled || !self_.crowd.contact.enabled) {
        return;
      }
      const Vec2 normal = direction_of(offset);
      const float parting = glm::dot(vector_of<2>(sim_.now.velocity[index]), normal);
      const bool is_enemy = !is_friend && theirs.combat.enabled && combat_.enabled;
      if (is_enemy && tramples) {
        trample(index, theirs, gap, glm::dot(self_.velocity, normal) - parting);
      } else if (gap < kElbowRoom) {
        give_way(normal, gap, parting, is_enemy,
                 tag.crowd() != unit_.crowd || self_.tag.has(Tag::kFleeing) ? drive : 0);
      }
    });
    // All at once, since in turn the last neighbour would count most, and with it one side of the world. The
    // factor makes the sum exact for neighbours who stand in one direction or at right angles.
    wanted_ -= yielded_ * lesser(yielded_squares_ / greater(length_squared(yielded_), 1e-12F), 2);
    constexpr float kFearTime = 2;  // s
    const float alarm = friends > 0 ? unit_.row.fear * fugitives / friends : 0;
    soldier_.fear += (alarm - soldier_.fear) * saturate(sim_.round_seconds / kFearTime);
    slide_along_wall();
  }

  /// It comes no nearer than it can stop in, and steps aside for a friend. `drive` lets it shoulder through
  /// strangers.
  THRONG_HD void give_way(Vec2 normal, float gap, float parting, bool is_enemy, float drive) {
    constexpr float kTouch = 0.05F;     // m
    constexpr float kStopping = 0.25F;  // s
    const float allowed = parting + (gap - kTouch) / kStopping;
    const float excess =
        positive(glm::dot(wanted_, normal) - (is_enemy ? positive(allowed) : allowed + 0.3F * drive));
    yielded_ += excess * normal;
    yielded_squares_ += square(excess);
  }

  /// A knock is the speed that the two would share if they stuck together.
  THRONG_HD void trample(uint32_t index, const CrowdRow& theirs, float gap, float closing) const {
    const float mass = theirs.draw(theirs.mass, sim_.seed, sim_.now.velocity[index].id, Purpose::mass);
    const float knock = closing * self_.mass() / (self_.mass() + mass);
    if (knock > kThrowingSpeed && gap >= 0 && gap < closing * sim_.round_seconds) {
      deal(sim_, index, combat_.damage * square(0.5F * knock / kThrowingSpeed), kThrow);
    }
  }

  /// It keeps its speed round a post, unless its place is right there.
  THRONG_HD void slide_along_wall() {
    if (!self_.uses(feature::kPlaces) ||
        self_.walls.distance() > self_.radius + 0.15F + 0.15F * glm::length(self_.velocity)) {
      return;
    }
    const Vec2 away = self_.walls.away();
    if (glm::dot(wanted_, away) < 0) {
      const float along = cross(away, wanted_);
      const bool is_far = length_squared(way_) > 2;
      wanted_ = left_of(away) *
                (is_far ? std::copysign(greater(std::fabs(along), 0.6F * glm::length(wanted_)), along) : along);
    }
  }

  /// A horse goes where it points. Only at a walk can it step aside or turn on the spot.
  THRONG_HD void ride() {
    constexpr float kWalk = 1;     // m/s
    constexpr float kGrip = 4.2F;  // m/s², forwards and sideways
    const float speed = glm::length(self_.velocity);
    const float drive = glm::length(wanted_);
    const bool shuffles = drive < kWalk && speed < 1.5F * kWalk;
    const float rate =
        speed < 1.5F * kWalk
            ? 1
            : lesser((speed - kGrip * sim_.round_seconds) / unit_.row.turning_radius, kGrip / speed);
    facing_ =
        turned_towards(facing_, shuffles ? look_ : direction_of(wanted_), positive(rate) * sim_.round_seconds);
    if (!shuffles) {
      // It would ride round and round a place that lies within its circle, so it slows to a walk and turns.
      const bool is_too_near =
          glm::dot(wanted_, facing_) < 0.95F * drive &&
          length_squared(way_) < 2 * unit_.row.turning_radius * std::fabs(cross(facing_, way_));
      const float pace =
          bounded(glm::dot(wanted_, facing_), lesser(drive, 0.5F * kWalk), is_too_near ? kWalk : kFar);
      // Its hooves keep some grip for the turn.
      const float along = glm::dot(self_.velocity, facing_);
      wanted_ = facing_ * bounded(pace, along - kGrip * sim_.round_seconds, along + kGrip * sim_.round_seconds);
    }
  }

  const ParticleView<Set>& self_;
  const SimParams& sim_;
  const UnitView& unit_;
  const CombatParams& combat_;
  Soldier soldier_;
  Spot spot_;
  Stance stance_;
  Vec2 foe_;  ///< m to the enemy that it has chosen, or zero
  Vec2 facing_;
  Vec2 guard_;
  Vec2 look_;           ///< where it wants to face
  Vec2 way_{0.0F};      ///< m to its place
  Vec2 wanted_{0.0F};   ///< m/s
  Vec2 yielded_{0.0F};  ///< m/s that it gives up for its neighbours
  float yielded_squares_ = 0;
  bool draws_ = false;
};

}  // namespace throng
