// Builds the navigation fields by solving |∇T| = slowness, with fast sweeping (Zhao 2005) inside each
// tile. Tiles take turns like the colours of a chessboard, so none is read while it is written.
#pragma once

#include "kernels/step/sim_params.hpp"

namespace throng {

/// Nodes nearer to a wall than this, in m, carry no way. It exceeds half a cell's diagonal, so no cell
/// has live corners on both sides of a wall.
inline constexpr float kSolidClearance = 0.75F * kFineSpacing;

// Why a tile is dirty.
inline constexpr uint32_t kNudged = 1;     ///< a neighbour has changed
inline constexpr uint32_t kUnsettled = 2;  ///< its own nodes have

/// Scratch that the solver's passes share while the fields are being built.
struct EikonalWork {
  Ground* ground;   ///< one for each node
  uint32_t* dirty;  ///< one for each field and tile
  uint32_t* any_changed;
};

/// One tile's nodes.
struct Patch {
  glm::ivec2 at;
  Tile tile;
  int side;  ///< nodes
  float spacing;
  Vec2 corner;

  THRONG_HD Patch(const Navigation& navigation, glm::ivec2 where)
      : at(where),
        tile(navigation.tile(where)),
        side(static_cast<int>(tile.cells) + 1),
        spacing(navigation.spacing(tile)),
        corner(navigation.corner(where)) {}
  THRONG_HD Patch(const Navigation& navigation, uint32_t index)
      : Patch(navigation, glm::ivec2(index % navigation.size.x, index / navigation.size.x)) {}

  [[nodiscard]] THRONG_HD uint32_t node(int x, int y) const { return tile.first_node + y * side + x; }
  [[nodiscard]] THRONG_HD Vec2 point(int x, int y) const { return corner + Vec2(x, y) * spacing; }
};

/// Runs over tiles, and finds each node's clearance and slowness.
struct MeasureGround {
  static constexpr const char* kLabel = "navigation";
  static constexpr uint32_t kGrain = 16;
  EikonalWork work;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    const Patch patch(sim.navigation, index);
    for (int y = 0; y < patch.side; ++y) {
      for (int x = 0; x < patch.side; ++x) {
        const Vec2 point = patch.point(x, y);
        float clearance = NearWalls(sim.walls, point).distance();
        // The lattice overhangs the world, where a way would lead round the end of a wall or of slow ground.
        for (int axis = 0; axis < 2; ++axis) {
          const float inside = lesser(point[axis] - sim.edges.low[axis], sim.edges.high[axis] - point[axis]);
          const bool is_near_wall = sim.edges.is_wall[axis] && patch.spacing < 2 * kFineSpacing;
          clearance =
              is_near_wall || inside < kSolidClearance ? lesser(clearance, positive(inside)) : clearance;
        }
        // The slowest ground around the node, so that a way round it keeps off its rim.
        float factor = kFar;
        for (int corner = 0; corner < 4; ++corner) {
          const Vec2 beside =
              point + lesser(patch.spacing, 0.4F) * Vec2(corner % 2 * 2 - 1, corner / 2 * 2 - 1);
          factor = lesser(factor, sim.marks.speed_factor(beside, Vec2(0.0F), kUsualSpeed));
        }
        work.ground[patch.node(x, y)] = {
            clearance, (1 + 1.3F * square(positive(1 - clearance / 0.3F))) / greater(factor, 0.01F)};
      }
    }
  }
};

/// Runs over fields and tiles: nodes in or beside a goal get their exact way, the rest none.
struct SeedFields {
  static constexpr const char* kLabel = "navigation";
  static constexpr uint32_t kGrain = 16;
  EikonalWork work;

  THRONG_HD void operator()(const SimParams& sim, uint32_t job) const {
    const Navigation& navigation = sim.navigation;
    const uint32_t field = job / navigation.tiles.size;
    const Patch patch(navigation, job % navigation.tiles.size);
    const Vec2 centre = patch.corner + 0.5F * navigation.tile_size;
    const float range = greater(kGoalSight, 1.5F * patch.spacing);
    bool near_goal = false;
    for (const uint32_t zone : navigation.zones_of(field)) {
      near_goal = near_goal || sim.marks.zones[zone].region.may_be_within(centre, navigation.tile_size + range);
    }
    work.dirty[job] = near_goal ? kUnsettled : 0;
    for (int y = 0; y < patch.side; ++y) {
      for (int x = 0; x < patch.side; ++x) {
        FieldNode mark{kFar, {}};
        if (near_goal && work.ground[patch.node(x, y)].clearance >= kSolidClearance) {
          const Vec2 point = patch.point(x, y);
          const GoalSighting goal =
              navigation.sight(field, point, range, sim.marks, NearWalls(sim.walls, point));
          // Farther than the wall index reaches, only the tile itself is known to be clear.
          const Vec2 end = glm::abs(point + goal.way - centre);
          if (goal.zone != kNone &&
              (range <= sim.walls.index.reach || greater(end.x, end.y) <= 0.501F * navigation.tile_size)) {
            mark = {glm::length(goal.way), PackedDirection<std::int16_t>::of(direction_of(goal.way))};
          }
        }
        navigation.fields[field][patch.node(x, y)] = mark;
      }
    }
  }
};

/// Runs over fields and tiles, and works on the dirty ones of one colour.
struct RelaxFields {
  static constexpr const char* kLabel = "navigation";
  static constexpr uint32_t kGrain = 512;
  EikonalWork work;
  int colour;

