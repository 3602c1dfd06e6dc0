// The law of a collision between two bodies, or between a rigid body and a wall.
//
// Skins that overlap by δ (m) and close at u (m/s) push with the impulse J = m (a δ/h + b u)₊ in a spring
// substep of h seconds. m (kg) is the mass that the push moves. Collisions that share a vertex or a rigid body
// split its mass, so any heap of them is stable. a and b are Collisions::kStiffness and kDamping. Friction is
// a second such spring and dashpot along the surface, and gives at most μ J.
#pragma once

#include "kernels/systems/soft_bodies/collision_list.hpp"
#include "kernels/systems/soft_bodies/touch.hpp"

namespace throng {

/// Runs over lanes. It finds the pairs that are near, and counts them at the masses that they share.
struct MeasureCollisions {
  static constexpr const char* kLabel = Collisions::kLabel;
  static constexpr uint32_t kGrain = 64;
  Collisions all;
  Vertices state;

  THRONG_HD void operator()(const SimParams& sim, uint32_t lane) const {
    if (sim.clock->halt != Halt::none) {
      return;
    }
    all.for_each_in(lane, [&](Collision& pair) {
      const bool was_near = pair.is_near();
      if (measure(sim, pair)) {
        forgive(pair, was_near);
        count(pair);
      } else {
        pair.normal = pair.slip = Vec3(0.0F);
      }
    });
  }

 private:
  /// The sine of the angle by which a neighbour may stand before a feature that still counts.
  static constexpr float kTilt = 0.05F;

  /// Sets the normal, the gap and the weights. Returns false if the pair is not near, or others stand for it.
  THRONG_HD bool measure(const SimParams& sim, Collision& pair) const {
    const float reach = all.reach_of(pair);
    if (pair.kind == Collision::Kind::vertex_rim) {
      const auto axis = static_cast<int>(pair.features.y);
      const float at = all.cores[pair.features.x].at[axis];
      pair.normal = Vec3(0.0F);
      pair.normal[axis] = pair.features.z == 0 ? 1 : -1;
      pair.gap = (pair.features.z == 0 ? at - sim.springs.low[axis] : sim.springs.high[axis] - at) - reach;
      pair.weights = {1, 0, 0, 0};
      return is_near(sim.springs, pair);
    }
    const Closest closest = Closest::of(sim, all, pair);
    const float distance = glm::length(closest.offset);
    const Vec3 before = pair.normal;
    const Vec3 away =
        distance > 0.01F * reach ? closest.offset / distance : (pair.is_near() ? before : across(pair));
    // A pair that a hard blow has pressed right through remembers its side.
    const bool has_crossed = glm::dot(away, before) < -0.5F;
    pair.normal = has_crossed ? -away : away;
    pair.gap = (has_crossed ? -distance : distance) - reach;
    pair.weights = closest.weights;
    return pair.is_near() && is_near(sim.springs, pair) && !is_gone(pair) &&
           (is_inner(sim, pair) ||
            (pair.kind != Collision::Kind::edge_edge && pair.kind != Collision::Kind::vertex_wall &&
             (has_crossed || is_foremost(sim, pair))));
  }

  /// For cores that start in one place: the normal of the face, or of both edges.
  [[nodiscard]] THRONG_HD Vec3 across(const Collision& pair) const {
    if (!pair.is_between_bodies()) {
      return Vec3(0.0F);
    }
    const auto way = [&](int from, int to) {
      return direction_of(all.cores[pair.features[to]].at - all.cores[pair.features[from]].at);
    };
    const Vec3 normal =
        direction_of(glm::cross(pair.kind == Collision::Kind::edge_edge ? way(0, 1) : way(1, 2), way(2, 3)));
    // The later body goes to the same side in all its pairs.
    const bool is_later = pair.features.x > pair.features.w;
    return (glm::dot(normal, Vec3(0.01F, 0.1F, 1)) > 0) == is_later ? normal : -normal;
  }

  /// Whether the closest points lie inside both features, and not on their rims.
  [[nodiscard]] THRONG_HD bool is_inner(const SimParams& sim, const Collision& pair) const {
    const glm::vec4 weights = pair.weights;
    if (pair.kind == Collision::Kind::vertex_wall) {
      const float along = sim.walls.all[pair.features.z].line.along(Vec2(all.cores[pair.features.x].at));
      return along >= 0 && along <= 1;
    }
    return pair.kind != Collision::Kind::edge_corner && weights.x != 0 && weights.y != 0 && weights.z != 0 &&
           weights.w != 0;
  }

  /// Whether broken springs have taken one of the features away.
  [[nodiscard]] THRONG_HD bool is_gone(const Collision& pair) const {
    const glm::uvec4 at = pair.features;
    if (pair.kind == Collision::Kind::edge_edge) {
      return is_torn(state, Element{at.x, at.y, at.y}) || is_torn(state, Element{at.z, at.w, at.w});
    }
    return pair.kind == Collision::Kind::vertex_face && is_torn(state, Element{at.y, at.z, at.w});
  }

