// Contact between particles and the elements of strands, meshes and colliders.
//
// Once a substep, each particle is paired with its nearest element and each element with its nearest particle.
// In each spring substep a touch then takes the impulse that would end that substep without overlap, so it is
// as stiff as the spring substep allows whatever the masses. Touches that share a particle or a vertex split
// its mass (Tonge, Benevolenski and Voroshilov 2012). Impulses are summed as integers, so order does not
// matter. In a 2D world, elements act through their shadows on the ground, and on a person only through the
// shadow of what is lower than that person.
//
// A touch that would end d (m) deeper than is allowed pushes with J = ½ d / (w t + w′ h), in N·s. w and w′
// (1/kg) are the split inverse masses of the particle and the element, h (s) is the spring substep, and t (s)
// is the time from the start of the particles' substep to the end of h. Friction μ adds at most μ J.
#pragma once

#include "kernels/step/particle_view.hpp"
#include "kernels/systems/soft_bodies/closest_points.hpp"

namespace throng {

/// An element as it stands.
template <int Dims>
struct Facet {
  Element corners;
  Vec3 a, b, c;
  Vec3 heights;  ///< of the corners

  THRONG_HD Facet(const Springs& springs, uint32_t element)
      : corners(springs.elements[element]),
        a(corner(springs, corners.x)),
        b(corner(springs, corners.y)),
        c(corner(springs, corners.z)),
        heights(springs.even.position[corners.x].at.z, springs.even.position[corners.y].at.z,
                springs.even.position[corners.z].at.z) {}

  [[nodiscard]] THRONG_HD Vec3 at(Vec3 weights) const { return a + weights.y * (b - a) + weights.z * (c - a); }

  /// The barycentric weights of its point nearest to `point`.
  [[nodiscard]] THRONG_HD Vec3 nearest(Vec3 point) const { return nearest_on_triangle<Dims>(a, b, c, point); }

  /// The same among its points that a member of this crowd can touch. They are all 0 if there is none.
  [[nodiscard]] THRONG_HD Vec3 nearest_for(const CrowdRow& crowd, Vec3 point, float thickness) const {
    const Vec3 excess = heights - (kStature + thickness);
    if (Dims == 3 || !is_person(crowd) || greater(excess.x, greater(excess.y, excess.z)) <= 0) {
      return nearest(point);
    }
    // The outline of the part below the top, from one point to the next.
    Vec3 best(0.0F);
    Vec3 first(0.0F);
    Vec3 last(0.0F);
    const auto go_to = [&](Vec3 weights) {
      first = first == Vec3(0.0F) ? weights : first;
      last = last == Vec3(0.0F) ? weights : last;
      const Vec3 way = at(weights) - at(last);
      const Vec3 found = glm::mix(
          last, weights, saturate(glm::dot(point - at(last), way) / greater(length_squared(way), 1e-36F)));
      best = best == Vec3(0.0F) || length_squared(at(found) - point) < length_squared(at(best) - point) ? found
                                                                                                        : best;
      last = weights;
    };
    for (int from = 0; from < 3; ++from) {
      const int to = (from + 1) % 3;
      Vec3 weights(0.0F);
      weights[from] = 1;
      if (excess[from] <= 0) {
        go_to(weights);
      }
      if ((excess[from] <= 0) != (excess[to] <= 0)) {
        weights[to] = excess[from] / (excess[from] - excess[to]);
        weights[from] = 1 - weights[to];
        go_to(weights);
      }
    }
    go_to(first);
    return best;
  }

 private:
  THRONG_HD static Vec3 corner(const Springs& springs, uint32_t vertex) {
    return widen(Vec<Dims>(springs.even.position[vertex].at));
  }
};

/// Whether a broken spring has taken the element away.
THRONG_HD bool is_torn(const Vertices& state, Element corners) {
  const auto torn = [&](uint32_t vertex) { return state.velocity[vertex].has(VertexVelocity::kTorn) ? 1 : 0; };
  return torn(corners.x) + torn(corners.y) + (corners.z != corners.y ? torn(corners.z) : 0) >= 2;
}

/// Runs over elements and their threads, and pairs each element with its nearest particle and each particle
/// with its nearest element. The elements of rigid bodies are often large, so rigid_touches.hpp searches from
/// the particles.
template <Features Set>
struct FindTouches {
  static constexpr const char* kLabel = "touches";
  static constexpr uint32_t kGrain = 128;
  uint32_t threads_each;  ///< that share an element's search, which changes no result

