// One spring substep: forces, pins, motion, and strands sliding through rings.
#pragma once

#include "kernels/core/caching.hpp"
#include "kernels/ground/bounce.hpp"
#include "kernels/systems/soft_bodies/short_links.hpp"
#include "kernels/systems/soft_bodies/spring_law.hpp"
#include "kernels/systems/soft_bodies/touch.hpp"

namespace throng {

/// Runs over vertices, and with `Full` then over lanes. Without it there are no rings, walls, hinges,
/// touches or collisions.
template <bool Full>
struct StepSprings {
  static constexpr const char* kLabel = "springs";
  static constexpr uint32_t kGrain = 1024;
  static constexpr int kBlocks = Full ? 6 : 10;
  uint32_t spring_substep;
  const Vec3* other_forces = nullptr;  ///< N, from bending and collisions
  ShortLinks short_links = {};         ///< only without `Full`

  [[nodiscard]] THRONG_HD bool runs_backwards() const { return !Full && spring_substep % 2 == 1; }

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    const Springs& springs = sim.springs;
    if (index >= springs.homes.size) {
      if constexpr (Full) {
        settle_touches(sim, index - springs.homes.size);
      }
      return;
    }
    const Vertices& from = spring_substep % 2 == 0 ? springs.even : springs.odd;
    const Vertices& to = spring_substep % 2 == 0 ? springs.odd : springs.even;
    const VertexPosition position = from.position[index];
    VertexVelocity velocity = from.velocity[index];
    const Span<Link> links = {springs.links + springs.link_starts[index],
                              springs.link_starts[index + 1] - springs.link_starts[index]};
    if (sim.clock->halt != Halt::none || (Full && velocity.has(VertexVelocity::kRigid))) {
      return;
    }
    const Part part = springs.parts[velocity.part()];
    const bool has_home = part.home_stiffness > 0 || part.home_damping > 0;
    if (!Full && has_home) {
      prefetch(&springs.homes[index]);
    }
    Vec3 force = spring_force(springs, from, index, position.at, velocity, part, links);
    if (has_home) {
      force += part.home_stiffness * (Home(springs.homes[index]).at - position.at) -
               part.home_damping * velocity.value;
    }
    if (Full && other_forces != nullptr) {
      force += other_forces[index];
    }
    if (Full && springs.touching) {
      force += take_impulse(springs, index, spring_substep + 1 == springs.substeps) / springs.substep;
    }

    const Vec3 acceleration = force * part.inverse_mass + sim.gravity;
    VertexPosition next = position;
    if (velocity.has(VertexVelocity::kPinned) &&
        holds(sim, *springs.pin_of(index), position.at, acceleration / part.inverse_mass, velocity)) {
      next = position.moved(velocity.value * springs.substep);
    } else if (const Vec3 free =
                   velocity.value + (springs.drag_kick * acceleration - springs.drag_loss * velocity.value);
               !std::isnan(length_squared(free))) {
      const Vec3 before = velocity.value;
      velocity.value = limit_length(glm::clamp(free, -kFar, kFar), springs.speed_cap);
      next = travel(sim, position, velocity.value, velocity.value - before, part);
    } else {
      atomic_max(sim.clock->fault, (index + part.id_offset + 1) | Clock::kFaultBeganHere);
    }
    to.position[index] = next;
    to.velocity[index] = velocity;
  }

