// What the solver of the navigation fields starts from: the ground at each node, and the ways next to a goal.
#pragma once

#include "kernels/systems/walking/eikonal.hpp"
#include "kernels/systems/walking/leaving.hpp"

namespace throng {

/// Runs over tiles, and fills in the Ground of their nodes.
struct MeasureGround {
  static constexpr const char* kLabel = "navigation";
  static constexpr uint32_t kGrain = 16;
  Ground* ground;
  Walls walls;
  Walls openings;                   ///< where the approaches' fields end
  Span<const ShutDoor> shut_doors;  ///< those that `walls` leave open
  Span<const Newel> newels;
  Span<const uint32_t> shunned;  ///< zones in which the smoke turns people back

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    const Patch patch(sim.navigation, index);
    bool has_door = false;
    for (const ShutDoor& door : shut_doors) {
      has_door |= glm::length(door.line.offset_to(patch.corner)) < 2 * sim.navigation.tile_size;
    }
    const Span<const Newel> near = newels_near(patch.corner, 2 * sim.navigation.tile_size);
    for (int y = 0; y < patch.side; ++y) {
      for (int x = 0; x < patch.side; ++x) {
        const Vec2 point = patch.point(x, y);
        Ground node = room_at(sim, point, patch.spacing);
        // The slowest ground around the node, so that a way round it keeps off its rim.
        float factor = kFar;
        for (int corner = 0; corner < 4; ++corner) {
          const Vec2 beside =
              point + lesser(patch.spacing, 0.4F) * Vec2(corner % 2 * 2 - 1, corner / 2 * 2 - 1);
          factor = lesser(factor, sim.marks.footing_at(beside, Vec2(0.0F), kUsualSpeed).factor);
        }
        factor *= sim.has_levels() ? usual_pace(sim.atlas.decks[sim.atlas.deck_at(point)], point) : 1;
        float turning = 1;
        for (const Newel& newel : near) {
          turning = greater(turning, newel.slowness_at(point));
        }
        factor /= turning;
        node.slowness *= is_shunned(sim, point, patch.spacing) ? kInSmoke : 1;
        node.steps = sim.marks.footing_at(point, Vec2(0.0F), kUsualSpeed).steps != 1 ? kStairs : 0;
        node.steps |= sim.has_levels() ? steps_of(sim.atlas.decks[sim.atlas.deck_at(point)]) : 0;
        node.bans = bans_at(sim.navigation, patch, x, y);
        node.slowness = node.slowness / greater(factor, 0.01F) + (has_door ? toll_at(point, patch.spacing) : 0);
        node.cuts = cuts_at(patch, x, y);
        ground[patch.tile.first_node + patch.node(x, y)] = node;
      }
    }
  }

 private:
  /// The m that people walk in order to avoid one in smoke.
  static constexpr float kInSmoke = 25;

  [[nodiscard]] THRONG_HD bool is_shunned(const SimParams& sim, Vec2 point, float spacing) const {
    bool is_in = false;
    for (const uint32_t zone : shunned) {
      is_in = is_in || sim.marks.zones[zone].region.is_within(sim.marks.edges, point, lesser(spacing, 0.4F));
    }
    return is_in;
  }

  THRONG_HD static uint8_t bans_at(const Navigation& navigation, const Patch& patch, int x, int y) {
    const Vec2 point = patch.point(x, y);
    const auto ban = [&](int right, int up, uint32_t bit) {
      return navigation.forbids(point, patch.point(x + right, y + up) - point) ? bit : 0;
    };
    return static_cast<uint8_t>(ban(-1, 0, 1) | ban(1, 0, 2) | ban(0, -1, 4) | ban(0, 1, 8));
  }

  /// A stretch of the list that holds all within `margin` of having an effect at the point.
  [[nodiscard]] THRONG_HD Span<const Newel> newels_near(Vec2 point, float margin) const {
    uint32_t first = newels.size;
    uint32_t end = 0;
    for (uint32_t index = 0; index < newels.size; ++index) {
      if (length_squared(newels[index].line.offset_to(point)) < square(newels[index].width + margin)) {
        first = first < index ? first : index;
        end = index + 1;
      }
    }
    return end > 0 ? newels.part(first, end - first) : Span<const Newel>();
  }

