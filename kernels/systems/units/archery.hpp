// Arrows. Each flies on an exact parabola, with no drag, and stops at the first wall, floor or body in its way.
//
// An archer owns as many arrows as it can have in the air, so none needs to be handed out.
#pragma once

#include "kernels/step/particle_view.hpp"
#include "kernels/systems/combat/attack.hpp"
#include "kernels/systems/units/muster.hpp"

namespace throng {

/// The share of a body's height from which an arrow leaves, and that at which it is aimed.
inline constexpr float kShoulder = 0.85F;
inline constexpr float kChest = 0.6F;

THRONG_HD Vec3 arrow_after(const Arrow& arrow, float seconds) {
  return arrow.position + seconds * (arrow.velocity - Vec3(0, 0, 0.5F * kGravity * seconds));
}

/// The unit vector along which an arrow of that speed comes to `offset`, or zero if that is out of range.
THRONG_HD Vec3 aim_at(Vec3 offset, float speed, bool lobs) {
  const float range = greater(glm::length(Vec2(offset)), 1e-3F);
  const float drop = kGravity * square(range) + 2 * offset.z * square(speed);
  const float discriminant = square(square(speed)) - kGravity * drop;
  if (discriminant < 0) {
    return Vec3(0.0F);
  }
  const float sum = square(speed) + std::sqrt(discriminant);
  const Vec2 slope = direction_of(lobs ? Vec2(kGravity * range, sum) : Vec2(range, drop / sum));
  return {slope.x * direction_of(Vec2(offset)), slope.y};
}

/// One archer's shot.
template <class Self>
class BowShot {
 public:
  THRONG_HD BowShot(const Self& self, const UnitView& unit) : self_(self), sim_(self.sim), unit_(unit) {}

  /// It keeps its arrow if there is no target in range.
  THRONG_HD void loose(Soldier& soldier) {
    const UnitRow& row = unit_.row;
    Arrow& arrow =
        unit_.army
            .arrows[row.first_arrow + size_t{soldier.number - 1} * row.quiver + soldier.shots % row.quiver];
    if (arrow.state == Arrow::State::flying || !choose_target()) {
      return;
    }
    const Vec3 from = self_.place() + Vec3(0, 0, kShoulder * row.height);
    Vec3 aim = aim_at(target_ - from, row.arrow_speed, unit_.order().lobs);
    // It leads a target that moves.
    for (int pass = 0; pass < 2 && aim != Vec3(0.0F) && drift_ != Vec3(0.0F); ++pass) {
      const float flight =
          glm::length(Vec2(target_ - from)) / greater(row.arrow_speed * glm::length(Vec2(aim)), 1e-3F);
      aim = aim_at(target_ + flight * drift_ - from, row.arrow_speed, unit_.order().lobs);
    }
    if (aim == Vec3(0.0F)) {
      return;
    }
    const Vec3 side = widen(direction_of(left_of(Vec2(aim))));
    const Vec3 astray = normal() * side;
    aim = direction_of(aim + astray + normal() * glm::cross(aim, side));
    arrow = {from,
             0,
             aim * (row.arrow_speed * (1 + normal())),
             static_cast<uint16_t>(unit_.crowd),
             Arrow::State::flying,
             0};
    ++soldier.shots;
    atomic_add(unit_.state.arrows, 1);
  }

 private:
  THRONG_HD float luck() {
    constexpr uint64_t kMostDraws = 256;
    return random_unit(sim_.seed, self_.id + self_.crowd.key_shift, Purpose::shot,
                       sim_.clock->step * kMostDraws + draws_++);
  }
  THRONG_HD float normal() { return unit_.row.scatter * bounded(normal_quantile(luck()), -2.8F, 2.8F); }

