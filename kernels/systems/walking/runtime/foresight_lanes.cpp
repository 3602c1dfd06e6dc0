// A CPU's ReviewWays for several walkers at once. Each lane takes the steps of LookAhead, and gives the same
// bits.
#include "kernels/backend/cpu/vectors.hpp"
#include "kernels/systems/walking/progress.hpp"
#include "kernels/systems/walking/way_lanes.hpp"

namespace throng {

namespace {

/// What one walker has seen. It takes the place of LookAhead in ReviewWays.
struct Seen {
  float best;  ///< swerve
  uint32_t field;
  float remaining;  ///< m in that field

  [[nodiscard]] float swerve_of(const SimParams& /*sim*/, Position /*position*/, Walker walker) const {
    return LookAhead<false>::turned(walker.swerve(), best);
  }
  /// Only the remaining way is asked for.
  [[nodiscard]] Way way(const Navigation& navigation, uint32_t wanted, Vec2 point) const {
    return wanted == field ? Way{.remaining = remaining} : navigation.way(wanted, point);
  }
};

class LookAheadLanes : public LookAhead<false> {
 public:
  /// For those who follow a field, among the walkers that are stored from `first` on.
  LookAheadLanes(const SimParams& sim, uint32_t first)
      : sim_(sim), point_(ParticleLanes::from(sim.now, first).point()) {
    served_ = lanes_where(kAllLanes, [&](uint32_t lane) {
      const Walker& walker = sim.now.walker[first + lane];
      const CrowdRow& crowd = sim.crowds[sim.now.position[first + lane].tag.crowd()];
      if (walker.waiting() || sim.legs[crowd.first_leg + walker.leg()].choice_count == 0) {
        return false;
      }
      const uint32_t field = field_of(sim, sim.legs[crowd.first_leg + walker.leg()], walker.choice());
      fields_[lane] = field_ahead(sim, field, in_lane(point_, lane));
      foresight_.all[lane] = crowd.walk.foresight;
      beyond_.all[lane] = beyond_opening(sim, fields_[lane]);
      return true;
    });
    if (served_ != 0) {
      fields_ = LaneMask::of(served_).all ? fields_ : fields_[lowest_bit(served_)];
      look();
    }
  }

  [[nodiscard]] uint32_t served() const { return served_; }
  [[nodiscard]] Seen seen(uint32_t lane) const {
    return {best_.all[lane], fields_[lane], remaining_.all[lane]};
  }

 private:
  struct Probes {
    Wholes strides;
    Lanes cost;
    PlaneLanes end;
  };

  [[nodiscard]] Probes probes(const PlaneLanes& direction, const Wholes& most) const {
    const Map& map = sim_.map;
    const Edges& edges = sim_.edges;
    const float cells_per_metre = 1 / map.cell;
    Probes found{{}, 0.0F, point_};
    LaneMask goes = LaneMask::of(served_);
    PlaneLanes next = point_;
    for (int stride = 0; stride < kStrides; ++stride) {
      next += kStride * direction;
      goes = goes & LaneMask{most > stride} & (next.x >= edges.low.x) & (next.x <= edges.high.x) &
             (next.y >= edges.low.y) & (next.y <= edges.high.y);
      const auto cell = [&](const Lanes& position, int axis) {
        return clamped(truncated((position - map.origin[axis]) * cells_per_metre),
                       Wholes{} + (map.size[axis] - 1));
      };
      const Wholes cells = cell(next.y, 1) * map.size.x + cell(next.x, 0);
      const Words densities = gathered([&](uint32_t lane) { return bits_of(map.cells[cells[lane]].density); });
      found.cost += pick(goes, cost_of_stride(Lanes(Lanes::Vector(densities)), foresight_), 0.0F);
      found.end = pick(goes, next, found.end);
      found.strides -= goes.all;
    }
    return found;
  }

  [[nodiscard]] Lanes remaining_at(const PlaneLanes& point) const {
    return WayLanes(sim_.navigation, fields_, point).remaining;
  }

  void look() {
    const bool has_walls = !sim_.walls.all.empty();
    const WayLanes way(sim_.navigation, fields_, point_);
    remaining_ = way.remaining;
    Wholes most = truncated(bounded((remaining_ - beyond_) / kStride, 0, kStrides));
    for_each_lane(has_walls ? served_ : 0, [&](uint32_t lane) {
      most[lane] = free_strides(sim_, in_lane(point_, lane), in_lane(way.direction, lane), most[lane]);
    });
    const Probes straight = probes(way.direction, most);
    Lanes least = straight.cost + remaining_at(straight.end) - kStride;
    const Lanes length = kStride * Lanes::of(straight.strides);
    for (int turn = 0; turn < kSwerves; ++turn) {
      const LaneMask tries =
          LaneMask{straight.strides >= kFewestStrides} & (least > remaining_) & (least < kFar);
      if (!in_any_lane(tries)) {
        return;
      }
      const PlaneLanes direction = swerved(way.direction, Lanes(swerve_tried(turn)));
      const Probes aside = probes(direction, straight.strides);
      const LaneMask may_gain =
          tries & LaneMask{aside.strides == straight.strides} & (aside.cost < least - (remaining_ - length));
      if (!in_any_lane(may_gain)) {
        continue;
      }
      const Lanes cost = aside.cost + remaining_at(aside.end);
      uint32_t gains = (may_gain & (cost < least)).bits();
      if (has_walls) {
        gains = lanes_where(gains, [&](uint32_t lane) {
          return free_strides(sim_, in_lane(point_, lane), in_lane(direction, lane), aside.strides[lane]) ==
                 aside.strides[lane];
        });
      }
      least = pick(LaneMask::of(gains), cost, least);
      best_ = pick(LaneMask::of(gains), swerve_tried(turn), best_);
    }
  }

  const SimParams& sim_;
  PlaneLanes point_;
  Words fields_{};
  Lanes foresight_;
  Lanes beyond_;     ///< m
  Lanes remaining_;  ///< m
  Lanes best_;
  uint32_t served_ = 0;  ///< a bit for each lane
};

}  // namespace

THRONG_WIDE_VECTORS [[gnu::flatten]] uint32_t review_ways_in_lanes(const ReviewWays<false>& pass,
                                                                   const SimParams& sim, uint32_t first) {
  if (first + kLanes > sim.active()) {
    return 0;
  }
  const LookAheadLanes ahead(sim, first);
  for_each_lane(ahead.served(), [&](uint32_t lane) { pass(sim, first + lane, ahead.seen(lane)); });
  return ahead.served();
}

}  // namespace throng