  /// A field knows no direction, so a slope counts with the mean of the times up and down.
  THRONG_HD static float usual_pace(const Deck& deck, Vec2 point) {
    if (deck.is_link() && deck.kind == LinkKind::seating) {
      return 1;
    }
    const Vec2 steepest = deck.terrain != nullptr ? direction_of(deck.terrain->gradient_at(point))
                                                  : deck.slope.onward(deck.slope.share_at(point));
    const float walked = harmonic_mean(deck.footing_at(point, steepest, kUsualSpeed).factor,
                                       deck.footing_at(point, -steepest, kUsualSpeed).factor);
    // Few climb the stairs beside an escalator, though that takes no longer.
    return deck.belt == 0 ? walked : walked + std::fabs(deck.belt) / kUsualSpeed;
  }

  /// Calls `visit(offset)` with the way to `point` from each wall near it.
  template <class Visit>
  THRONG_HD void for_each_offset(const SimParams& sim, Vec2 point, float spacing, Visit&& visit) const {
    for (const uint32_t wall : walls.index.near(point)) {
      visit(walls.all[wall].line.offset_to(point));
    }
    // The lattice overhangs the world, where a way would lead round the end of a wall or of slow ground.
    for (int axis = 0; axis < 2; ++axis) {
      const float below = point[axis] - sim.edges.low[axis];
      const float above = sim.edges.high[axis] - point[axis];
      if ((sim.edges.is_wall[axis] && spacing < 2 * kFineSpacing) || lesser(below, above) < kSolidClearance) {
        Vec2 up(0.0F);
        up[axis] = 1;
        visit(positive(below) * up);
        visit(-positive(above) * up);
      }
    }
  }

  [[nodiscard]] THRONG_HD Ground room_at(const SimParams& sim, Vec2 point, float spacing) const {
    Vec2 nearest(1e9F, 0.0F);
    for_each_offset(sim, point, spacing, [&](Vec2 offset) {
      nearest = length_squared(offset) < length_squared(nearest) ? offset : nearest;
    });
    const float clearance = glm::length(nearest);
    float gap = 0xFFFF / Ground::kGapUnits;
    for_each_offset(sim, point, spacing, [&](Vec2 offset) {
      if (glm::dot(offset, nearest) < -0.1F * clearance * glm::length(offset)) {
        gap = lesser(gap, glm::distance(offset, nearest));
      }
    });
    // People would rather go round than squeeze through.
    constexpr float kSqueeze = 0.45F;  // m
    return {clearance,
            (1 + 1.3F * square(positive(1 - clearance / 0.3F))) * (1 + 20 * positive(kSqueeze - gap)),
            static_cast<uint16_t>(lesser(gap * Ground::kGapUnits + 1.5F, 0xFFFF)),
            0,
            0,
            0,
            false};
  }

  /// The slowness that adds up to a door's toll across it.
  [[nodiscard]] THRONG_HD float toll_at(Vec2 point, float spacing) const {
    float slowness = 0;
    for (const ShutDoor& door : shut_doors) {
      slowness += door.toll * positive(1 - glm::length(door.line.offset_to(point)) / spacing) / spacing;
    }
    return slowness;
  }

  [[nodiscard]] THRONG_HD uint8_t cuts_at(const Patch& patch, int x, int y) const {
    const Vec2 point = patch.point(x, y);
    uint32_t cuts = 0;
    for (const uint32_t opening : openings.index.near(point)) {
      const Segment line = openings.all[opening].line;
      cuts |= (line.crossed_between(point, patch.point(x - 1, y)) ? 1U : 0) |
              (line.crossed_between(point, patch.point(x + 1, y)) ? 2U : 0) |
              (line.crossed_between(point, patch.point(x, y - 1)) ? 4U : 0) |
              (line.crossed_between(point, patch.point(x, y + 1)) ? 8U : 0);
    }
    return static_cast<uint8_t>(cuts);
  }
};