  THRONG_HD bool choose_target() {
    const OrderRow& order = unit_.order();
    target_ = order.point;
    if (order.crowd != kNone) {
      const UnitRow& theirs = unit_.army.rows[order.crowd];
      const auto first = static_cast<uint32_t>(luck() * kLots);
      uint64_t lot = 0;
      THRONG_NO_UNROLL
      for (uint32_t tried = 0; tried < kLots && lot == 0; ++tried) {
        lot = unit_.army.lots[theirs.first_mark + (first + tried) % kLots];
      }
      const auto index = static_cast<uint32_t>(lot);
      target_ = sim_.place_of(sim_.now.position[index]) + Vec3(0, 0, kChest * theirs.height);
      drift_ = widen(vector_of<2>(sim_.now.velocity[index]));
      return lot != 0;
    }
    constexpr int kTries = 100;
    THRONG_NO_UNROLL
    for (int tried = 0; order.zone != kNone && tried < kTries; ++tried) {
      const Region& region = sim_.marks.zones[order.zone].region;
      const float x = glm::mix(region.low.x, region.high.x, luck());
      if (const Vec2 point(x, glm::mix(region.low.y, region.high.y, luck()));
          region.contains(sim_.marks.edges, point)) {
        target_ = sim_.place_of({point.x, point.y, 0, {}});
        return true;
      }
    }
    return order.zone == kNone;
  }

  const Self& self_;
  const SimParams& sim_;
  const UnitView& unit_;
  Vec3 target_{0.0F};
  Vec3 drift_{0.0F};  ///< m/s
  uint32_t draws_ = 0;
};

/// One arrow's flight through the coming round.
template <Features Set>
class ArrowFlight {
 public:
  THRONG_HD ArrowFlight(const SimParams& sim, const Army& army, const Arrow& arrow)
      : sim_(sim), army_(army), arrow_(arrow), until_(sim.round_seconds) {}

  /// Returns the arrow with the time for which it flies, and wounds whomever it hits.
  THRONG_HD Arrow fly() {
    // Pieces are short enough to be straight, and for the indices of walls and bodies.
    constexpr float kLongestPiece = 2.5F;  // m
    const float length = (glm::length(arrow_.velocity) + kGravity * until_) * until_;
    const auto pieces = static_cast<uint32_t>(lesser(length / kLongestPiece, 1e4F)) + 1;
    THRONG_NO_UNROLL
    for (uint32_t piece = 0; piece < pieces && arrow_.state == Arrow::State::flying; ++piece) {
      start_ = sim_.round_seconds * static_cast<float>(piece) / static_cast<float>(pieces);
      span_ = sim_.round_seconds / static_cast<float>(pieces);
      from_ = arrow_after(arrow_, start_);
      way_ = arrow_after(arrow_, start_ + span_) - from_;
      fly_piece();
    }
    if (arrow_.state == Arrow::State::spent) {
      atomic_add(army_.units[arrow_.crowd].hits, 1);
      if (sim_.crowds[sim_.now.position[victim_].tag.crowd()].combat.enabled) {
        deal(sim_, victim_, army_.rows[arrow_.crowd].arrow_damage);
      }
    }
    arrow_.flight = until_;
    return arrow_;
  }

 private:
  static constexpr float kTallest = 3;         // m, of any body
  static constexpr float kPastFriends = 0.4F;  // s in which it is shot past its own side

  THRONG_HD void stop_at(float share, Arrow::State state, uint32_t victim = kNone) {
    if (const float time = start_ + share * span_; time < until_ || arrow_.state == Arrow::State::flying) {
      until_ = time;
      arrow_.state = state;
      victim_ = victim;
    }
  }

  THRONG_HD void fly_piece() {
    const float low = lesser(from_.z, from_.z + way_.z);
    const float high = greater(from_.z, from_.z + way_.z);
    THRONG_NO_UNROLL
    for (uint32_t deck = 0; deck < army_.covers.size; ++deck) {
      const Cover& cover = army_.covers[deck];
      if (high < cover.low || low > cover.high ||
          (cover.floor.edge_count > 0 &&
           !cover.floor.may_be_within(Vec2(from_) + cover.shift, glm::length(way_) + 1))) {
        continue;
      }
      meet_floor(deck);
      meet_walls(deck);
      meet_bodies(deck);
    }
    if (low < army_.lowest) {
      stop_at(saturate((army_.lowest - from_.z) / way_.z), Arrow::State::landed);
    }
  }

  [[nodiscard]] THRONG_HD Vec2 laid(uint32_t deck, float share) const {
    return Vec2(from_ + share * way_) + army_.covers[deck].shift;
  }
  [[nodiscard]] THRONG_HD float floor_at(uint32_t deck, Vec2 point) const {
    return sim_.has_levels() ? sim_.atlas.decks[deck].height_at(point) : 0;
  }
  /// m above the deck's floor.
  [[nodiscard]] THRONG_HD float clearance(uint32_t deck, float share) const {
    return arrow_after(arrow_, start_ + share * span_).z - floor_at(deck, laid(deck, share));
  }

