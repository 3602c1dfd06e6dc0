// Touches that are found from the particle's side, through the tree: with rigid bodies, and between any body
// and a person who stands in a 3D world. touch.hpp solves them. A rigid body is also a wall to a fluid.
#pragma once

#include "kernels/systems/fluid/surfaces.hpp"
#include "kernels/systems/soft_bodies/element_tree.hpp"
#include "kernels/systems/soft_bodies/touch.hpp"

namespace throng {

/// A particle's touches that were found through the tree, or kNone. Three hold it in a corner.
using TreeTouches = glm::uvec3;

/// Runs over particles, after ListTouches.
struct ListTreeTouches {
  static constexpr const char* kLabel = "touches";
  static constexpr uint32_t kGrain = 512;
  Collisions all;
  TreeTouches* listed;

  THRONG_HD void operator()(const SimParams& sim, uint32_t particle) const {
    if (particle >= sim.active()) {
      return;
    }
    TreeTouches found(kNone);
    const Position position = sim.now.position[particle];
    if (touches_bodies(sim.crowds[position.tag.crowd()]) && !position.tag.has(Tag::kDead)) {
      const Probe probe(sim, particle);
      for (int turn = 0; turn < 3 && (turn == 0 || found[turn - 1] != kNone); ++turn) {
        found[turn] = list_nearest(sim, particle, probe, found);
      }
    }
    listed[particle] = found;
  }

 private:
  /// A particle as an upright segment with a radius. That of a ball has no length.
  struct Probe {
    Vec3 foot;
    Vec3 head;
    Vec3 velocity;
    float radius;
    float margin;  ///< m; at least this near, a surface matters
    bool stands;

    THRONG_HD Probe(const SimParams& sim, uint32_t particle)
        : foot(sim.place_of(sim.now.position[particle])),
          head(foot),
          velocity(vector_of<3>(sim.now.velocity[particle])) {
      const Tag tag = sim.now.position[particle].tag;
      const CrowdRow& crowd = sim.crowds[tag.crowd()];
      radius = radius_of(crowd, tag);
      margin = greater(0.5F * radius, crowd.fluid.enabled ? wall_reach(crowd.fluid_kernel) - radius : 0);
      stands = sim.stands(tag);
      if (stands) {
        // Its lower end is in the floor, so that it meets a low thing from the side.
        head.z += positive(kStature - radius);
        velocity.z = 0;
      }
    }
  };

  /// The place on an element that is nearest to a probe.
  struct Approach {
    Vec3 weights;
    Vec3 point;  ///< on the probe's segment

    THRONG_HD Approach(const Facet<3>& facet, const Probe& probe)
        : weights(facet.nearest(probe.head)), point(probe.head) {
      if (!probe.stands) {
        return;
      }
      consider(facet, facet.nearest(probe.foot), probe.foot);
      for (int edge = 0; edge < 3; ++edge) {
        Vec3 from(0.0F);
        Vec3 to(0.0F);
        from[edge] = to[(edge + 1) % 3] = 1;
        const Vec2 shares = nearest_on_segments(facet.at(from), facet.at(to), probe.foot, probe.head);
        consider(facet, from + shares.x * (to - from), probe.foot + shares.y * (probe.head - probe.foot));
      }
    }

   private:
    THRONG_HD void consider(const Facet<3>& facet, Vec3 other_weights, Vec3 other_point) {
      if (length_squared(facet.at(other_weights) - other_point) < length_squared(facet.at(weights) - point)) {
        weights = other_weights;
        point = other_point;
      }
    }
  };

  /// Whether the place lies behind the surface of a touch that is listed already.
  THRONG_HD static bool is_hidden(const Springs& springs, TreeTouches found, Vec3 place, float radius) {
    bool hidden = false;
    for (int turn = 0; turn < 3 && found[turn] != kNone; ++turn) {
      const Touch& touch = springs.touches[found[turn]];
      hidden = hidden || glm::dot(place - touch.start, touch.normal) + touch.gap + touch.reach < 0.1F * radius;
    }
    return hidden;
  }