  THRONG_HD void operator()(const SimParams& sim, uint32_t job) const {
    const uint32_t element = job / threads_each;
    constexpr int kDims = kDimsOf<Set>;
    const Springs& springs = sim.springs;
    if (job == 0) {
      *springs.touch_count = 0;
    }
    const Facet<kDims> facet(springs, element);
    const Part& part = springs.parts[springs.even.velocity[facet.corners.x].part()];
    if (sim.active() == 0 || !part.touches || part.is_rigid || is_torn(springs.even, facet.corners)) {
      return;
    }
    const Vec3 centre = facet.at(Vec3(1.0F / 3));
    const float size = greater(glm::distance(centre, facet.a),
                               greater(glm::distance(centre, facet.b), glm::distance(centre, facet.c)));
    float speed = 0;
    for (int corner = 0; corner < 3; ++corner) {
      speed = greater(speed, glm::length(springs.even.velocity[facet.corners[corner]].value));
    }
    // Those that may come to touch within the substep are paired already.
    const float widest = springs.largest_radius + part.radius;
    const float sweep = lesser(speed * sim.substep, size + 4 * widest);
    const float range =
        size + widest + sweep + 0.5F * springs.largest_radius + lesser(sim.speed_cap * sim.substep, 4 * widest);

    uint64_t nearest = 0;
    for_each_listed<Set>(
        sim, Vec<kDims>(centre), Vec2(range), kNone,
        [&](uint32_t index, Tag tag, Vec<kDims> offset, float within) {
          const CrowdRow& crowd = sim.crowds[tag.crowd()];
          const Vec3 point = centre + widen(offset);
          const Vec3 weights = facet.nearest_for(crowd, point, part.radius);
          const Vec3 way = facet.at(weights) - point;
          const float radius = radius_of(crowd, tag);
          const float gap = glm::length(way) - radius - part.radius;
          const float margin =
              0.5F * radius + sweep + glm::length(vector_of<kDims>(sim.now.velocity[index])) * sim.substep;
          if (gap >= margin || length_squared(offset) >= square(within) || !touches_bodies(crowd) ||
              weights == Vec3(0.0F) || tag.has(Tag::kDead) ||
              NearWalls(sim.walls, Vec2(point)).hide(Vec2(way))) {
            return;
          }
          const uint64_t nearness = uint64_t{~bits_of(positive(gap + widest_reach(springs)))} << 32U;
          atomic_max(springs.touchers[index].nearest, nearness | element);
          nearest = glm::max(nearest, nearness | ~index);
        },
        {static_cast<int>(job % threads_each), static_cast<int>(threads_each)});
    atomic_max(springs.nearest_particles[element], nearest);
  }

