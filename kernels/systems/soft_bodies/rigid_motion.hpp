// The passes that turn loads into motion, and that keep the cores and the rigid bodies' vertices in step with
// it.
#pragma once

#include "kernels/systems/soft_bodies/collisions.hpp"
#include "kernels/systems/soft_bodies/touch.hpp"

namespace throng {

/// Runs over vertices before StepSprings. A soft body's collisions become forces, and a rigid body's touches
/// become its load.
struct GatherLoads {
  static constexpr const char* kLabel = Collisions::kLabel;
  Collisions all;
  uint32_t spring_substep;
  Vec3* forces;
  bool has_bending;  ///< then `forces` holds that already

  THRONG_HD void operator()(const SimParams& sim, uint32_t vertex) const {
    const Springs& springs = sim.springs;
    const Vertices& state = spring_substep % 2 == 0 ? springs.even : springs.odd;
    if (const uint32_t rigid = all.body_of(vertex).rigid; rigid == kNone) {
      VertexLoad& load = all.vertex_loads[vertex];
      const float inverse_mass = springs.parts[state.velocity[vertex].part()].inverse_mass;
      forces[vertex] = (has_bending ? forces[vertex] : Vec3(0.0F)) +
                       load.velocity.take(all.speed_unit) / (inverse_mass * springs.substep);
      load.weight = 0;
    } else if (springs.touching && springs.touched[vertex].weight != 0) {
      all.rigid_loads[rigid].add(all.shapes[rigid], state.position[vertex].at - Vec3(all.states[rigid].centre),
                                 take_impulse(springs, vertex, spring_substep + 1 == springs.substeps),
                                 all.speed_unit);
    }
  }
};

/// Runs over rigid bodies, and changes their velocities by their loads.
struct KickRigidBodies {
  static constexpr const char* kLabel = Collisions::kLabel;
  Collisions all;

  THRONG_HD void operator()(const SimParams& /*sim*/, uint32_t rigid) const {
    RigidState& state = all.states[rigid];
    RigidLoad& load = all.rigid_loads[rigid];
    state.velocity += load.velocity.take(all.speed_unit);
    state.momentum += all.shapes[rigid].size * load.momentum.take(all.speed_unit);
    state.spin = all.shapes[rigid].spin_of(state.orientation, state.momentum);
    load.collisions = load.touches = 0;
  }
};

/// Runs over rigid bodies and one more thread, which keeps the list's books.
struct MoveRigidBodies {
  static constexpr const char* kLabel = Collisions::kLabel;
  static constexpr uint32_t kGrain = 512;
  Collisions all;
  uint32_t count;

  THRONG_HD void operator()(const SimParams& sim, uint32_t rigid) const {
    const Springs& springs = sim.springs;
    if (sim.clock->halt != Halt::none) {
      return;
    }
    if (rigid == count) {
      ListState& books = *all.state;
      books.last_read = books.current();
      books.is_stale = 0;
      books.grace.seconds = lesser(books.grace.seconds + springs.substep, Collisions::kGraceSeconds);
      return;
    }
    KickRigidBodies{all}(sim, rigid);
    const RigidShape& shape = all.shapes[rigid];
    RigidState state = all.states[rigid];
    const Vec3 free = state.velocity + (springs.drag_kick * sim.gravity - springs.drag_loss * state.velocity);
    const float moves = shape.inverse_mass > 0 ? 1 : 0;
    // Half a radian in a spring substep is the most that the midpoint rule can follow.
    const float slowing =
        moves * (1 - springs.drag_loss) / greater(2 * springs.substep * glm::length(state.spin), 1);
    state.velocity = moves * limit_length(free, springs.speed_cap);
    state.momentum *= slowing;
    state.spin *= slowing;
    state.coast(shape, springs.substep);
    if (is_finite(length_squared(state.velocity) + length_squared(state.spin))) {
      all.states[rigid] = state;
    } else {
      const Part& part = springs.parts[springs.homes[shape.first_vertex].part];
      atomic_max(sim.clock->fault, (shape.first_vertex + part.id_offset + 1) | Clock::kFaultBeganHere);
    }
  }
};

/// Runs over vertices after they have moved. It places the cores, and notes when the list is stale.
struct FollowBodies {
  static constexpr const char* kLabel = Collisions::kLabel;
  static constexpr uint32_t kGrain = 2048;
  Collisions all;
  Vertices state;
  bool has_moved;  ///< otherwise the vertices stay as they are, and the list is stale anyway

  THRONG_HD void operator()(const SimParams& sim, uint32_t vertex) const {
    if (has_moved && sim.clock->halt != Halt::none) {
      return;
    }
    const Home home = sim.springs.homes[vertex];
    const uint32_t body = sim.springs.parts[home.part].body;
    const BodyRow& row = all.bodies[body];
    Vec3 core = state.position[vertex].at;
    if (row.rigid != kNone) {
      const RigidState& rigid = all.states[row.rigid];
      const Vec3 lever = rotated(rigid.orientation, home.at - all.shapes[row.rigid].centre);
      const Vec3 at(rigid.centre + glm::dvec3(lever));
      core = at + rotated(rigid.orientation, row.skin * all.insets[vertex]);
      if (has_moved) {
        state.position[vertex] = {at, 0};
        state.velocity[vertex] = {rigid.velocity_at(lever), home.part | VertexVelocity::kRigid};
      }
    }
    all.cores[vertex] = {core, body};
    const Anchor anchor = all.anchors[vertex];
    const float reach =
        glm::distance(core, anchor.at) + glm::length(state.velocity[vertex].value) * sim.springs.substep;
    if (!has_moved || reach > anchor.leeway) {
      shared_store(all.state->is_stale, 1);
    }
  }
};

}  // namespace throng