/// Runs over jobs: nodes in or beside a goal or an approach's opening get their exact way, the rest none.
struct SeedFields {
  static constexpr const char* kLabel = "navigation";
  static constexpr uint32_t kGrain = 16;
  EikonalWork work;
  Walls walls;
  Walls openings;
  Span<const ShutDoor> shut_doors;  ///< those that `walls` leave open

  THRONG_HD void operator()(const SimParams& sim, uint32_t job) const {
    const Navigation& navigation = sim.navigation;
    const FieldRecipe& recipe = work.recipe_of(job);
    const Field& field = navigation.fields[recipe.field];
    const Patch patch(navigation, tile_of(field, job - recipe.first_job));
    const Approach* approach = field.approach == kNone ? nullptr : &sim.route_choice.approaches[field.approach];
    const bool ends = approach == nullptr || approach->ends;
    const Vec2 centre = patch.corner + 0.5F * navigation.tile_size;
    const float range =
        greater(kGoalSight + positive(recipe.least_gap / 2 - kWayClearance), 1.5F * patch.spacing);
    bool is_near = approach != nullptr && approach->least_length(centre) <= navigation.tile_size + range;
    for (const uint32_t zone : navigation.zones_of(recipe.field)) {
      is_near |= approach == nullptr &&
                 sim.marks.zones[zone].region.may_be_within(centre, navigation.tile_size + range);
    }
    is_near |= way_to_door(sim, recipe, centre, navigation.tile_size + range, {}).remaining < kFar;
    work.dirty[job] = is_near ? kUnsettled : 0;
    for (int y = 0; y < patch.side; ++y) {
      for (int x = 0; x < patch.side; ++x) {
        const uint32_t node = patch.tile.first_node + patch.node(x, y);
        FieldNode mark{kFar, {}};
        if (is_near && work.ground[node].clearance >= kSolidClearance) {
          const Vec2 point = patch.point(x, y);
          Way way = ends ? way_to_goal(sim, recipe, point, range, centre)
                         : way_through(navigation, *approach, point, 1.5F * patch.spacing);
          if (way.remaining >= kFar && !shut_doors.empty()) {
            way = way_to_door(sim, recipe, point, range, NearWalls(walls, point));
          }
          mark = {way.remaining, PackedDirection<std::int16_t>::of(way.direction)};
        }
        navigation.node(field, patch.at, node) = mark;
      }
    }
  }

 private:
  /// An exit whose door is shut has no threshold, so the door stands in for one.
  [[nodiscard]] THRONG_HD Way way_to_door(const SimParams& sim, const FieldRecipe& recipe, Vec2 point,
                                          float range, const NearWalls& near) const {
    Way best;
    for (const ShutDoor& door : shut_doors) {
      const Vec2 way = -middle_of(door.line).offset_to(point);
      const float remaining = glm::length(way) + door.toll;
      if (length_squared(way) > square(range) || remaining >= best.remaining || near.hide(way)) {
        continue;
      }
      for (const uint32_t zone : sim.navigation.zones_of(recipe.field)) {
        const Region& drawn = sim.marks.zones[sim.marks.zones[zone].drawn].region;
        best =
            drawn.is_within(sim.marks.edges, point + way, kExitRim) ? Way{direction_of(way), remaining} : best;
      }
    }
    return best;
  }