 private:
  /// Added to a gap, it gives a positive number whichever body the element belongs to.
  THRONG_HD static float widest_reach(const Springs& springs) {
    return springs.largest_radius + springs.largest_thickness;
  }
};

THRONG_HD bool spins(const SimParams& sim, uint32_t particle) {
  if (sim.now.spin == nullptr) {
    return false;
  }
  const CrowdRow& crowd = sim.crowds[sim.now.position[particle].tag.crowd()];
  return crowd.contact.enabled && crowd.contact.spin && !crowd.fixed;
}

/// In m/s: a particle's radius times its spin.
THRONG_HD Vec3 rim_of(const SimParams& sim, uint32_t particle) {
  if (!spins(sim, particle)) {
    return Vec3(0.0F);
  }
  const Tag tag = sim.now.position[particle].tag;
  return radius_of(sim.crowds[tag.crowd()], tag) * sim.now.spin[particle].rate;
}

/// Lists the touch of a particle at `point` with the place on an element that has these weights. Returns its
/// index.
template <int Dims>
THRONG_HD uint32_t list_touch(const SimParams& sim, uint32_t particle, const Facet<Dims>& facet, Vec3 point,
                              Vec3 weights, bool leads) {
  const Springs& springs = sim.springs;
  const Tag tag = sim.now.position[particle].tag;
  const Vec3 offset = point - facet.at(weights);
  const float reach = radius_of(sim.crowds[tag.crowd()], tag) +
                      springs.parts[springs.even.velocity[facet.corners.x].part()].radius;
  const Vec3 normal = length_squared(offset) > 1e-30F
                          ? direction_of(offset)
                          : widen(parting_direction<Dims>(sim.seed, sim.now.velocity[particle].id, kNone));
  if (leads && sim.now.footholds != nullptr && sim.now.footholds[particle].life > 0) {
    Vec3 velocity =
        widen(vector_of<Dims>(sim.now.velocity[particle])) - glm::cross(rim_of(sim, particle), normal);
    for (int corner = 0; corner < 3; ++corner) {
      velocity -= weights[corner] * widen(Vec<Dims>(springs.even.velocity[facet.corners[corner]].value));
    }
    Vec3& slip = sim.now.footholds[particle].slip;
    slip += sim.substep * velocity;
    slip -= glm::dot(slip, normal) * normal;
  }
  const uint32_t index = atomic_add(*springs.touch_count, 1);
  springs.touches[index] = {normal,  particle, point,         glm::length(offset) - reach,
                            weights, reach,    facet.corners, leads ? 1U : 0U};
  atomic_add(springs.touchers[particle].touches, 1);
  for (int corner = 0; corner < 3; ++corner) {
    atomic_add(springs.touched[facet.corners[corner]].weight,
               static_cast<uint32_t>(std::ceil(weights[corner] * TouchedVertex::kWeightUnits)));
  }
  return index;
}

/// Runs over elements, then particles, and lists each pair that FindTouches has made as one Touch.
template <Features Set>
struct ListTouches {
  static constexpr const char* kLabel = "touches";

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    const Springs& springs = sim.springs;
    if (index < springs.elements.size) {
      const uint32_t particle = ~static_cast<uint32_t>(springs.nearest_particles[index]);
      springs.nearest_particles[index] = 0;
      if (particle != kNone && static_cast<uint32_t>(springs.touchers[particle].nearest) != index) {
        add(sim, particle, index, false);
      }
    } else if (const uint32_t particle = index - springs.elements.size;
               particle < sim.active() && springs.touchers[particle].nearest != 0) {
      add(sim, particle, static_cast<uint32_t>(springs.touchers[particle].nearest), true);
    }
  }

 private:
  THRONG_HD static void add(const SimParams& sim, uint32_t particle, uint32_t element, bool leads) {
    constexpr int kDims = kDimsOf<Set>;
    const Springs& springs = sim.springs;
    const Facet<kDims> facet(springs, element);
    const Position position = sim.now.position[particle];
    const Vec3 point = facet.a + sim.edges.nearest_image(widen(vector_of<kDims>(position)) - facet.a);
    const CrowdRow& crowd = sim.crowds[position.tag.crowd()];
    const float thickness = springs.parts[springs.even.velocity[facet.corners.x].part()].radius;
    list_touch(sim, particle, facet, point, facet.nearest_for(crowd, point, thickness), leads);
  }
};

template <class Visit>
THRONG_HD void for_each_touch(const Springs& springs, uint32_t lane, Visit&& visit) {
  const uint32_t count = *springs.touch_count;
  for (uint32_t touch = lane; touch < count; touch += springs.lanes) {
    visit(Touch(springs.touches[touch]));
  }
}

THRONG_HD float inverse_mass_of(const SimParams& sim, uint32_t particle) {
  const CrowdRow& crowd = sim.crowds[sim.now.position[particle].tag.crowd()];
  return crowd.fixed ? 0 : 1 / crowd.draw(crowd.mass, sim.seed, sim.now.velocity[particle].id, Purpose::mass);
}

