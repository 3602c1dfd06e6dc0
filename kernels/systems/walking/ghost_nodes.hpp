// Carries the navigation fields through the portals. A ghost's nodes are never solved for, but copied from its
// deck.
#pragma once

#include "kernels/systems/walking/eikonal.hpp"

namespace throng {

/// Runs over twins, after MeasureGround.
struct MarkGhostNodes {
  static constexpr const char* kLabel = "navigation";
  static constexpr uint32_t kGrain = 16;
  Ground* ground;
  const TwinTiles* twins;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    const Patch patch(sim.navigation, twins[index].copy);
    const Ghost& ghost = sim.atlas.ghosts[twins[index].ghost];
    for (int y = 0; y < patch.side; ++y) {
      for (int x = 0; x < patch.side; ++x) {
        // A node on the portal is real on both decks, or rounding could make it a ghost on both.
        constexpr float kInside = 0.02F;  // m
        const Vec2 point = patch.point(x, y);
        if (sim.atlas.covers(ghost, point) &&
            length_squared(ghost.region.way_to_outline(sim.atlas.edges_of(ghost), point)) > square(kInside)) {
          Ground& node = ground[patch.tile.first_node + patch.node(x, y)];
          node.is_ghost = true;
          node.steps = steps_of(sim.atlas.decks[ghost.deck]);
        }
      }
    }
  }
};

/// Runs over Team::threads_for the fields and twins, after each sweep. The fields cover the whole ground.
struct CopyToGhosts {
  static constexpr const char* kLabel = "navigation";
  static constexpr uint32_t kGrain = 2048;
  EikonalWork work;
  Span<const TwinTiles> twins;
  uint32_t sweep_number;

  THRONG_HD void operator()(const SimParams& sim, uint32_t thread) const {
    const uint32_t index = Team::job_of(thread, work.recipes.size * twins.size);
    bool is_due = index < work.recipes.size * twins.size;
    if (is_due) {
      const TwinTiles twin = twins[index % twins.size];
      is_due = work.changed_in[job_of(sim, index, twin.real)] == sweep_number &&
               sim.atlas.ghosts[twin.ghost].leads_on;
    }
    Team::do_jobs(index, is_due, true, [&](uint32_t taken, Team team) { copy_tile(sim, taken, team); });
  }

 private:
  [[nodiscard]] THRONG_HD uint32_t job_of(const SimParams& sim, uint32_t index, glm::ivec2 tile) const {
    return work.recipes[index / twins.size].first_job + tile.y * sim.navigation.size.x + tile.x;
  }

  THRONG_HD void copy_tile(const SimParams& sim, uint32_t index, Team team) const {
    const Navigation& navigation = sim.navigation;
    const TwinTiles twin = twins[index % twins.size];
    const Field& field = navigation.fields[work.recipes[index / twins.size].field];
    const Patch copy(navigation, twin.copy);
    const uint32_t first_real = navigation.tile(twin.real).first_node;
    FieldNode* copies = &navigation.node(field, twin.copy, copy.tile.first_node);
    const FieldNode* reals = &navigation.node(field, twin.real, first_real);
    const bool changed = team.any_of(0, copy.side * copy.side, [&](int node) {
      const Ground ground = work.ground[copy.tile.first_node + node];
      const bool gains =
          ground.is_ghost && ground.clearance >= kSolidClearance && !work.ground[first_real + node].is_ghost &&
          sim.atlas.covers(sim.atlas.ghosts[twin.ghost], copy.point(node % copy.side, node / copy.side)) &&
          improves(reals[node].remaining, copies[node].remaining);
      if (gains) {
        copies[node] = reals[node];
      }
      return gains;
    });
    if (changed && team.is_first()) {
      atomic_max(work.dirty[job_of(sim, index, twin.copy)], kUnsettled);
      shared_store(*work.any_changed, 1);
    }
  }
};

}  // namespace throng
