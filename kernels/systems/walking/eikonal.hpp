// Builds the navigation fields by solving |∇T| = slowness, with fast sweeping (Zhao 2005) inside each
// tile. Tiles take turns like the colours of a chessboard, so none is read while it is written.
#pragma once

#include "kernels/core/team.hpp"
#include "kernels/step/sim_params.hpp"
#include "kernels/systems/walking/field_recipe.hpp"

namespace throng {

/// Nodes nearer to a wall than this, in m, carry no way. It exceeds half a cell's diagonal, so no cell
/// has live corners on both sides of a wall.
inline constexpr float kSolidClearance = 0.75F * kFineSpacing;

// Why a tile is dirty.
inline constexpr uint32_t kNudged = 1;     ///< a neighbour has changed
inline constexpr uint32_t kUnsettled = 2;  ///< its own nodes have

/// Scratch that the solver's passes share while some fields are being built.
struct EikonalWork {
  Span<const FieldRecipe> recipes;
  Span<const Segment> edges;
  Ground* ground;        ///< one for each node
  uint32_t* dirty;       ///< one for each job
  uint32_t* changed_in;  ///< for each job, the last sweep that changed it
  uint32_t* any_changed;
  uint32_t jobs;

  [[nodiscard]] THRONG_HD const FieldRecipe& recipe_of(uint32_t job) const {
    uint32_t first = 0;
    for (uint32_t end = recipes.size; end - first > 1;) {
      const uint32_t middle = (first + end) / 2;
      (recipes[middle].first_job <= job ? first : end) = middle;
    }
    return recipes[first];
  }
};

/// Smaller gains are not passed on, which ends the iteration.
THRONG_HD bool improves(float offered, float held) { return offered < held - (1e-3F + 2e-6F * offered); }

/// The tile of a field's job, counted from its first.
THRONG_HD glm::ivec2 tile_of(const Field& field, uint32_t job) {
  return field.low + glm::ivec2(job % field.size.x, job / field.size.x);
}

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

  [[nodiscard]] THRONG_HD uint32_t node(int x, int y) const { return y * side + x; }
  [[nodiscard]] THRONG_HD Vec2 point(int x, int y) const { return corner + Vec2(x, y) * spacing; }
};