  /// From above or from below.
  THRONG_HD void meet_floor(uint32_t deck) {
    const bool is_above = clearance(deck, 0) > 0;
    if (is_above == (clearance(deck, 1) > 0)) {
      return;
    }
    Vec2 shares(0, 1);
    THRONG_NO_UNROLL
    for (int halving = 0; halving < 14; ++halving) {
      const float middle = 0.5F * (shares.x + shares.y);
      shares = (clearance(deck, middle) > 0) == is_above ? Vec2(middle, shares.y) : Vec2(shares.x, middle);
    }
    const Region& floor = army_.covers[deck].floor;
    if (floor.edge_count == 0 || floor.contains(army_.cover_edges, laid(deck, shares.x))) {
      stop_at(shares.x, Arrow::State::landed);
    }
  }

  THRONG_HD void meet_walls(uint32_t deck) {
    const Vec2 from = laid(deck, 0);
    const Cover& cover = army_.covers[deck];
    THRONG_NO_UNROLL
    for (const uint32_t wall : sim_.walls.index.near(laid(deck, 0.5F))) {
      const Segment line = sim_.walls.all[wall].line;
      if (!line.crossed_by(from, Vec2(way_))) {
        continue;
      }
      const float share = saturate(cross(line.b - line.a, line.a - from) / cross(line.b - line.a, Vec2(way_)));
      const float above = clearance(deck, share);
      // The walls of a ghost are met on their own deck.
      if (above >= 0 && above < cover.wall_height &&
          (cover.floor.edge_count == 0 || cover.floor.is_within(army_.cover_edges, laid(deck, share), 0.05F))) {
        stop_at(share, Arrow::State::landed);
      }
    }
  }

  /// Bodies are upright cylinders, where they stood when the round began.
  THRONG_HD void meet_bodies(uint32_t deck) {
    if (lesser(clearance(deck, 0), clearance(deck, 1)) > kTallest) {
      return;
    }
    const Vec2 middle = laid(deck, 0.5F);
    const Vec2 way(way_);
    const bool spares_friends = static_cast<float>(arrow_.age) * sim_.round_seconds + start_ < kPastFriends;
    for_each_listed<Set & ~feature::kLevels>(
        sim_, middle, Vec2(0.5F * glm::length(way) + army_.largest), kNone,
        [&](uint32_t index, Tag tag, Vec2 offset, float) {
          const CrowdRow& crowd = sim_.crowds[tag.crowd()];
          if (tag.has(Tag::kDead) || (spares_friends && crowd.team == sim_.crowds[arrow_.crowd].team)) {
            return;
          }
          // The shares of the piece that lie within the body's circle, and those within its height.
          const Vec2 centre = offset + 0.5F * way;
          const float squared = greater(length_squared(way), 1e-12F);
          const float nearest = glm::dot(centre, way) / squared;
          const float inside = square(radius_of(crowd, tag)) - length_squared(centre - nearest * way);
          const float rise = std::copysign(greater(std::fabs(way_.z), 1e-9F), way_.z);
          const float feet = (floor_at(deck, middle + offset) - from_.z) / rise;
          const float head = feet + army_.rows[tag.crowd()].height / rise;
          const float half = std::sqrt(positive(inside) / squared);
          const float entry = greater(greater(nearest - half, lesser(feet, head)), 0);
          if (inside > 0 && entry <= lesser(lesser(nearest + half, greater(feet, head)), 1)) {
            stop_at(entry, Arrow::State::spent, index);
          }
        });
  }

  const SimParams& sim_;
  const Army& army_;
  Arrow arrow_;
  float until_;  ///< s
  uint32_t victim_ = kNone;
  // The piece in hand.
  float start_ = 0;  ///< s
  float span_ = 0;   ///< s
  Vec3 from_{0.0F};
  Vec3 way_{0.0F};
};

/// Brings an arrow to the end of the last round's flight.
THRONG_HD void catch_up(Arrow& arrow) {
  if (arrow.state == Arrow::State::spent) {
    arrow = {};
  } else if (arrow.flight > 0) {
    arrow.position = arrow_after(arrow, arrow.flight);
    arrow.velocity.z -= kGravity * arrow.flight;
    arrow.flight = 0;
    arrow.age = static_cast<uint8_t>(glm::min(arrow.age + 1, 255));
  }
}

}  // namespace throng