  THRONG_HD static bool stands_before(Vec3 way, Vec3 normal) {
    return glm::dot(way, normal) > kTilt * glm::length(way);
  }

  /// Whether none of the vertex's neighbours lies farther along `normal`.
  [[nodiscard]] THRONG_HD bool is_tip(const Springs& springs, uint32_t vertex, Vec3 normal) const {
    bool is_first = true;
    for (uint32_t link = springs.link_starts[vertex]; link < springs.link_starts[vertex + 1]; ++link) {
      is_first =
          is_first && !stands_before(all.cores[springs.links[link].other].at - all.cores[vertex].at, normal);
    }
    return is_first;
  }

  /// Whether no neighbouring feature is nearer. Otherwise the seams of a flat face would be bumps.
  [[nodiscard]] THRONG_HD bool is_foremost(const SimParams& sim, const Collision& pair) const {
    const Springs& springs = sim.springs;
    if (pair.kind == Collision::Kind::edge_corner) {
      const Wall& wall = sim.walls.all[pair.features.z / 2];
      const bool is_start = pair.features.z % 2 == 0;
      const Vec2 along = is_start ? wall.line.b - wall.line.a : wall.line.a - wall.line.b;
      return !stands_before(widen(along), pair.normal) &&
             !(is_start && stands_before(widen(wall.before - wall.line.a), pair.normal)) &&
             (pair.weights.x * pair.weights.y != 0 ||
              is_tip(springs, pair.features[pair.weights.x != 0 ? 0 : 1], -pair.normal));
    }
    if (all.body_of(pair.features.x).rigid != kNone && !is_tip(springs, pair.features.x, -pair.normal)) {
      return false;
    }
    for (int corner = 0; corner < 3; ++corner) {
      const uint32_t vertex = pair.features[1 + corner];
      if (pair.weights[1 + corner] == -1) {
        return is_tip(springs, vertex, pair.normal);
      }
    }
    const int edge = pair.weights.w == 0 ? 0 : (pair.weights.y == 0 ? 1 : 2);
    const uint32_t wing = all.elements[pair.face].wings[edge];
    return wing == kNone ||
           !stands_before(all.cores[wing].at - all.cores[pair.features[1 + edge]].at, pair.normal);
  }

  /// In m, in one spring substep.
  [[nodiscard]] THRONG_HD float closing_in(const Springs& springs, const Collision& pair) const {
    float speed = 0;
    for (int place = 0; place < pair.all_vertices(); ++place) {
      speed -= pair.weights[place] * glm::dot(pair.normal, state.velocity[pair.features[place]].value);
    }
    return positive(speed) * springs.substep;
  }

  [[nodiscard]] THRONG_HD bool is_near(const Springs& springs, const Collision& pair) const {
    return pair.gap < (Collisions::kNear - 1) * all.reach_of(pair) + closing_in(springs, pair);
  }

  THRONG_HD void forgive(Collision& pair, bool was_near) const {
    Grace& grace = all.state->grace;
    const float overlap = positive(-pair.gap);
    if (grace.seconds == 0) {
      pair.forgiven = overlap;
      atomic_max(grace.deepest, bits_of(overlap));
    } else {
      const float left = float_of(grace.deepest) * (1 - grace.seconds / Collisions::kGraceSeconds);
      pair.forgiven = lesser(lesser(overlap, positive(left)), was_near ? pair.forgiven : kFar);
    }
  }

  THRONG_HD void count(const Collision& pair) const {
    for (int place = 0; place < pair.all_vertices(); ++place) {
      const uint32_t vertex = pair.features[place];
      if (const uint32_t rigid = all.body_of(vertex).rigid; rigid == kNone) {
        atomic_add(
            all.vertex_loads[vertex].weight,
            static_cast<uint32_t>(std::ceil(std::fabs(pair.weights[place]) * TouchedVertex::kWeightUnits)));
      } else if (place == 0 || place == pair.own_vertices()) {
        atomic_add(all.rigid_loads[rigid].collisions, 1);
      }
    }
  }
};

/// Runs over lanes after MeasureCollisions, and adds each pair's impulse to the loads.
struct PressCollisions {
  static constexpr const char* kLabel = Collisions::kLabel;
  static constexpr uint32_t kGrain = 64;
  Collisions all;
  Vertices state;

  THRONG_HD void operator()(const SimParams& sim, uint32_t lane) const {
    if (sim.clock->halt != Halt::none) {
      return;
    }
    all.for_each_in(lane, [&](Collision& pair) {
      if (pair.is_near()) {
        press(sim.springs, pair);
      }
    });
  }