/// Runs over Team::threads_for the jobs, and works on the dirty tiles of one colour.
struct RelaxFields {
  static constexpr const char* kLabel = "navigation";
  static constexpr uint32_t kGrain = 512;
  EikonalWork work;
  uint32_t sweep_number;  ///< from 1; its parity is the colour

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    constexpr uint32_t kFewCells = 4;
    const uint32_t job = Team::job_of(index, work.jobs);
    bool is_due = job < work.jobs && shared_load(work.dirty[job]) != 0;
    bool is_long = false;
    if (is_due) {
      const FieldRecipe& recipe = work.recipe_of(job);
      const glm::ivec2 at = tile_of(sim.navigation.fields[recipe.field], job - recipe.first_job);
      is_due = (at.x + at.y + sweep_number) % 2 != 0;
      is_long = sim.navigation.tile(at).cells > kFewCells;
    }
    Team::do_jobs(job, is_due, is_long, [&](uint32_t taken, Team team) { relax(sim.navigation, taken, team); });
  }

 private:
  THRONG_HD void relax(const Navigation& navigation, uint32_t job, Team team) const {
    const FieldRecipe& recipe = work.recipe_of(job);
    const Field& field = navigation.fields[recipe.field];
    const glm::ivec2 at = tile_of(field, job - recipe.first_job);
    const Patch patch(navigation, at);
    const Tiled own{&navigation.node(field, at, patch.tile.first_node), work.ground + patch.tile.first_node,
                    recipe.least_gap, field.approach == kNone ? 0 : 0xFU, recipe.avoids};
    bool changed = work.dirty[job] == kUnsettled;
    for_each_side(field, at, [&](glm::ivec2 side) {
      const Patch other(navigation, at + side);
      const FieldNode* theirs = &navigation.node(field, other.at, other.tile.first_node);
      changed |= team.any_of(
          0, patch.side, [&](int along) { return import_node(own.nodes, patch, theirs, other, side, along); });
    });
    bool unsettled = false;
    for (int order = 0; changed && order < 4; ++order) {
      unsettled |= sweep(own, patch, order, team);
    }
    if (!team.is_first()) {
      return;
    }
    work.dirty[job] = unsettled ? kUnsettled : 0;
    if (changed) {
      work.changed_in[job] = sweep_number;
      shared_store(*work.any_changed, 1);
      for_each_side(field, at, [&](glm::ivec2 side) {
        atomic_max(work.dirty[job + side.y * field.size.x + side.x], kNudged);
      });
    }
  }

  /// One field in one tile.
  struct Tiled {
    FieldNode* nodes;
    const Ground* ground;
    float least_gap;
    uint32_t cut_mask;  ///< only an approach's field ends at openings
    uint32_t avoids;
  };

  template <class Visit>
  THRONG_HD static void for_each_side(const Field& field, glm::ivec2 at, Visit&& visit) {
    for (int k = 0; k < 4; ++k) {
      const int sign = k % 2 == 0 ? -1 : 1;
      const glm::ivec2 side = k < 2 ? glm::ivec2(sign, 0) : glm::ivec2(0, sign);
      if (field.covers(at + side)) {
        visit(side);
      }
    }
  }

  /// For one node of the border with the tile on that side.
  THRONG_HD static bool import_node(FieldNode* nodes, const Patch& patch, const FieldNode* theirs,
                                    const Patch& other, glm::ivec2 side, int along) {
    const auto border = [](const Patch& of, glm::ivec2 towards, int place) {
      const int across = towards.x + towards.y > 0 ? of.side - 1 : 0;
      return towards.x != 0 ? of.node(across, place) : of.node(place, across);
    };
    const uint32_t scaled = along * other.tile.cells;
    const int whole = static_cast<int>(scaled / patch.tile.cells);
    const float share = static_cast<float>(scaled % patch.tile.cells) / static_cast<float>(patch.tile.cells);
    FieldNode offered = theirs[border(other, -side, whole)];
    if (share > 0) {
      const FieldNode next = theirs[border(other, -side, whole + 1)];
      const bool known = offered.remaining < kFar && next.remaining < kFar;
      offered = {
          known ? glm::mix(offered.remaining, next.remaining, share) : kFar,
          (share < 0.5F && offered.remaining > 0) || next.remaining == 0 ? offered.direction : next.direction};
    }
    FieldNode& own = nodes[border(patch, side, along)];
    if (!improves(offered.remaining, own.remaining)) {
      return false;
    }
    own = offered;
    return true;
  }

  /// Diagonal by diagonal, whose nodes do not read each other. That gives the same as row by row.
  THRONG_HD static bool sweep(const Tiled& field, const Patch& patch, int order, Team team) {
    const int last = patch.side - 1;
    bool changed = false;
    for (int sum = 0; sum <= 2 * last; ++sum) {
      changed |= team.any_of(glm::max(sum - last, 0), glm::min(sum, last) + 1, [&](int row) {
        return update(field, patch, order % 2 == 0 ? sum - row : last - (sum - row),
                      order < 2 ? row : last - row);
      });
    }
    return changed;
  }

  /// Godunov's upwind update of one node.
  THRONG_HD static bool update(const Tiled& field, const Patch& patch, int x, int y) {
    const uint32_t node = patch.node(x, y);
    const Ground ground = field.ground[node];
    if (ground.clearance < kSolidClearance || ground.is_ghost) {
      return false;
    }
    // Close to a wall a way only leads outwards, so that none goes through a slit.
    const float outwards = ground.admits(field.least_gap, patch.spacing) ? kFar : ground.clearance + 1e-3F;
    const uint32_t cuts = (ground.cuts & field.cut_mask) | ground.bans;
    // Likewise a way only leads off steps that a body cannot take.
    const uint32_t avoids = field.avoids & ~uint32_t{ground.steps};
    const float held = field.nodes[node].remaining;
    const auto from = [&](bool exists, uint32_t cut, uint32_t other) {
      return exists && field.nodes[other].remaining < held && (cuts & cut) == 0 &&
                     (field.ground[other].steps & avoids) == 0 &&
                     (field.ground[other].clearance >= outwards ||
                      field.ground[other].admits(field.least_gap, patch.spacing))
                 ? field.nodes[other].remaining
                 : kFar;
    };
    const Vec2 lower(from(x > 0, 1, node - 1), from(y > 0, 4, node - patch.side));
    const Vec2 upper(from(x + 1 < patch.side, 2, node + 1), from(y + 1 < patch.side, 8, node + patch.side));
    const Vec2 least(lesser(lower.x, upper.x), lesser(lower.y, upper.y));
    // And it leads off by their nearest edge, or whoever was pushed onto the first step would take them all.
    constexpr float kBarred = 300;
    const float cost = ((field.avoids & ground.steps) != 0 ? kBarred : ground.slowness) * patch.spacing;
    const float gap = std::fabs(least.x - least.y);
    const float rise = gap >= cost ? cost : 0.5F * (gap + std::sqrt(2 * square(cost) - square(gap)));
    const float base = lesser(least.x, least.y);
    if (base >= kFar || !improves(base + rise, held)) {
      return false;
    }
    const Vec2 slope(positive(rise - (least.x - base)) * (lower.x < upper.x ? -1.0F : 1.0F),
                     positive(rise - (least.y - base)) * (lower.y < upper.y ? -1.0F : 1.0F));
    field.nodes[node] = {base + rise, PackedDirection<std::int16_t>::of(direction_of(slope))};
    return true;
  }
};

}  // namespace throng