 private:
  /// Breaks the springs that are overloaded. Their other ends find the same.
  THRONG_HD Vec3 spring_force(const Springs& springs, const Vertices& from, uint32_t index, Vec3 at,
                              VertexVelocity& velocity, const Part& part, Span<Link> links) const {
    const bool by_ring = Full && velocity.has(VertexVelocity::kAtRing);
    Vec3 force(0.0F);
    float tension = 0;
    const auto add = [&](Link link) {
      const Pull pull = pull_of(springs, from, index, at, velocity, part, link, by_ring);
      force += (pull.tension + pull.drag) * pull.direction;
      tension = greater(tension, pull.tension);
    };
    if (!Full && short_links.all != nullptr && !velocity.has(VertexVelocity::kTorn)) {
      THRONG_NO_UNROLL
      for (uint32_t link = 0; link < links.size; ++link) {
        add(short_links.link_of(springs, index, static_cast<uint32_t>(links.data - springs.links) + link));
      }
    } else {
      THRONG_NO_UNROLL
      for (const Link link : links) {
        add(link);
      }
    }
    if (part.keeps_peak) {
      atomic_max(springs.strains[part.body].peak_tension, bits_of(tension));
    }
    if (tension > part.break_force) {
      for (Link& link : links) {
        if (pull_of(springs, from, index, at, velocity, part, link, by_ring).tension >
            greater(part.break_force, springs.parts[from.velocity[link.other].part()].break_force)) {
          link = {index, 0};
          velocity.bits |= VertexVelocity::kTorn;
        }
      }
    }
    return force;
  }

  /// Sets the velocity that the pin asks for, or lets go.
  THRONG_HD bool holds(const SimParams& sim, Pin& pin, Vec3 at, Vec3 load, VertexVelocity& velocity) const {
    if (glm::length(load) > pin.release_force) {
      pin.released = 1;
      velocity.bits &= ~VertexVelocity::kPinned;
      return false;
    }
    velocity.value = pin.velocity;
    if (pin.speed > 0) {
      const double time = static_cast<double>(sim.clock->step) * sim.time_step +
                          static_cast<double>(sim.springs.substep) *
                              (sim.clock->substep * sim.springs.substeps + spring_substep);
      const Vec3 target = pin.target + static_cast<float>(time) * pin.velocity;
      // Closing in over a substep, not a spring substep, keeps rounding from becoming speed.
      velocity.value += limit_length((target - at) / sim.substep, pin.speed);
    }
    return true;
  }

  /// Walls and wall edges stop a vertex as they do a particle. Other edges are nothing to it.
  THRONG_HD static VertexPosition travel(const SimParams& sim, VertexPosition from, Vec3& velocity, Vec3 kick,
                                         const Part& part) {
    // Returns the flight from the wall. Friction also undoes this spring substep's slide, or a vertex would
    // creep under any pull.
    const auto bounce = [&](Vec3 away, float depth) {
      const float into = -glm::dot(velocity, away);
      if (into <= 0) {
        return Vec3(0.0F);
      }
      const float gained = -glm::dot(kick, away);
      const Rebound rebound =
          rebound_from({into, gained, 0.5F * gained}, depth, sim.springs.substep, sim.restitution);
      const Vec3 along = velocity + into * away;
      const Vec3 braking = limit_length(along, part.friction * positive(into + rebound.speed));
      velocity = along - braking + rebound.speed * away;
      return rebound.height * away - braking * sim.springs.substep;
    };
    Vec3 way = velocity * sim.springs.substep;
    const bool among_walls = Full && !sim.walls.all.empty();
    const NearWalls walls = among_walls ? NearWalls(sim.walls, Vec2(from.at)) : NearWalls();
    const float clearance = lesser(part.radius, 0.5F * sim.walls.index.reach);
    if (among_walls) {
      const Vec2 wanted = limit_length(Vec2(way), 0.5F * sim.walls.index.reach);
      way = Vec3(walls.slide(wanted, clearance,
                             [&](Vec2 away, float depth) { return Vec2(bounce(widen(away), depth)); }),
                 way.z);
    }
    const Vec3 low = sim.springs.low + part.radius;
    const Vec3 high = sim.springs.high - part.radius;
    const VertexPosition to = from.moved(way);
    Vec3 held = glm::clamp(to.at, low, high);
    const Vec3 shortfall = held - to.at;
    if (shortfall == Vec3(0.0F)) {
      return to;
    }
    for (int axis = 0; axis < 3; ++axis) {
      Vec3 away(0.0F);
      away[axis] = glm::sign(shortfall[axis]);
      held += bounce(away, std::fabs(shortfall[axis]));
    }
    held = glm::clamp(held, low, high);
    const bool is_safe = !among_walls || walls.is_safe(Vec2(held - from.at), clearance);
    return {is_safe ? held : Vec3(from.at.x, from.at.y, held.z), 0};
  }
};