 private:
  /// How the two features move against each other at the point where they meet.
  struct Meeting {
    Vec3 point{0.0F};
    Vec3 velocity{0.0F};     ///< of the first, seen from the second
    float give = 0;          ///< 1/kg, along the normal
    float sliding_give = 0;  ///< 1/kg, at most, across it
  };

  /// Calls `on_rigid(index, sign)` for a side that is rigid, and `on_vertex(vertex, weight)` for the rest.
  template <class OnRigid, class OnVertex>
  THRONG_HD void for_each_mass(const Collision& pair, OnRigid&& on_rigid, OnVertex&& on_vertex) const {
    for (int place = 0; place < pair.all_vertices(); ++place) {
      const uint32_t vertex = pair.features[place];
      if (const uint32_t rigid = all.body_of(vertex).rigid; rigid == kNone) {
        on_vertex(vertex, pair.weights[place]);
      } else if (place == 0 || place == pair.own_vertices()) {
        on_rigid(rigid, place == 0 ? 1.0F : -1.0F);
      }
    }
  }

  [[nodiscard]] THRONG_HD Vec3 lever_to(Vec3 point, uint32_t rigid) const {
    return point - Vec3(all.states[rigid].centre);
  }

  [[nodiscard]] THRONG_HD Meeting meeting_of(const Springs& springs, const Collision& pair) const {
    Meeting meeting;
    const Vec3 first = all.cores[pair.features.x].at;
    meeting.point =
        first +
        pair.weights.y * (pair.own_vertices() == 2 ? all.cores[pair.features.y].at - first : Vec3(0.0F)) -
        (all.body_of(pair.features.x).skin + 0.5F * pair.gap) * pair.normal;
    for_each_mass(
        pair,
        [&](uint32_t rigid, float sign) {
          const RigidShape& shape = all.shapes[rigid];
          const glm::vec4 orientation(all.states[rigid].orientation);
          const glm::vec4 back(Vec3(orientation), -orientation.w);
          const Vec3 lever = lever_to(meeting.point, rigid);
          const Vec3 moment = rotated(back, glm::cross(lever, pair.normal));
          const float turning = glm::dot(moment, shape.inverse_inertia * moment);
          const float give = static_cast<float>(all.rigid_loads[rigid].collisions) * shape.inverse_mass;
          meeting.velocity += sign * all.states[rigid].velocity_at(lever);
          meeting.give += give * (1 + turning);
          meeting.sliding_give += give * (1 + positive(shape.turning_give(rotated(back, lever)) - turning));
        },
        [&](uint32_t vertex, float weight) {
          const VertexVelocity velocity = state.velocity[vertex];
          const float give = velocity.has(VertexVelocity::kPinned)
                                 ? 0
                                 : std::fabs(weight) * springs.parts[velocity.part()].inverse_mass *
                                       static_cast<float>(all.vertex_loads[vertex].weight) /
                                       TouchedVertex::kWeightUnits;
          meeting.velocity += weight * velocity.value;
          meeting.give += give;
          meeting.sliding_give += give;
        });
    return meeting;
  }

  THRONG_HD void press(const Springs& springs, Collision& pair) const {
    const Meeting meeting = meeting_of(springs, pair);
    const float parting = glm::dot(meeting.velocity, pair.normal);
    const float overlap = (-pair.gap - pair.forgiven) / springs.substep;  // m/s
    // Across a gap, the dashpot takes only the speed that would more than close it.
    const float pressed =
        Collisions::kStiffness * positive(overlap) - Collisions::kDamping * (parting + positive(-overlap));
    if (!(pressed > 0 && meeting.give > 0)) {
      pair.slip = Vec3(0.0F);
      return;
    }
    const float push = pressed / meeting.give;
    const float own = all.body_of(pair.features.x).friction;
    const float most =
        push * (pair.is_between_bodies() ? harmonic_mean(own, all.body_of(pair.features.w).friction) : own);
    const Vec3 sliding = meeting.velocity - parting * pair.normal;
    const float grip = Collisions::kStiffness / (springs.substep * meeting.sliding_give);  // N·s/m
    pair.slip = limit_length(
        pair.slip - glm::dot(pair.slip, pair.normal) * pair.normal + springs.substep * sliding, most / grip);
    const Vec3 impulse =
        push * pair.normal -
        limit_length(grip * pair.slip + Collisions::kDamping / meeting.sliding_give * sliding, most);
    for_each_mass(
        pair,
        [&](uint32_t rigid, float sign) {
          all.rigid_loads[rigid].add(all.shapes[rigid], lever_to(meeting.point, rigid), sign * impulse,
                                     all.speed_unit);
        },
        [&](uint32_t vertex, float weight) {
          if (weight != 0) {
            all.vertex_loads[vertex].velocity.add(
                weight * springs.parts[state.velocity[vertex].part()].inverse_mass * impulse, all.speed_unit);
          }
        });
  }
};

}  // namespace throng
