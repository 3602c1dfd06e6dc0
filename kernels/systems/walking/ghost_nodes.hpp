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

/// Runs over fields and twins, after each sweep. The fields cover the whole ground.
struct CopyToGhosts {
  static constexpr const char* kLabel = "navigation";
  static constexpr uint32_t kGrain = 2048;
  EikonalWork work;
  Span<const TwinTiles> twins;
  uint32_t sweep_number;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    const Navigation& navigation = sim.navigation;
    const FieldRecipe& recipe = work.recipes[index / twins.size];
    const TwinTiles twin = twins[index % twins.size];
    const auto job_of = [&](glm::ivec2 tile) { return recipe.first_job + tile.y * navigation.size.x + tile.x; };
    if (work.changed_in[job_of(twin.real)] != sweep_number || !sim.atlas.ghosts[twin.ghost].leads_on) {
      return;
    }
    const Field& field = navigation.fields[recipe.field];
    const Patch copy(navigation, twin.copy);
    const uint32_t first_real = navigation.tile(twin.real).first_node;
    FieldNode* copies = &navigation.node(field, twin.copy, copy.tile.first_node);
    const FieldNode* reals = &navigation.node(field, twin.real, first_real);
    bool changed = false;
    for (int node = 0; node < copy.side * copy.side; ++node) {
      if (const Ground ground = work.ground[copy.tile.first_node + node];
          ground.is_ghost && ground.clearance >= kSolidClearance && !work.ground[first_real + node].is_ghost &&
          sim.atlas.covers(sim.atlas.ghosts[twin.ghost], copy.point(node % copy.side, node / copy.side)) &&
          improves(reals[node].remaining, copies[node].remaining)) {
        copies[node] = reals[node];
        changed = true;
      }
    }
    if (changed) {
      atomic_max(work.dirty[job_of(twin.copy)], kUnsettled);
      shared_store(*work.any_changed, 1);
    }
  }
};

}  // namespace throng
