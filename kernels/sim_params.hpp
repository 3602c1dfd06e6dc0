// Everything that a pass can see: the global values, and pointers to the tables and the state.
// On the GPU this struct lives in constant memory and its pointers are device pointers.
#pragma once

#include "kernels/core/grid.hpp"
#include "kernels/physics/behaviours.hpp"
#include "kernels/physics/charge.hpp"
#include "kernels/physics/spring.hpp"
#include "kernels/places/edges.hpp"
#include "kernels/places/patterns.hpp"

namespace throng {

struct alignas(16) CrowdRow : Behaviours {
  alignas(16) Distribution radius;
  Distribution mass;
  float charge = 0;  ///< C
  bool fixed = false;
  uint8_t level = 0;       ///< of the grid
  float release_rate = 0;  ///< 1/s, if it has a source
  uint32_t team = 0;
  uint32_t first_leg = 0;
  uint32_t leg_count = 0;
  uint32_t key_shift = 0;  ///< from a member's id to the key of its random traits
  FluidKernel fluid_kernel;

  /// One member's value of a trait. It does not depend on how many ids other crowds have taken.
  [[nodiscard]] THRONG_HD float draw(const Distribution& trait, uint32_t seed, uint32_t id, Purpose purpose,
                                     uint64_t counter = 0) const {
    return trait.draw(seed, id + key_shift, purpose, counter);
  }
};

/// How two crowds meet.
struct alignas(16) PairRow {
  float spring;
  float damping;
  float shear;
  float attraction;
  float friction;
  float grip;  ///< N/m
  float viscosity;
  float fluid_stiffness;
};

/// The per-particle arrays that move with each sort. Those of a feature not in use are null.
struct State {
  Position* position = nullptr;
  Velocity* velocity = nullptr;
  Grips* grips = nullptr;
  Fighter* fighter = nullptr;
  Walker* walker = nullptr;
  Crossings* crossings = nullptr;
  Residue* residue = nullptr;
  Itinerary* itinerary = nullptr;
};

/// Calls `visit(name, feature, member)` for each array of State. The names are those in snapshots.
template <class Visit>
THRONG_HD void for_each_column(Visit&& visit) {
  visit("position", Features{0}, &State::position);
  visit("velocity", Features{0}, &State::velocity);
  visit("grips", feature::kGrip, &State::grips);
  visit("fighter", feature::kCombat, &State::fighter);
  visit("walker", feature::kWalk, &State::walker);
  visit("crossings", feature::kLines, &State::crossings);
  visit("residue", feature::kFields, &State::residue);
  visit("itinerary", feature::kPatterns, &State::itinerary);
}

enum class Halt : uint8_t { none, emptied, stalled, failed };

/// The run's progress. It lives on the device, so that many steps need no word from the host.
struct Clock {
  /// In `fault`, it ranks a particle above the neighbours that it has spoilt.
  static constexpr uint32_t kFaultBeganHere = 1U << 31U;
  uint64_t step = 0;
  uint32_t substep = 0;
  uint32_t count = 0;    ///< particles in `now`
  uint32_t written = 0;  ///< particles in `next`
  uint32_t next_id = 0;
  uint32_t to_come = 0;  ///< particles that sources have yet to release
  uint32_t fault = 0;    ///< 1 + the id of a particle that went non-finite, or 0
  uint32_t gone = 0;     ///< particles in `next` that have left, and that no line will count any more
  bool any_left = false;
  Halt halt = Halt::none;  ///< once set, passes leave the state alone
};

/// A crowd's running totals.
struct Ledger {
  uint32_t spawned = 0;
  uint32_t exited = 0;
  uint32_t last_exit_step = 0;
  uint32_t peak_load = 0;  ///< N
  uint32_t next_site = 0;  ///< of a source; of any other crowd, how many were left out for want of room
  uint32_t reached = 0;    ///< by a beacon
  double owed = 0;         ///< particles due from its source and not yet released
};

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
  uint32_t busy;  ///< walkers who wait on purpose or are getting somewhere
  Centroid of_alive;
  Centroid of_unbroken;
};