  THRONG_HD void operator()(const SimParams& sim, uint32_t job) const {
    const Navigation& navigation = sim.navigation;
    const uint32_t tile = job % navigation.tiles.size;
    if (static_cast<int>(tile % navigation.size.x + tile / navigation.size.x) % 2 != colour ||
        work.dirty[job] == 0) {
      return;
    }
    const Patch patch(navigation, tile);
    FieldNode* field = navigation.fields[job / navigation.tiles.size];
    bool changed = work.dirty[job] == kUnsettled;
    for_each_side(navigation, patch, [&](glm::ivec2 side) {
      changed |= import_border(field, patch, Patch(navigation, patch.at + side), side);
    });
    bool unsettled = false;
    for (int order = 0; changed && order < 4; ++order) {
      unsettled |= sweep(field, patch, order);
    }
    work.dirty[job] = unsettled ? kUnsettled : 0;
    if (changed) {
      shared_store(*work.any_changed, 1);
      for_each_side(navigation, patch, [&](glm::ivec2 side) {
        atomic_max(work.dirty[job + side.y * navigation.size.x + side.x], kNudged);
      });
    }
  }

 private:
  template <class Visit>
  THRONG_HD static void for_each_side(const Navigation& navigation, const Patch& patch, Visit&& visit) {
    for (int k = 0; k < 4; ++k) {
      const int sign = k % 2 == 0 ? -1 : 1;
      const glm::ivec2 side = k < 2 ? glm::ivec2(sign, 0) : glm::ivec2(0, sign);
      const glm::ivec2 at = patch.at + side;
      if (at.x >= 0 && at.y >= 0 && at.x < navigation.size.x && at.y < navigation.size.y) {
        visit(side);
      }
    }
  }

  /// Smaller gains are not passed on, which ends the iteration.
  THRONG_HD static bool improves(float offered, float held) {
    return offered < held - (1e-3F + 2e-6F * offered);
  }

  THRONG_HD static bool import_border(FieldNode* field, const Patch& patch, const Patch& other,
                                      glm::ivec2 side) {
    const auto border = [](const Patch& of, glm::ivec2 towards, int along) {
      const int across = towards.x + towards.y > 0 ? of.side - 1 : 0;
      return towards.x != 0 ? of.node(across, along) : of.node(along, across);
    };
    bool changed = false;
    for (int along = 0; along < patch.side; ++along) {
      const uint32_t scaled = along * other.tile.cells;
      const int whole = static_cast<int>(scaled / patch.tile.cells);
      const float share = static_cast<float>(scaled % patch.tile.cells) / static_cast<float>(patch.tile.cells);
      FieldNode offered = field[border(other, -side, whole)];
      if (share > 0) {
        const FieldNode next = field[border(other, -side, whole + 1)];
        const bool known = offered.remaining < kFar && next.remaining < kFar;
        offered = {known ? glm::mix(offered.remaining, next.remaining, share) : kFar,
                   (share < 0.5F && offered.remaining > 0) || next.remaining == 0 ? offered.direction
                                                                                  : next.direction};
      }
      if (FieldNode& own = field[border(patch, side, along)]; improves(offered.remaining, own.remaining)) {
        own = offered;
        changed = true;
      }
    }
    return changed;
  }

  THRONG_HD bool sweep(FieldNode* field, const Patch& patch, int order) const {
    bool changed = false;
    for (int row = 0; row < patch.side; ++row) {
      for (int column = 0; column < patch.side; ++column) {
        changed |= update(field, patch, order % 2 == 0 ? column : patch.side - 1 - column,
                          order < 2 ? row : patch.side - 1 - row);
      }
    }
    return changed;
  }

  /// Godunov's upwind update of one node.
  THRONG_HD bool update(FieldNode* field, const Patch& patch, int x, int y) const {
    const uint32_t node = patch.node(x, y);
    const Ground ground = work.ground[node];
    if (ground.clearance < kSolidClearance) {
      return false;
    }
    // Close to a wall a way only leads outwards, so that none goes through a slit.
    const auto from = [&](bool exists, uint32_t other) {
      return exists && work.ground[other].clearance >= lesser(kWayClearance, ground.clearance + 1e-3F)
                 ? field[other].remaining
                 : kFar;
    };
    const Vec2 lower(from(x > 0, node - 1), from(y > 0, node - patch.side));
    const Vec2 upper(from(x + 1 < patch.side, node + 1), from(y + 1 < patch.side, node + patch.side));
    const Vec2 least(lesser(lower.x, upper.x), lesser(lower.y, upper.y));
    const float cost = ground.slowness * patch.spacing;
    const float gap = std::fabs(least.x - least.y);
    const float rise = gap >= cost ? cost : 0.5F * (gap + std::sqrt(2 * square(cost) - square(gap)));
    const float base = lesser(least.x, least.y);
    if (base >= kFar || !improves(base + rise, field[node].remaining)) {
      return false;
    }
    const Vec2 slope(positive(rise - (least.x - base)) * (lower.x < upper.x ? -1.0F : 1.0F),
                     positive(rise - (least.y - base)) * (lower.y < upper.y ? -1.0F : 1.0F));
    field[node] = {base + rise, PackedDirection<std::int16_t>::of(direction_of(slope))};
    return true;
  }
};

}  // namespace throng
