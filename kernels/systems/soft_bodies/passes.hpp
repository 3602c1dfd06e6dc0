// The passes of the soft bodies. Those defined here only look: at tension, and for the copy that is drawn.
#pragma once

#include "kernels/core/sprite.hpp"
#include "kernels/step/census.hpp"
#include "kernels/systems/soft_bodies/collision_law.hpp"
#include "kernels/systems/soft_bodies/hinges.hpp"
#include "kernels/systems/soft_bodies/rigid_motion.hpp"
#include "kernels/systems/soft_bodies/rigid_touches.hpp"
#include "kernels/systems/soft_bodies/springs.hpp"

namespace throng {

/// In N, of the vertex's tightest spring.
THRONG_HD float tension_at(const Springs& springs, uint32_t index) {
  const VertexVelocity own = springs.even.velocity[index];
  float tension = 0;
  for (uint32_t link = springs.link_starts[index]; link < springs.link_starts[index + 1]; ++link) {
    tension = greater(tension,
                      pull_of(springs, springs.even, index, springs.even.position[index].at, own,
                              springs.parts[own.part()], springs.links[link], own.has(VertexVelocity::kAtRing))
                          .tension);
  }
  return tension;
}

/// Runs over vertices, and adds to a cleared table by body.
struct MeasureTension {
  static constexpr const char* kLabel = "census";
  static constexpr uint32_t kGrain = 1024;
  Strain* strains;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    const Springs& springs = sim.springs;
    Strain& strain = strains[springs.parts[springs.even.velocity[index].part()].body];
    atomic_max(strain.tension, bits_of(tension_at(springs, index)));
    for (uint32_t link = springs.link_starts[index]; link < springs.link_starts[index + 1]; ++link) {
      if (springs.links[link].other == index) {
        atomic_add(strain.broken_ends, 1);
      }
    }
  }
};

/// Runs over vertices, and writes each for drawing, with the mean normal of the triangles around it.
struct PublishVertices {
  static constexpr const char* kLabel = "publish";
  static constexpr uint32_t kGrain = 512;
  RenderVertex* render_vertices;
  const uint32_t* fan_starts;
  const uint32_t* fans;  ///< the triangles around each vertex in turn
  Shade shade;
  float lag;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    const Springs& springs = sim.springs;
    const VertexVelocity velocity = springs.even.velocity[index];
    const Part& part = springs.parts[velocity.part()];
    Vec3 normal(0.0F);
    for (uint32_t fan = fan_starts[index]; fan < fan_starts[index + 1]; ++fan) {
      const Element corners = springs.elements[fans[fan]];
      const Vec3 first = springs.even.position[corners.x].at;
      const Vec3 own = glm::cross(direction_of(springs.even.position[corners.y].at - first),
                                  direction_of(springs.even.position[corners.z].at - first));
      normal += glm::dot(own, normal) < 0 ? -own : own;  // files do not all wind their faces one way
    }
    const glm::uvec3 steps(511.5F + 511.0F * direction_of(normal));
    const float value = shade == Shade::speed ? glm::length(velocity.value)
                                              : (shade == Shade::force ? tension_at(springs, index) : -1);
    render_vertices[index] = {springs.even.position[index].at - lag * velocity.value,
                              part.radius,
                              steps.x | steps.y << 10U | steps.z << 20U,
                              value,
                              part.color,
                              velocity.bits};
  }
};

using SoftBodiesPasses =
    PassList<FindTouches<feature::kAll2D>, FindTouches<feature::kAll3D>, ListTouches<feature::kAll2D>,
             ListTouches<feature::kAll3D>, SolveContacts, MeasureFolds, Bend, StepSprings<false>,
             StepSprings<true>, SlideThroughRings, EndTouches, RefreshPins, MeasureTension, PublishVertices,
             KeyElements, FitTree, ListCollisions, MeasureCollisions, PressCollisions, GatherLoads,
             KickRigidBodies, MoveRigidBodies, FollowBodies, ListTreeTouches, WeighRigidVertices,
             WetRigidBodies>;

}  // namespace throng