  [[nodiscard]] THRONG_HD Way way_to_goal(const SimParams& sim, const FieldRecipe& recipe, Vec2 point,
                                          float range, Vec2 centre) const {
    const NearWalls near(walls, point);
    GoalSighting goal = sim.navigation.sight(recipe.field, point, range, sim.marks, near);
    if (goal.zone == kNone || (recipe.target.edge_count > 0 &&
                               (!is_in_sight(recipe.target, work.edges, point, range, near, goal.way) ||
                                NearWalls(openings, point).hide(goal.way)))) {
      return {};
    }
    // An exit's field ends before its threshold, and the door may lie a little beyond that.
    constexpr float kBeyond = 2 * kApron;
    const bool has_threshold = sim.marks.zones[goal.zone].threshold_count > 0;
    if (is_barred(sim, goal, point, has_threshold ? kBeyond : 0)) {
      return {};
    }
    // Farther than the wall index reaches, only the tile itself is known to be clear.
    const Vec2 end = glm::abs(point + goal.way - centre);
    if (range > walls.index.reach && greater(end.x, end.y) > 0.501F * sim.navigation.tile_size) {
      return {};
    }
    const Zone& zone = sim.marks.zones[goal.zone];
    float nearest = kApron + 0.05F;
    float width = kFar;
    for (const Segment& threshold : sim.marks.edges.part(zone.first_threshold, zone.threshold_count)) {
      if (const float distance = glm::length(threshold.offset_to(point + goal.way)); distance < nearest) {
        nearest = distance;
        width = glm::distance(threshold.a, threshold.b);
      }
    }
    return width + 0.005F < recipe.least_gap ? Way{} : Way{direction_of(goal.way), glm::length(goal.way)};
  }

  /// Whether a one-way line lies against the way to the goal, or against the way over its threshold.
  THRONG_HD static bool is_barred(const SimParams& sim, const GoalSighting& goal, Vec2 point, float beyond) {
    if (sim.navigation.one_ways == nullptr) {
      return false;
    }
    bool barred = sim.navigation.forbids(point, goal.way);
    const Zone& zone = sim.marks.zones[goal.zone];
    const Vec2 end = point + goal.way;
    for (const Segment& threshold : sim.marks.edges.part(zone.first_threshold, zone.threshold_count)) {
      barred = barred || (glm::length(threshold.offset_to(end)) < beyond &&
                          sim.navigation.forbids(end - middle_of(threshold).offset_to(end) -
                                                     beyond * outwards(sim, zone, threshold),
                                                 2 * beyond * outwards(sim, zone, threshold)));
    }
    return barred;
  }

  /// The unit vector across a threshold, away from the apron before it.
  THRONG_HD static Vec2 outwards(const SimParams& sim, const Zone& exit, Segment threshold) {
    const Vec2 left = direction_of(left_of(threshold.b - threshold.a));
    return exit.region.contains(sim.marks.edges, 0.5F * (threshold.a + threshold.b) + 0.5F * kApron * left)
               ? -left
               : left;
  }

  /// Where the shortest way leads through the opening too, the approach follows it, and cuts the same corners.
  [[nodiscard]] THRONG_HD Way way_through(const Navigation& navigation, const Approach& approach, Vec2 point,
                                          float range) const {
    const Vec2 offset = approach.line.offset_to(point);
    if (cross(approach.line.b - approach.line.a, point - approach.line.a) >= 0 ||
        length_squared(offset) > square(range) || NearWalls(walls, point).hide(-offset) ||
        NearWalls(openings, point).hide(-0.9F * offset)) {
      return {};
    }
    constexpr int kPoints = 5;
    bool leads_through = true;
    for (int k = 0; k < kPoints; ++k) {
      const Vec2 on_line = glm::mix(approach.line.a, approach.line.b, (static_cast<float>(k) + 0.5F) / kPoints);
      const Vec2 before = navigation.way(approach.family, on_line - range * approach.across()).direction;
      leads_through &= glm::dot(before, approach.across()) > 0.05F || before == Vec2(0.0F);
    }
    if (!leads_through) {
      return {approach.across(), Approach::kOffset + glm::length(offset)};
    }
    const Way shortest = navigation.way(approach.family, point);
    return {glm::dot(shortest.direction, approach.across()) > 0 ? shortest.direction : approach.across(),
            Approach::kOffset + shortest.remaining};
  }
};

}  // namespace throng