/// Hands each vertex that has reached a ring on to the ring's other side. One thread, after StepSprings.
struct SlideThroughRings {
  static constexpr const char* kLabel = "springs";
  uint32_t spring_substep;

  THRONG_HD void operator()(const SimParams& sim, uint32_t /*thread*/) const {
    const Springs& springs = sim.springs;
    const Vertices& before = spring_substep % 2 == 0 ? springs.even : springs.odd;
    const Vertices& state = spring_substep % 2 == 0 ? springs.odd : springs.even;
    for (Pin& ring : springs.rings) {
      if (ring.released != 0 || sim.clock->halt != Halt::none) {
        continue;
      }
      if (glm::length(load_on(springs, state, ring)) > ring.release_force) {
        ring.released = 1;
      } else if (!pass_on(springs, before, state, ring, ring.vertex, ring.vertex + 1)) {
        pass_on(springs, before, state, ring, ring.vertex + 1, ring.vertex);
      }
    }
  }

 private:
  THRONG_HD static Vec3 load_on(const Springs& springs, const Vertices& state, const Pin& ring) {
    const Vec3 at = state.position[ring.vertex].at;
    const VertexVelocity own = state.velocity[ring.vertex];
    const Link link = springs.links[springs.link_starts[ring.vertex + 1] - 1];
    const Pull pull = pull_of(springs, state, ring.vertex, at, own, springs.parts[own.part()], link, true);
    return pull.tension * (direction_of(state.position[ring.vertex + 1].at - ring.target) - pull.direction);
  }

  THRONG_HD static bool pass_on(const Springs& springs, const Vertices& before, const Vertices& state,
                                Pin& ring, uint32_t vertex, uint32_t partner) {
    const uint32_t follower = 2 * vertex - partner;
    bool follows = false;
    for (uint32_t link = springs.link_starts[vertex]; link < springs.link_starts[vertex + 1]; ++link) {
      follows = follows || springs.links[link].other == follower;
    }
    const Vec3 offset = state.position[vertex].at - ring.target;
    const Vec3 behind = (follows ? state.position[follower].at : before.position[vertex].at) - ring.target;
    VertexVelocity& velocity = state.velocity[vertex];
    if (glm::dot(offset, behind) >= 0 || velocity.has(VertexVelocity::kPinned) ||
        (follows && springs.ring_after(glm::min(vertex, follower)) != nullptr)) {
      return false;
    }
    if (!follows) {
      ring.released = 1;  // the strand's end has slipped through
      return true;
    }
    const Vec3 onward = direction_of(state.position[partner].at - ring.target);
    state.position[vertex] = {ring.target + glm::length(offset) * onward, 0};
    velocity.value = glm::length(velocity.value) * onward;
    state.velocity[follower].bits |= VertexVelocity::kAtRing;
    ring.vertex = glm::min(vertex, follower);
    return true;
  }
};

/// Runs over vertices after an edit, and sets their parts and flags from the tables.
struct RefreshPins {
  static constexpr const char* kLabel = "tables";

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    const Springs& springs = sim.springs;
    const Pin* pin = springs.pin_of(index);
    uint32_t& bits = springs.even.velocity[index].bits;
    bits = (bits & (VertexVelocity::kTorn | VertexVelocity::kAtRing)) | springs.homes[index].part;
    bits |= springs.parts[springs.homes[index].part].is_rigid ? VertexVelocity::kRigid : 0;
    bits |= pin != nullptr && pin->released == 0 ? VertexVelocity::kPinned : 0;
    bits |= springs.ring_after(index) != nullptr || springs.ring_after(index - 1) != nullptr
                ? VertexVelocity::kAtRing
                : 0;
  }
};

}  // namespace throng