/// Runs over lanes, before StepSprings, and adds each touch's impulse to its particle and its vertices.
struct SolveContacts {
  static constexpr const char* kLabel = "touches";
  static constexpr uint32_t kGrain = 64;
  uint32_t spring_substep;

  THRONG_HD void operator()(const SimParams& sim, uint32_t lane) const {
    for_each_touch(sim.springs, lane, [&](const Touch& touch) { press(sim, touch); });
  }

 private:
  /// The share of its full impulse that a touch takes in one spring substep. More would be unstable beside the
  /// springs.
  static constexpr float kRelaxation = 0.5F;
  /// The share of an overlap that is undone in one substep.
  static constexpr float kRecovery = 0.4F;

  THRONG_HD void press(const SimParams& sim, const Touch& touch) const {
    const Springs& springs = sim.springs;
    const Vertices& state = spring_substep % 2 == 0 ? springs.even : springs.odd;
    const Vec3 axes(1, 1, (sim.features & feature::k3D) != 0 ? 1 : 0);
    Toucher& toucher = springs.touchers[touch.particle];
    const float inverse_mass = inverse_mass_of(sim, touch.particle);
    const Velocity stored = sim.now.velocity[touch.particle];
    Vec3 own = Vec3(stored.x, stored.y, axes.z > 0 ? stored.z : 0) + toucher.gain +
               (inverse_mass > 0 ? sim.substep : 0) * sim.gravity;
    own.z = sim.stands(sim.now.position[touch.particle].tag) ? 0 : own.z;

    Vec3 offset(0.0F);
    Vec3 velocity(0.0F);
    float give = 0;  // 1/kg, of the element at this point
    for (int corner = 0; corner < 3; ++corner) {
      const uint32_t vertex = touch.corners[corner];
      const VertexVelocity theirs = state.velocity[vertex];
      offset += touch.weights[corner] * (touch.start - state.position[vertex].at);
      velocity += touch.weights[corner] * theirs.value;
      if (!theirs.has(VertexVelocity::kPinned)) {
        give += touch.weights[corner] * springs.parts[theirs.part()].inverse_mass *
                static_cast<float>(springs.touched[vertex].weight) / TouchedVertex::kWeightUnits;
      }
    }
    // The particle will move by its last velocity for the whole substep.
    const float elapsed = static_cast<float>(spring_substep + 1) * springs.substep;
    const float gap = glm::dot(touch.normal, offset + elapsed * own - springs.substep * velocity) - touch.reach;
    const float overlap = positive(-touch.gap);
    const float allowed = overlap - kRecovery * lesser(overlap, springs.largest_radius) * elapsed / sim.substep;
    const float particle_give = static_cast<float>(toucher.touches) * inverse_mass;
    if (gap + allowed >= 0 || particle_give + give == 0) {
      return;
    }
    const float push = -kRelaxation * (gap + allowed) / (particle_give * elapsed + give * springs.substep);
    const bool turns = spins(sim, touch.particle);
    Vec3 sliding = own - velocity;
    if (turns) {
      sliding -= glm::cross(rim_of(sim, touch.particle) + toucher.rim_gain, touch.normal);
    }
    if (sim.now.footholds != nullptr) {
      sliding += kRecovery / sim.substep * sim.now.footholds[touch.particle].slip;
    }
    const Vec3 slip = axes * sliding - glm::dot(sliding, touch.normal) * touch.normal;
    const float friction = springs.parts[state.velocity[touch.corners.x].part()].friction;
    const float sliding_give = (turns ? 1 + 1 / Spin::kInertia : 1) * particle_give + give;
    const Vec3 impulse = push * touch.normal - limit_length(kRelaxation * slip / sliding_give, friction * push);

    for (int axis = 0; axis < 3 && turns; ++axis) {
      atomic_add(toucher.turn[axis],
                 static_cast<int64_t>(bounded(glm::cross(impulse, touch.normal)[axis] / springs.impulse_unit,
                                              -0x1p52F, 0x1p52F)));
    }
    Impulse sum(0);
    for (int corner = 0; corner < 3; ++corner) {
      for (int axis = 0; axis < 3 && touch.weights[corner] > 0; ++axis) {
        const auto units = static_cast<int64_t>(
            bounded(touch.weights[corner] * impulse[axis] / springs.impulse_unit, -0x1p52F, 0x1p52F));
        sum[axis] += units;
        atomic_add(springs.touched[touch.corners[corner]].impulse[axis], -units);
      }
    }
    for (int axis = 0; axis < 3; ++axis) {
      atomic_add(toucher.impulse[axis], sum[axis]);
    }
  }
};