  /// Returns the new touch, or kNone.
  [[nodiscard]] THRONG_HD uint32_t list_nearest(const SimParams& sim, uint32_t particle, const Probe& probe,
                                                TreeTouches found) const {
    const Springs& springs = sim.springs;
    const float range = probe.margin + glm::length(probe.velocity) * sim.substep;
    // A body that is faster still is met in the next substep, before it gets to the particle's centre.
    const float sweep = 0.5F * probe.radius;
    float least = range + sweep;
    uint32_t nearest = kNone;
    walk_tree(
        all,
        [&](const TreeNode& node) {
          const float within = probe.radius + positive(least);
          return (probe.stands || (node.kinds & TreeNode::kRigid) != 0) &&
                 overlaps(node, probe.foot - within, probe.head + within);
        },
        [&](uint32_t element) {
          const Facet<3> facet(springs, element);
          const Part& part = springs.parts[springs.even.velocity[facet.corners.x].part()];
          const Approach approach(facet, probe);
          const Vec3 place = facet.at(approach.weights);
          const float gap = glm::distance(place, approach.point) - probe.radius - part.radius;
          if ((gap < least || (gap == least && element < nearest)) && part.touches &&
              !is_torn(springs.even, facet.corners) &&
              !is_hidden(springs, found, place, probe.radius + 10 * part.radius) &&
              !NearWalls(sim.walls, Vec2(approach.point)).hide(Vec2(place - approach.point))) {
            least = gap;
            nearest = element;
          }
        });
    if (nearest == kNone) {
      return kNone;
    }
    const Facet<3> facet(springs, nearest);
    const Approach approach(facet, probe);
    if (const uint32_t rigid = all.body_of(facet.corners.x).rigid; rigid != kNone) {
      atomic_add(all.rigid_loads[rigid].touches, 1);
    }
    return list_touch(sim, particle, facet, approach.point, approach.weights,
                      found.x == kNone && springs.touchers[particle].nearest == 0);
  }
};

/// Runs over vertices. A touch on a rigid body shares its mass with all the others, and turns it too. This
/// gives each vertex the weight that says so.
struct WeighRigidVertices {
  static constexpr const char* kLabel = "touches";
  Collisions all;

  THRONG_HD void operator()(const SimParams& sim, uint32_t vertex) const {
    const uint32_t rigid = all.body_of(vertex).rigid;
    if (uint32_t& weight = sim.springs.touched[vertex].weight; rigid != kNone && weight != 0) {
      const RigidShape& shape = all.shapes[rigid];
      const float give = 1 + shape.turning_give(sim.springs.homes[vertex].at - shape.centre);
      weight = static_cast<uint32_t>(lesser(
          TouchedVertex::kWeightUnits * static_cast<float>(all.rigid_loads[rigid].touches) * give, 4e9F));
    }
  }
};

/// Runs over particles once their densities are known. The rigid bodies near a fluid's particle add to its
/// density as a wall does, and its pressure pushes on both.
struct WetRigidBodies {
  static constexpr const char* kLabel = "touches";
  Collisions all;
  const TreeTouches* listed;

  THRONG_HD void operator()(const SimParams& sim, uint32_t particle) const {
    if (particle >= sim.active() || listed[particle].x == kNone || sim.fluid[particle].mass == 0) {
      return;
    }
    const TreeTouches found = listed[particle];
    const CrowdRow& crowd = sim.crowds[sim.now.position[particle].tag.crowd()];
    const FluidKernel& kernel = crowd.fluid_kernel;
    Vec3 depths(0.0F);
    float open = 1;  // the share of the support that lies in no body
    for (int turn = 0; turn < 3 && found[turn] != kNone; ++turn) {
      const Touch& touch = sim.springs.touches[found[turn]];
      depths[turn] = positive(1 - (touch.gap + touch.reach) / wall_reach(kernel));
      open *= 1 - kernel.wall_share * cube(depths[turn]);
    }
    const FluidSample sample = sim.fluid[particle] = with_share(crowd, sim.fluid[particle], 1 - open);

    Velocity& stored = sim.now.velocity[particle];
    Vec3 velocity = vector_of<3>(stored);
    for (int turn = 0; turn < 3 && found[turn] != kNone; ++turn) {
      const Touch& touch = sim.springs.touches[found[turn]];
      const uint32_t rigid = all.body_of(touch.corners.x).rigid;
      const Vec3 lever =
          touch.start - (touch.gap + touch.reach) * touch.normal - Vec3(all.states[rigid].centre);
      const Vec3 motion = vector_of<3>(stored) - all.states[rigid].velocity_at(lever);
      const float slope = 3 * kernel.wall_share * square(depths[turn]) / wall_reach(kernel) * open /
                          (1 - kernel.wall_share * cube(depths[turn]));
      const float drag =
          sim.wall_hold * sample.mass * crowd.fluid.viscosity * surface_drag(kernel, touch.gap + touch.reach);
      const Vec3 impulse = sim.substep * (energy_per_share(crowd, sample) * slope * touch.normal -
                                          drag * (motion - glm::dot(motion, touch.normal) * touch.normal));
      velocity += inverse_mass_of(sim, particle) * impulse;
      all.rigid_loads[rigid].add(all.shapes[rigid], lever, -impulse, all.speed_unit);
    }
    stored = {velocity.x, velocity.y, velocity.z, stored.id};
  }
};

}  // namespace throng