/// A crowd that appears over time: at `rate` on free sites, or on each site at that site's time.
struct Source {
  uint32_t crowd;
  uint32_t count;
  uint32_t first_site;
  uint32_t site_count;
  double rate;   ///< 1/s; 0 for timed sites
  double start;  ///< s
  Vec3 velocity;
  bool needs_room;  ///< false for particles that neither touch nor press
};

struct Site {
  Vec3 position;
  uint32_t crowd;
  double time;  ///< s
};

/// What those who weigh queues know of one field's goal.
struct Queue {
  static constexpr uint32_t kBins = 96;
  uint32_t within[kBins];         // NOLINT(modernize-avoid-c-arrays): people by their remaining way
  uint32_t heading_there[kBins];  // NOLINT(modernize-avoid-c-arrays): the same, being counted
  int64_t arrivals;
  float recent_flow;  ///< 1/s
  float best_flow;    ///< 1/s
};

struct alignas(16) MapCell {
  float density;       ///< 1/m², at the last look
  float peak_density;  ///< 1/m²
  float peak_load;     ///< N
  float crowded_time;  ///< s above 4 per m²
};

struct Map {
  Vec2 origin{0.0F};
  float cell = 0;  ///< m
  glm::ivec2 size{0};
  MapCell* cells = nullptr;

  [[nodiscard]] THRONG_HD Vec2 centre_of(uint32_t index) const {
    return origin + (Vec2(index % size.x, index / size.x) + 0.5F) * cell;
  }
};

/// The particles of `now` that are near an exit, as the sort has found them. It is null if nobody walks.
struct NearExit {
  uint8_t* flags = nullptr;     ///< one for each particle
  uint32_t* indices = nullptr;  ///< in no order
  uint32_t* count = nullptr;
};

struct SimParams {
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
  float speed_cap = 0;        ///< m/s
  float largest_radius = 0;   ///< m, among crowds with contact on the grid's fine level
  float largest_support = 0;  ///< m, among fluids
  float census_unit = 0;      ///< m
  float round_seconds = 0;    ///< between rounds of combat
  float review_seconds = 0;   ///< between reviews of the walkers
  uint32_t stuck_reviews = 0;
  /// Whether one GPU block runs its substeps. The scenario alone decides, since two kernels may round
  /// differently.
  bool is_small = false;
  bool may_empty = true;    ///< false while events to come may add particles
  bool may_stall = true;    ///< false while any event is to come
  bool edges_repel = true;  ///< false where a plan's outline takes the edges' place
  Edges edges;
  Grid grid;
  Walls walls;
  Walls exit_walls;  ///< the walls and wall edges as people at an exit see them: open where they leave
  Marks marks;
  Navigation navigation;
  Map map;
  Fields fields;
  Beacons beacons;
  Patterns patterns;
  Springs springs;

  Span<const CrowdRow> crowds;
  Pitched<PairRow> pairs;
  Span<const Source> sources;
  Span<const Site> sites;
  Span<const Leg> legs;
  Span<const uint32_t> choices;

  State now;   ///< sorted by cell; what passes read
  State next;  ///< what a substep writes, before the sort brings it back
  Clock* clock = nullptr;
  Ledger* ledgers = nullptr;
  Span<Queue> queues;

  // Scratch: nothing here outlives the passes that fill it.
  NearExit near_exit;
  FluidSample* fluid = nullptr;
  Burden* burdens = nullptr;
  int64_t* blows = nullptr;
  float* loads = nullptr;
  uint8_t* site_is_free = nullptr;
  Census* census = nullptr;
  Tactics* tactics = nullptr;

  /// The particles that a pass should work on.
  [[nodiscard]] THRONG_HD uint32_t active() const {
    const uint32_t count = clock->count;
    return clock->halt == Halt::none ? count : 0;
  }
};

}  // namespace throng