/// Lets the next spring substep see what this one has done to the particles.
THRONG_HD void settle_touches(const SimParams& sim, uint32_t lane) {
  for_each_touch(sim.springs, lane, [&](const Touch& touch) {
    if (touch.leads != 0) {
      Toucher& toucher = sim.springs.touchers[touch.particle];
      const float unit = sim.springs.impulse_unit * inverse_mass_of(sim, touch.particle);
      toucher.gain = Vec3(toucher.impulse) * unit;
      toucher.rim_gain = Vec3(toucher.turn) * (unit / Spin::kInertia);
    }
  });
}

/// In N·s.
THRONG_HD Vec3 take_impulse(const Springs& springs, uint32_t vertex, bool is_last) {
  TouchedVertex& touched = springs.touched[vertex];
  if (touched.weight == 0) {
    return Vec3(0.0F);
  }
  const Vec3 impulse = Vec3(touched.impulse) * springs.impulse_unit;
  touched = {Impulse(0), is_last ? 0 : touched.weight};
  return impulse;
}

/// Runs over lanes after the last spring substep, and gives the particles their impulses.
struct EndTouches {
  static constexpr const char* kLabel = "touches";

  THRONG_HD void operator()(const SimParams& sim, uint32_t lane) const {
    for_each_touch(sim.springs, lane, [&](const Touch& touch) {
      if (touch.leads != 0) {
        Toucher& toucher = sim.springs.touchers[touch.particle];
        Velocity& velocity = sim.now.velocity[touch.particle];
        velocity.x += toucher.gain.x;
        velocity.y += toucher.gain.y;
        velocity.z =
            sim.is_aloft(sim.now.position[touch.particle].tag) ? velocity.z + toucher.gain.z : velocity.z;
        const float pressed = positive(glm::dot(toucher.gain, touch.normal));  // m/s
        if (spins(sim, touch.particle)) {
          turn(sim, touch.particle, toucher.rim_gain, pressed);
        }
        if (sim.now.footholds != nullptr && pressed > 0) {
          hold(sim, touch, pressed);
        }
        toucher = {0, Impulse(0), Vec3(0.0F), 0, Impulse(0), Vec3(0.0F)};
      }
    });
  }

 private:
  THRONG_HD static void turn(const SimParams& sim, uint32_t particle, Vec3 rim_gain, float pressed) {
    const Tag tag = sim.now.position[particle].tag;
    const CrowdRow& crowd = sim.crowds[tag.crowd()];
    const Vec3 rim = rim_of(sim, particle) + rim_gain;
    sim.now.spin[particle].rate =
        (rim - limit_length(rim, crowd.contact.rolling * pressed / Spin::kInertia)) / radius_of(crowd, tag);
  }

  /// It keeps no more slip than it takes to call up all of the friction.
  THRONG_HD static void hold(const SimParams& sim, const Touch& touch, float pressed) {
    if (takes_footholds(sim.crowds[sim.now.position[touch.particle].tag.crowd()])) {
      const float friction = sim.springs.parts[sim.springs.even.velocity[touch.corners.x].part()].friction;
      const float most = (spins(sim, touch.particle) ? 12.0F : 4.0F) * friction * pressed * sim.substep;
      Foothold& foothold = sim.now.footholds[touch.particle];
      foothold = {limit_length(foothold.slip, most), 2};
    }
  }
};

}  // namespace throng
