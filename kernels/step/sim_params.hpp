// Everything that a pass can see: the global values, and pointers to the tables and the state.
// On the GPU this struct lives in constant memory and its pointers are device pointers.
#pragma once

#include "kernels/core/clock.hpp"
#include "kernels/ground/atlas.hpp"
#include "kernels/ground/edges.hpp"
#include "kernels/ground/marks.hpp"
#include "kernels/ground/walls.hpp"
#include "kernels/neighbours/contact_list.hpp"
#include "kernels/neighbours/grid.hpp"
#include "kernels/step/crowd_row.hpp"

namespace throng {

/// The per-particle arrays, or columns, that move with each sort. Those of a feature not in use are null.
struct State : Systems::Columns {
  Position* position = nullptr;
  Velocity* velocity = nullptr;
};

/// On a back end, the 16-byte pieces of `kTile` such records lie side by side. Passes reach one as a `Tiled`.
template <class Record>
concept IsTiled = requires { Record::kTile; };

/// Calls `visit(name, feature, member)` for each column. The two that every scene has have no feature.
template <class Visit>
THRONG_HD void for_each_column(Visit&& visit) {
  visit("position", Features{0}, &State::position);
  visit("velocity", Features{0}, &State::velocity);
  Systems::for_each_column(visit);
}

/// Sums over some particles, from which their centre follows.
struct Centroid {
  glm::vec<3, int64_t> sum;  ///< of positions, in SimParams::census_unit
  // Of the positions taken as angles round each periodic axis.
  glm::vec<3, int64_t> cosines;
  glm::vec<3, int64_t> sines;
};

/// A count of one crowd's particles.
struct Census {
  uint32_t alive;
  uint32_t dead;
  uint32_t fleeing;
  uint32_t stuck;
  Centroid of_alive;
  Centroid of_unbroken;
};

/// When walkers decide: in every so many steps, and within those in every so many substeps.
struct Cadence {
  uint32_t steps = 1;
  uint32_t substeps = 1;
  float seconds = 0;  ///< from one decision to the next

  bool operator==(const Cadence&) const = default;

  [[nodiscard]] THRONG_HD bool is_due(uint64_t step, uint32_t substep) const {
    return step % steps == 0 && substep % substeps == 0;
  }
};

/// What stays the same from one edit to the next: the constants of the step, and the engine's own tables.
struct Model {
  Features features = 0;
  uint32_t seed = 0;
  double time_step = 0;  ///< s
  uint32_t substeps = 1;
  float substep = 0;  ///< s
  Vec3 gravity{0.0F};
  float drag_loss = 0;  ///< the share of its velocity that drag takes from a particle in a substep
  float drag_kick = 0;  ///< s; what a steady acceleration adds meanwhile, per m/s²
  float drag_lag = 0;   ///< the share of that substep's change of velocity that its mean lacks
  float restitution = 0;
  float speed_cap = 0;       ///< m/s
  float largest_radius = 0;  ///< m, among crowds with contact on the grid's fine level
  float census_unit = 0;     ///< m
  /// Whether one GPU block runs its substeps. The scenario alone decides, since two kernels may round
  /// differently.
  bool is_small = false;
  bool may_empty = true;    ///< false while events to come may add particles
  bool may_stall = true;    ///< false while any event is to come
  bool edges_repel = true;  ///< false where a plan's outline takes the edges' place

  Cadence decisions;

  Edges edges;
  Grid grid;
  ContactLists lists;
  Walls walls;
  Marks marks;
  Atlas atlas;
  Span<const CrowdRow> crowds;
  Pitched<PairRow> pairs;  ///< by CrowdRow::pair_row, and then by the crowd that is met

  /// m; in a substep, only the push of a wall moves a particle farther.
  [[nodiscard]] THRONG_HD float usual_move() const { return (speed_cap + kLeeway) * substep; }
  [[nodiscard]] THRONG_HD bool has_levels() const { return (features & feature::kLevels) != 0; }
  /// Whether it is a person on the floor of a 3D world. Its z lanes are then used as in a 2D world.
  [[nodiscard]] THRONG_HD bool stands(Tag tag) const {
    return (features & feature::kStanding) != 0 && crowds[tag.crowd()].walk.enabled;
  }
  /// Whether it moves in three dimensions.
  [[nodiscard]] THRONG_HD bool is_aloft(Tag tag) const {
    return (features & feature::k3D) != 0 && !stands(tag);
  }
  /// Whether the particle is one for a pass that was compiled for these features.
  template <Features Set>
  [[nodiscard]] THRONG_HD bool serves(const Position& position) const {
    return (Set & feature::kStanding) == 0 || (features & feature::kStanding) == 0 ||
           stands(position.tag) == (kDimsOf<Set> == 2);
  }
  /// Where a stored position really is. For whatever is not aloft, z is the height of the floor.
  [[nodiscard]] THRONG_HD Vec3 place_of(const Position& position) const {
    if (has_levels()) {
      return atlas.place_of(vector_of<2>(position));
    }
    if (stands(position.tag)) {
      return {position.x, position.y, edges.low.z};
    }
    return {position.x, position.y, (features & feature::k3D) != 0 ? position.z : 0.0F};
  }
  /// For a walker from a crowd of `mean_speed`.
  template <bool MayHaveLevels = true>
  [[nodiscard]] THRONG_HD Footing footing_at(Vec2 point, Vec2 heading, float mean_speed) const {
    const Footing zones = marks.footing_at(point, heading, mean_speed);
    if (!MayHaveLevels || !has_levels()) {
      return zones;
    }
    const Footing deck = atlas.decks[atlas.deck_at(point)].footing_at(point, heading, mean_speed);
    return {zones.factor * deck.factor, zones.steps * deck.steps, deck.belt};
  }
  /// From one sort to the next.
  [[nodiscard]] THRONG_HD uint32_t cycle_substeps() const { return lists.are_used() ? lists.substeps : 1; }
};

/// The model, each system's arrays, and the state that the passes change.
struct SimParams : Model, Systems::Arrays {
  State now;   ///< sorted by cell; what passes read
  State next;  ///< what a substep writes, before the sort brings it back
  Clock* clock = nullptr;
  Ledger* ledgers = nullptr;  ///< for each crowd
  Census* census = nullptr;   ///< scratch, for each crowd

  /// The particles that a pass should work on.
  [[nodiscard]] THRONG_HD uint32_t active() const {
    const uint32_t count = clock->count;
    return clock->halt == Halt::none ? count : 0;
  }
  /// m that anyone has moved in any substep that the clock has yet to count.
  [[nodiscard]] THRONG_HD float longest_move() const {
    return greater(usual_move(), float_of(shared_load(clock->longest_move)));
  }
  /// Whether the run ends if nobody is left at the end of a step. Sources say what is to come only before a
  /// sort.
  [[nodiscard]] THRONG_HD bool ends_if_empty(bool sorts) const {
    return may_empty && clock->to_come == 0 && (sorts || sources.empty());
  }
};

}  // namespace throng
